#include "nodes/vob/bake/stacking.h"

#include "scene/scene.h"

/* Of the scene's size. A depth buffer of 24 bits tells a step apart from where all of the scene is seen. */
#define STEP_SHARE (1 / 8192.f)
/* Higher piles are pressed together. */
enum { MOST_STEPS = 64 };
/* A shape is compared with those just below it, and with those at the bottom, which are backdrops. */
enum { MOST_BELOW = 1024, MOST_AT_BOTTOM = 32 };

vr_stacked_shape vr_stacked_shape_of(const vr_vob_view *view, uint32_t vob)
{
    vr_node *content = vr_vob_view_use(view, vob)->node;
    vr_stacked_shape shape = {.face = VR_EMPTY_BOX,
                              .swept = {VR_EMPTY_BOX, VR_EMPTY_BOX, VR_EMPTY_BOX, VR_EMPTY_BOX}};
    if (view->vobs.items[vob].mark) {
        shape.face = view->vobs.items[vob].mark->form->box;
        return shape;
    }
    if (!content->type->role->shape) {
        shape.is_nested = !vr_is_connection(content);
        shape.face = shape.is_nested ? (vr_box){{0, 0, 0}, {0, 0, 0}} : (vr_box){{0, -0.5f, 0}, {1, 0.5f, 0}};
        return shape;
    }
    const vr_mesh *mesh = vr_scene_shape_mesh(content->graph->scene, content);
    if (!mesh || vr_box_is_empty(mesh->box))
        return shape;
    vr_vec3 size = vr_sub(mesh->box.max, mesh->box.min);
    if (2 * size.z <= vr_min(size.x, size.y)) {
        shape.face = (vr_box){vr_add(mesh->box.min, mesh->anchor), vr_add(mesh->box.max, mesh->anchor)};
        shape.face.min.z = shape.face.max.z;
    }
    return shape;
}

float vr_stacking_step(const vr_bake_clip *clip)
{
    vr_box all = VR_EMPTY_BOX;
    for (size_t s = 0; s < clip->scenes.count; s++) {
        const vr_vob_view *view = clip->scenes.items[s].view;
        for (uint32_t i = 0; i < view->vobs.count; i++) {
            vr_spacemap map = vr_vob_scene_map(&view->scene, view->scene.map.items[i].system);
            vr_affine frame = vr_spacemap_tangent(&map);
            vr_mat4 matrix = vr_affine_mat4(&frame);
            if (vr_mat4_is_finite(&matrix))
                all = vr_box_union(all, vr_box_transform(vr_stacked_shape_of(view, i).face, &matrix));
        }
    }
    float size = vr_box_is_empty(all) ? 0 : vr_length(vr_sub(all.max, all.min));
    /* A power of two is written in few digits. */
    return size > 0 && isfinite(size) ? exp2f(ceilf(log2f(size))) * STEP_SHARE : 0;
}

/* The steps that `upper` must rise to lie on `lower`. */
static float steps_above(const vr_stacked_shape *upper, const vr_stacked_shape *lower, vr_bake_phase phase,
                         float step)
{
    vr_box a = upper->swept[phase], b = lower->swept[phase];
    bool overlap = a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
    if (!(overlap || upper->is_nested || lower->is_nested) || vr_box_is_empty(b) ||
        a.max.z < b.min.z - step / 16)
        return 0;
    return lower->lifts[phase] + 1 - floorf(vr_max(0, a.min.z - b.max.z) / step);
}

void vr_stack_shapes(vr_stacked_shape *const *shapes, size_t count, vr_bake_phase phase, float step)
{
    float highest = MOST_STEPS;
    for (size_t i = 0; step > 0 && i < count; i++) {
        float steps = 0;
        for (size_t k = 0; k < i && !vr_box_is_empty(shapes[i]->swept[phase]); k++) {
            if (k == MOST_AT_BOTTOM && i > k + MOST_BELOW)
                k = i - MOST_BELOW;
            steps = vr_max(steps, steps_above(shapes[i], shapes[k], phase, step));
        }
        shapes[i]->lifts[phase] = steps;
        highest = vr_max(highest, steps);
    }
    for (size_t i = 0; i < count; i++)
        shapes[i]->lifts[phase] *= step * MOST_STEPS / highest;
}
