#include "geom/mesh.h"

#include "geom/flat/outline.h"

#include <float.h>
#include <string.h>

#define WIDTH(NAME, array, member, Type) sizeof(Type) / sizeof((float){0}),
const uint8_t vr_attribute_widths[VR_ATTRIBUTE_COUNT] = {VR_ATTRIBUTES(WIDTH)};

void vr_mesh_reset(vr_mesh *mesh)
{
    vr_outline_free(mesh->outline);
    mesh->outline = NULL;
    free(mesh->named);
    mesh->named = NULL;
    mesh->primitive = VR_TRIANGLES;
    for (vr_attribute_kind kind = 0; kind < VR_ATTRIBUTE_COUNT; kind++)
        mesh->attributes[kind].count = 0;
    mesh->indices.count = mesh->origin.sources.count = 0;
    mesh->origin.can_follow = false;
    mesh->box = VR_EMPTY_BOX;
    mesh->solid = mesh->has_alpha = false;
    mesh->anchor = (vr_vec3){0};
}

void vr_mesh_free(vr_mesh *mesh)
{
    vr_mesh_reset(mesh);
    for (vr_attribute_kind kind = 0; kind < VR_ATTRIBUTE_COUNT; kind++)
        VR_FREE(mesh->attributes[kind]);
    VR_FREE(mesh->indices);
    VR_FREE(mesh->origin.sources);
}

bool vr_mesh_push_vertex(vr_mesh *mesh, const vr_vertex *vertex, const vr_mesh *like)
{
#define PUSH(NAME, array, member, Type)                                 \
    if (like->array.count > 0 && !VR_PUSH(mesh->array, vertex->member)) \
        return false;
    VR_ATTRIBUTES(PUSH)
    return true;
}

bool vr_mesh_with_face_normals(const vr_mesh *mesh, vr_mesh *flat)
{
    vr_mesh_reset(flat);
    size_t count = mesh->indices.count, stride = mesh->named ? mesh->named->stride : 0;
    if (mesh->named) {
        flat->named = malloc(sizeof *flat->named + count * stride * sizeof(float));
        if (!flat->named)
            return false;
        *flat->named = *mesh->named;
    }
    vr_mesh like = *mesh;
    like.normals.count = 1;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *corners = &mesh->indices.items[i - i % 3];
        const vr_vec3 *points = mesh->positions.items;
        vr_vertex vertex = vr_mesh_vertex(mesh, mesh->indices.items[i]);
        vertex.normal = vr_unit(vr_cross(vr_sub(points[corners[1]], points[corners[0]]),
                                         vr_sub(points[corners[2]], points[corners[0]])));
        if (!vr_mesh_push_vertex(flat, &vertex, &like) || !VR_PUSH(flat->indices, i))
            return false;
        if (mesh->named)
            memcpy(&flat->named->values[i * stride], &mesh->named->values[mesh->indices.items[i] * stride],
                   stride * sizeof(float));
    }
    return true;
}

static bool is_finite(vr_vec3 p)
{
    return isfinite(p.x) && isfinite(p.y) && isfinite(p.z);
}

/* Four points at a time are three whole vectors, so the compiler can vectorise this. */
static vr_box box_around(const vr_vec3 *points, size_t count)
{
    enum { GROUP = 4, LANES = 3 * GROUP };
    float low[LANES];
    float high[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        low[lane] = INFINITY;
        high[lane] = -INFINITY;
    }
    size_t i = 0;
    for (; i + GROUP <= count; i += GROUP) {
        const float *numbers = (const float *)&points[i];
#pragma GCC unroll 3
        for (int part = 0; part < LANES; part += 4) {
            for (int lane = 0; lane < 4; lane++) {
                low[part + lane] = vr_min(low[part + lane], numbers[part + lane]);
                high[part + lane] = vr_max(high[part + lane], numbers[part + lane]);
            }
        }
    }
    vr_box box = VR_EMPTY_BOX;
    for (int lane = 0; i > 0 && lane < LANES; lane += 3) {
        box = vr_box_add(box, (vr_vec3){low[lane], low[lane + 1], low[lane + 2]});
        box = vr_box_add(box, (vr_vec3){high[lane], high[lane + 1], high[lane + 2]});
    }
    for (; i < count; i++)
        box = vr_box_add(box, points[i]);
    return box;
}

void vr_mesh_measure(vr_mesh *mesh)
{
    mesh->box = box_around(mesh->positions.items, mesh->positions.count);
    if (is_finite(mesh->box.min) && is_finite(mesh->box.max))
        return;
    mesh->box = VR_EMPTY_BOX;
    for (size_t i = 0; i < mesh->positions.count; i++)
        if (is_finite(mesh->positions.items[i]))
            mesh->box = vr_box_add(mesh->box, mesh->positions.items[i]);
}

bool vr_mesh_is_flat_in(const vr_mesh *mesh, vr_attribute_kind kind)
{
    size_t corners = mesh->primitive == VR_LINES ? 2 : 3, width = vr_attribute_widths[kind];
    const float *values = mesh->attributes[kind].items;
    const uint32_t *indices = mesh->indices.items;
    for (size_t i = 0; mesh->attributes[kind].count > 0 && i + corners <= mesh->indices.count; i += corners) {
        for (size_t corner = 1; corner < corners; corner++) {
            float square = 0;
            for (size_t part = 0; part < width; part++) {
                float apart = values[indices[i] * width + part] - values[indices[i + corner] * width + part];
                square += apart * apart;
            }
            if (square > 1e-6f)
                return false;
        }
    }
    return true;
}

vr_mat4 vr_mesh_matrix(const vr_mesh *mesh, const vr_mat4 *frame)
{
    vr_mat4 matrix = *frame;
    const float *m = frame->m;
    const double x = mesh->anchor.x, y = mesh->anchor.y, z = mesh->anchor.z;
    for (size_t i = 0; (x != 0 || y != 0 || z != 0) && i < 3; i++)
        matrix.m[12 + i] =
            (float)fmax(-FLT_MAX, fmin(FLT_MAX, m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i]));
    return matrix;
}
