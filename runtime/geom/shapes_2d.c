#include "geom/shapes_2d.h"

enum { CIRCLE_STEPS = 96 };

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

typedef struct sweep {
    double start, angle;
    uint32_t steps;
    bool whole;
} sweep;

static sweep sweep_of(vr_arc arc)
{
    double angle = fmod((double)arc.end - arc.start, 2 * VR_PI);
    /* Files round 2 pi both ways. */
    if (!(fabs(angle) > 1e-4 && fabs(angle) < 2 * VR_PI - 1e-4))
        return (sweep){0, 2 * VR_PI, CIRCLE_STEPS, true};
    if (angle < 0)
        angle += 2 * VR_PI;
    return (sweep){arc.start, angle, 2 + (uint32_t)(angle / (2 * VR_PI) * CIRCLE_STEPS), false};
}

/* The texture covers the square around a circle of `radius`; the vertex lies `part` of the way out. */
static uint32_t add_on_arc(vr_mesh_job *job, sweep along, uint32_t step, float radius, float part)
{
    double angle = along.start + along.angle * step / along.steps;
    vr_vec2 out = {(float)cos(angle) * part, (float)sin(angle) * part};
    return vr_job_add_vertex(job, (vr_vec3){out.x * radius, out.y * radius, 0},
                             (vr_vec2){(1 + out.x) / 2, (1 + out.y) / 2});
}

bool vr_mesh_arc(vr_mesh_job *job, vr_arc arc)
{
    sweep along = sweep_of(arc);
    uint32_t count = along.whole ? along.steps : along.steps + 1;
    if (!vr_job_begin(job, VR_LINES, count, 2 * (size_t)along.steps))
        return false;
    for (uint32_t i = 0; i < count; i++)
        add_on_arc(job, along, i, fabsf(arc.radius), 1);
    for (uint32_t i = 0; i < along.steps; i++)
        vr_mesh_add_line(job->mesh, i, (i + 1) % count);
    vr_mesh_measure(job->mesh);
    return true;
}

bool vr_mesh_sector(vr_mesh_job *job, vr_arc arc, bool through_centre)
{
    sweep along = sweep_of(arc);
    if (!vr_job_begin(job, VR_TRIANGLES, along.steps + 2, 3 * (size_t)along.steps))
        return false;
    if (through_centre && !along.whole)
        add_on_arc(job, along, 0, 0, 0);
    for (uint32_t i = 0; i < (along.whole ? along.steps : along.steps + 1); i++) {
        uint32_t here = add_on_arc(job, along, i, fabsf(arc.radius), 1);
        if (here >= 2)
            vr_mesh_add_triangle(job->mesh, 0, here - 1, here);
    }
    vr_mesh_measure(job->mesh);
    return true;
}

bool vr_mesh_ring(vr_mesh_job *job, float inner_radius, float outer_radius)
{
    float inner = vr_min(fabsf(inner_radius), fabsf(outer_radius));
    vr_arc circle = {.radius = vr_max(fabsf(inner_radius), fabsf(outer_radius))};
    if (inner == 0)
        return vr_mesh_sector(job, circle, false);
    if (inner == circle.radius)
        return vr_mesh_arc(job, circle);

    sweep along = sweep_of(circle);
    uint32_t count = 2 * along.steps;
    if (!vr_job_begin(job, VR_TRIANGLES, count, 3 * (size_t)count))
        return false;
    for (uint32_t i = 0; i < along.steps; i++) {
        uint32_t in = add_on_arc(job, along, i, circle.radius, inner / circle.radius);
        uint32_t out = add_on_arc(job, along, i, circle.radius, 1);
        vr_mesh_add_quad(job->mesh, in, out, (out + 2) % count, (in + 2) % count);
    }
    vr_mesh_measure(job->mesh);
    return true;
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
