#include "scene/list/warp.h"

#include <string.h>

/* Beyond these a mesh is split more coarsely than its warp asks. */
enum { MOST_PIECES = 100000, DEEPEST_SPLIT = 40 };

static size_t corners_of(vr_primitive primitive)
{
    return primitive == VR_TRIANGLES ? 3 : primitive == VR_LINES ? 2 : 1;
}

static vr_vertex between(const vr_vertex *a, const vr_vertex *b, float f)
{
    float from[sizeof *a / sizeof(float)];
    float to[VR_COUNT_OF(from)];
    memcpy(from, a, sizeof from);
    memcpy(to, b, sizeof to);
    for (size_t i = 0; i < VR_COUNT_OF(from); i++)
        from[i] = vr_lerp(from[i], to[i], f);
    vr_vertex vertex;
    memcpy(&vertex, from, sizeof vertex);
    return vertex;
}

static bool append(vr_warp_vertices *to, const vr_vertex *corners, size_t count)
{
    if (!VR_RESERVE(*to, to->count + count))
        return false;
    memcpy(to->items + to->count, corners, count * sizeof *corners);
    to->count += count;
    return true;
}

static bool unpack_mesh(vr_warp_vertices *corners, const vr_mesh *mesh)
{
    bool indexed = mesh->primitive != VR_POINTS;
    size_t count = indexed ? mesh->indices.count : mesh->positions.count;
    count -= count % corners_of(mesh->primitive);
    if (!VR_RESIZE(*corners, count))
        return false;
    for (size_t i = 0; i < count; i++)
        corners->items[i] = vr_mesh_vertex(mesh, indexed ? mesh->indices.items[i] : i);
    return true;
}

static void transform(vr_warp_vertices *corners, const vr_mat4 *matrix, size_t each)
{
    vr_mat4 inverse;
    vr_mat4 for_normals = vr_mat4_invert(matrix, &inverse) ? vr_mat4_transpose(&inverse) : *matrix;
    for (size_t i = 0; i < corners->count; i++) {
        corners->items[i].position = vr_mat4_point(matrix, corners->items[i].position);
        corners->items[i].normal = vr_unit(vr_mat4_direction(&for_normals, corners->items[i].normal));
    }
    if (each != 3 || vr_mat4_determinant(matrix) >= 0)
        return;
    for (size_t i = 0; i < corners->count; i += 3) {
        vr_vertex first = corners->items[i];
        corners->items[i] = corners->items[i + 1];
        corners->items[i + 1] = first;
    }
}

static float plane_distance(vr_vec4 plane, vr_vec3 p)
{
    return plane.x * p.x + plane.y * p.y + plane.z * p.z + plane.w;
}

static bool cut_primitives(vr_warp_vertices *out, const vr_vertex *corners, size_t each, vr_vec4 plane)
{
    vr_vertex kept[4];
    size_t count = 0;
    for (size_t i = 0; i < each; i++) {
        const vr_vertex *next = &corners[(i + 1) % each];
        float here = plane_distance(plane, corners[i].position);
        float there = plane_distance(plane, next->position);
        if (here >= 0)
            kept[count++] = corners[i];
        bool is_edge = each == 3 || i + 1 < each;
        if (is_edge && (here >= 0) != (there >= 0))
            kept[count++] = between(&corners[i], next, here / (here - there));
    }
    if (count < each)
        return true;
    return append(out, kept, each) && (count < 4 || append(out, (vr_vertex[]){kept[0], kept[2], kept[3]}, 3));
}

static float edge_length(const vr_vertex *corners, size_t each, size_t edge)
{
    return vr_length(vr_sub(corners[(edge + 1) % each].position, corners[edge].position));
}

/* Halving the longest edge splits an edge alike from both its sides, so no crack opens. */
static bool split_primitive(vr_warp_vertices *out, const vr_vertex *corners, size_t each, float step,
                            int depth)
{
    size_t longest = 0;
    for (size_t edge = 1; each == 3 && edge < 3; edge++)
        if (edge_length(corners, each, edge) > edge_length(corners, each, longest))
            longest = edge;
    float length = edge_length(corners, each, longest);
    if (!(length > step) || isinf(length) || depth == DEEPEST_SPLIT)
        return append(out, corners, each);

    size_t ends[2] = {(longest + 1) % each, longest};
    for (size_t i = 0; i < 2; i++) {
        vr_vertex half[3];
        memcpy(half, corners, each * sizeof *corners);
        half[ends[i]] = between(&corners[ends[0]], &corners[ends[1]], 0.5f);
        if (!split_primitive(out, half, each, step, depth + 1))
            return false;
    }
    return true;
}

