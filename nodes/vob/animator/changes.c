/* For animateChanges: keeps a view's shapes as they were last shown, since their nodes do not. */
#include "nodes/vob/animator/animator.h"
#include "scene/scene.h"

vr_mesh_stamp vr_mesh_stamp_of(vr_node *shape)
{
    const vr_mesh *mesh = vr_scene_shape_mesh(shape->graph->scene, shape);
    return mesh ? (vr_mesh_stamp){mesh->id, mesh->revision} : (vr_mesh_stamp){0, 0};
}

void vr_vob_view_drop_shapes(vr_vob_view *view)
{
    while (view->held.count > 0)
        vr_form_release(view->held.items[--view->held.count].form);
}

bool vr_vob_view_hold_shapes(vr_vob_view *view)
{
    const vr_stage *stage = view->stage;
    while (view->held.count < stage->content.count)
        if (!VR_PUSH(view->held, (vr_held_shape){.form = NULL}))
            return false;
    for (size_t i = 0; i < stage->content.count; i++) {
        vr_node *shape = stage->content.items[i].node;
        vr_held_shape *held = &view->held.items[i];
        if (!shape->type->role->shape)
            continue;
        held->material = vr_shape_appearance(shape).material;
        held->has_changed = false;
        if (vr_same_stamp(held->mesh, vr_mesh_stamp_of(shape)))
            continue;
        vr_form *form;
        if (!vr_animator_form_of(view->animator, shape, &form))
            return false;
        vr_form_release(held->form);
        held->form = vr_form_retain(form);
        held->mesh = vr_mesh_stamp_of(shape);
    }
    return true;
}

bool vr_vob_view_notice_changes(vr_vob_view *view)
{
    if (!view->is_read || view->edits == view->animator->node->graph->edits)
        return false;
    view->has_changed = vr_stage_has_changed(view->stage);
    for (size_t i = 0; !vr_stage_is_stale(view->stage) && i < view->held.count; i++) {
        vr_node *shape = view->stage->content.items[i].node;
        vr_held_shape *held = &view->held.items[i];
        if (!shape->type->role->shape)
            continue;
        vr_material material = vr_shape_appearance(shape).material;
        held->has_changed = !vr_same_stamp(held->mesh, vr_mesh_stamp_of(shape));
        view->has_changed |= held->has_changed || !vr_same_material(&held->material, &material);
    }
    return view->has_changed;
}
