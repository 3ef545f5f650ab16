#include "geom/flat/shapes_2d.h"

#include "geom/flat/outline.h"

bool vr_mesh_rectangle(vr_mesh_job *job, vr_vec2 size)
{
    static const vr_vec2 corners[4] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    if (!vr_job_begin(job, VR_TRIANGLES, 4, 6))
        return false;
    for (size_t i = 0; i < 4; i++) {
        vr_vec3 position = {(corners[i].x - 0.5f) * fabsf(size.x), (corners[i].y - 0.5f) * fabsf(size.y), 0};
        vr_job_add_vertex(job, position, corners[i]);
    }
    vr_mesh_add_quad(job->mesh, 0, 1, 2, 3);
    vr_mesh_measure(job->mesh);
    return true;
}

static const vr_path_segment closing = {.verb = VR_PATH_CLOSE};

static vr_path_segment arc_segment(vr_arc arc)
{
    vr_path_segment segment = {VR_PATH_ARC, .arc = {.radius = fabsf(arc.radius), .sweep = 2 * VR_PI}};
    double angle = fmod((double)arc.end - arc.start, 2 * VR_PI);
    /* Files round 2 pi both ways. */
    if (fabs(angle) > 1e-4 && fabs(angle) < 2 * VR_PI - 1e-4) {
        segment.arc.start = arc.start;
        segment.arc.sweep = angle < 0 ? angle + 2 * VR_PI : angle;
    }
    return segment;
}

static bool is_whole_circle(vr_path_segment segment)
{
    return segment.arc.sweep == 2 * VR_PI;
}

/* The texture covers the square around a circle of that radius. */
static bool make_round_outline(vr_mesh_job *job, vr_primitive primitive, float radius,
                               const vr_path_segment *segments, size_t count)
{
    vr_outline *outline = vr_outline_begin(job, primitive);
    if (!outline)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!VR_PUSH(outline->path, segments[i]))
            return vr_out_of_memory(job->log);
    outline->texture_origin = (vr_vec2){-radius, -radius};
    outline->texture_rate = job->textured && radius > 0 ? 0.5f / radius : 0;
    return vr_outline_end(job);
}

bool vr_mesh_arc(vr_mesh_job *job, vr_arc arc)
{
    const vr_path_segment segments[] = {arc_segment(arc), closing};
    return make_round_outline(job, VR_LINES, fabsf(arc.radius), segments,
                              is_whole_circle(segments[0]) ? 2 : 1);
}

bool vr_mesh_sector(vr_mesh_job *job, vr_arc arc, bool through_centre)
{
    const vr_path_segment segments[] = {{.verb = VR_PATH_MOVE}, arc_segment(arc), closing};
    size_t first = through_centre && !is_whole_circle(segments[1]) ? 0 : 1;
    return make_round_outline(job, VR_TRIANGLES, fabsf(arc.radius), segments + first,
                              VR_COUNT_OF(segments) - first);
}

bool vr_mesh_ring(vr_mesh_job *job, float inner_radius, float outer_radius)
{
    float inner = vr_min(fabsf(inner_radius), fabsf(outer_radius));
    vr_arc circle = {.radius = vr_max(fabsf(inner_radius), fabsf(outer_radius))};
    if (inner == 0)
        return vr_mesh_sector(job, circle, false);
    if (inner == circle.radius)
        return vr_mesh_arc(job, circle);
    const vr_path_segment segments[] = {
        arc_segment(circle), closing, {VR_PATH_ARC, .arc = {.radius = inner, .sweep = -2 * VR_PI}}, closing};
    return make_round_outline(job, VR_TRIANGLES, circle.radius, segments, VR_COUNT_OF(segments));
}

static void stretch_texture_over_box(vr_mesh *mesh)
{
    vr_vec3 size = vr_sub(mesh->box.max, mesh->box.min);
    for (size_t i = 0; i < mesh->texcoords.count; i++) {
        vr_vec3 p = vr_sub(mesh->positions.items[i], mesh->box.min);
        mesh->texcoords.items[i] = (vr_vec2){size.x > 0 ? p.x / size.x : 0, size.y > 0 ? p.y / size.y : 0};
    }
}

bool vr_mesh_shape_2d(vr_mesh_job *job, vr_primitive primitive, const vr_vec2 *points, size_t count)
{
    if (primitive == VR_TRIANGLES)
        count -= count % 3;
    if (!vr_job_begin(job, primitive, count, primitive == VR_POINTS ? 0 : 2 * count))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t here = vr_job_add_vertex(job, (vr_vec3){points[i].x, points[i].y, 0}, points[i]);
        if (primitive == VR_LINES && i > 0)
            vr_mesh_add_line(job->mesh, here - 1, here);
        else if (primitive == VR_TRIANGLES && i % 3 == 2)
            vr_mesh_add_triangle(job->mesh, here - 2, here - 1, here);
    }
    vr_mesh_measure(job->mesh);
    stretch_texture_over_box(job->mesh);
    return true;
}