static float affordable_step(const vr_warp_vertices *corners, size_t each, float wanted)
{
    double size = 0;
    for (size_t i = 0; i < corners->count; i += each) {
        double length = edge_length(&corners->items[i], each, 0);
        if (each == 3)
            length = fmax(length, edge_length(&corners->items[i], each, 1));
        if (isfinite(length))
            size += each == 3 ? 4 * length * length : length;
    }
    double coarsest = each == 3 ? sqrt(size / MOST_PIECES) : size / MOST_PIECES;
    return (float)fmin(fmax(wanted, coarsest), 1e30);
}

static void swap_buffers(vr_warper *self)
{
    vr_warp_vertices done = self->spare;
    self->spare = self->corners;
    self->corners = done;
    self->spare.count = 0;
}

static bool pass_through(vr_warper *self, const vr_warp_chain *warps, size_t each)
{
    self->spare.count = 0;
    for (size_t k = 0; k < self->cuts.count; k++) {
        if (self->cuts.items[k].before != warps)
            continue;
        for (size_t i = 0; i < self->corners.count; i += each)
            if (!cut_primitives(&self->spare, &self->corners.items[i], each, self->cuts.items[k].plane))
                return false;
        swap_buffers(self);
    }

    float step = affordable_step(&self->corners, each, warps->warp->step);
    for (size_t i = 0; i < self->corners.count; i += each) {
        size_t before = self->spare.count;
        if (!split_primitive(&self->spare, &self->corners.items[i], each, step, 0))
            return false;
        self->work += self->spare.count - before;
        if (self->work > self->most_work)
            return false;
    }
    swap_buffers(self);
    for (size_t i = 0; i < self->corners.count; i++)
        self->corners.items[i].position = warps->warp->apply(warps->warp, self->corners.items[i].position);
    transform(&self->corners, &warps->after, each);
    return true;
}

static bool corners_are_finite(const vr_vertex *corners, size_t each)
{
    for (size_t i = 0; i < each; i++)
        if (!isfinite(corners[i].position.x + corners[i].position.y + corners[i].position.z))
            return false;
    return true;
}

static bool pack_mesh(vr_mesh *warped, const vr_warp_vertices *corners, const vr_mesh *like)
{
    size_t each = corners_of(like->primitive);
    vr_mesh_reset(warped);
    warped->primitive = like->primitive;
    warped->solid = like->solid;
    warped->has_alpha = like->has_alpha;
    for (size_t i = 0; i < corners->count; i++) {
        const vr_vertex *corner = &corners->items[i];
        if (!corners_are_finite(corner - i % each, each))
            continue;
        if ((each > 1 && !VR_PUSH(warped->indices, (uint32_t)warped->positions.count)) ||
            !vr_mesh_push_vertex(warped, corner, like))
            return false;
    }
    vr_mesh_measure(warped);
    return true;
}

bool vr_warp_mesh(vr_warper *warper, const vr_mesh *mesh, const vr_mat4 *matrix, const vr_warp_chain *warps,
                  vr_mesh *warped)
{
    size_t each = corners_of(mesh->primitive);
    mesh = vr_mesh_triangulated(mesh);
    if (mesh && mesh->indices.count > warper->most_work)
        warper->work += mesh->indices.count;
    if (!mesh || warper->work > warper->most_work || !unpack_mesh(&warper->corners, mesh))
        return false;
    transform(&warper->corners, matrix, each);
    for (; warps; warps = warps->outer)
        if (!pass_through(warper, warps, each))
            return false;
    warped->revision++;
    warped->topology_revision++;
    return pack_mesh(warped, &warper->corners, mesh);
}

void vr_warper_free(vr_warper *warper)
{
    VR_FREE(warper->cuts);
    VR_FREE(warper->corners);
    VR_FREE(warper->spare);
}
