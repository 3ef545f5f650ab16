#include "geom/mesh.h"

#include "geom/glyph_run.h"

void vr_mesh_reset(vr_mesh *mesh)
{
    vr_glyph_run_free(mesh->glyph_run);
    mesh->glyph_run = NULL;
    mesh->primitive = VR_TRIANGLES;
    mesh->positions.count = mesh->normals.count = mesh->colors.count = mesh->texcoords.count = 0;
    mesh->fog_depths.count = mesh->indices.count = mesh->origin.sources.count = 0;
    mesh->origin.can_follow = false;
    mesh->box = VR_EMPTY_BOX;
    mesh->solid = mesh->has_alpha = false;
}

void vr_mesh_free(vr_mesh *mesh)
{
    vr_mesh_reset(mesh);
    VR_FREE(mesh->positions);
    VR_FREE(mesh->normals);
    VR_FREE(mesh->colors);
    VR_FREE(mesh->texcoords);
    VR_FREE(mesh->fog_depths);
    VR_FREE(mesh->indices);
    VR_FREE(mesh->origin.sources);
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
