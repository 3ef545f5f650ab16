/* Takes a snapshot of an animator's picture, with the nodes that it shows and the views whose lights and
 * sensors act on it. */
#include "nodes/vob/animator/animator.h"
#include "scene/scene.h"

static void release_nodes(vr_snapshot *snapshot)
{
    if (!snapshot)
        return;
    const vr_kept_style *styles = snapshot->styles.items;
    for (size_t i = 0, count = snapshot->styles.count; i < count; i++)
        if (i == 0 || styles[i].node != styles[i - 1].node)
            vr_node_release(styles[i].node);
    snapshot->styles.count = snapshot->materials.count = 0;
    while (snapshot->whole_styles.count > 0)
        vr_form_release(snapshot->whole_styles.items[--snapshot->whole_styles.count].mark.form);
}

void vr_snapshot_free(vr_snapshot *snapshot)
{
    if (!snapshot)
        return;
    release_nodes(snapshot);
    VR_FREE(snapshot->styles);
    VR_FREE(snapshot->materials);
    VR_FREE(snapshot->whole_styles);
    vr_vob_scene_dispose(&snapshot->scene);
    free(snapshot);
}

void vr_animator_thaw(vr_animator *animator)
{
    if (!animator->snapshot)
        return;
    for (size_t i = 0; i < animator->views.count; i++)
        animator->views.items[i]->is_past = false;
    vr_snapshot_free(animator->spare);
    animator->spare = animator->snapshot;
    animator->snapshot = NULL;
    animator->transition.is_matched = false;
    release_nodes(animator->spare);
}

/* What is partly drawn on must go on from the same start. False when memory runs out. */
static bool keep_start(vr_vob_style *style)
{
    vr_form *form = style->mark.form;
    if (!form || form->spline.cubics.count == 0)
        return true;
    style->mark.form = vr_form_keeping_start(form);
    vr_form_release(form);
    return style->mark.form != NULL;
}

static inline uint32_t view_to_keep(const vr_animator *animator, const vr_drawn *drawn, uint32_t view)
{
    return vr_animator_view(animator, drawn->side) || vr_animator_past_view(animator, view) ? view : VR_NONE;
}

static bool keep_blended_style(vr_animator *animator, const vr_drawn *drawn, vr_snapshot *snapshot,
                               vr_kept_style *kept)
{
    vr_vob_style style;
    if (!vr_animator_style(animator, drawn, &style) || (drawn->progress < 1 && !keep_start(&style)))
        return false;
    style.view = view_to_keep(animator, drawn, style.view);
    bool is_whole = style.mark.form || style.node->type->role->draws_itself;
    *kept = (vr_kept_style){style.node, style.view, style.influence,
                            style.has_material ? (uint32_t)snapshot->materials.count : VR_NONE,
                            is_whole ? (uint32_t)snapshot->whole_styles.count : VR_NONE};
    if ((!style.has_material || VR_PUSH(snapshot->materials, style.material)) &&
        (!is_whole || VR_PUSH(snapshot->whole_styles, style)))
        return true;
    vr_form_release(style.mark.form);
    return false;
}

static bool keep_styles(vr_animator *animator, vr_snapshot *snapshot)
{
    const vr_transition *transition = &animator->transition;
    if (!VR_RESERVE(snapshot->styles, transition->picture.count))
        return false;
    const vr_side_styles sides[] = {vr_animator_side(animator, VR_SOURCE),
                                    vr_animator_side(animator, VR_DESTINATION)};
    const vr_node *last = NULL;
    snapshot->has_directors = false;
    for (size_t i = 0; i < transition->picture.count; i++) {
        const vr_drawn *drawn = &transition->picture.items[i];
        vr_kept_style *kept = &snapshot->styles.items[i];
        if (vr_is_drawn_plainly(sides, drawn, kept))
            kept->view = view_to_keep(animator, drawn, kept->view);
        else if (!keep_blended_style(animator, drawn, snapshot, kept))
            return false;
        snapshot->styles.count = i + 1;
        if (kept->node != last) {
            vr_node_retain(kept->node);
            snapshot->has_directors |= vr_is_nested(kept->node);
        }
        last = kept->node;
    }
    return true;
}

/* Records which system of the new snapshot each of a view's frames has become. */
static bool keep_frames(const vr_animator *animator, vr_vob_view *view)
{
    const vr_transition *transition = &animator->transition;
    vr_end side = view == vr_animator_view(animator, VR_DESTINATION) ? VR_DESTINATION : VR_SOURCE;
    bool is_live = view == vr_animator_view(animator, side);
    if (!is_live && !view->is_past)
        return true;
    const vr_stage *stage = view->stage;
    size_t count = stage->influences.count + stage->global_nodes.count + stage->directors.count
                       ? stage->frames.count
                       : 0;
    view->is_past = VR_RESIZE(view->frozen_frames, count);
    for (uint32_t frame = 0; view->is_past && frame < count; frame++) {
        uint32_t system = is_live ? frame : view->frozen_frames.items[frame];
        if (system != VR_NONE)
            system = transition->frozen_of_slot.items[transition->plan.slots[side].items[system]];
        view->frozen_frames.items[frame] = system;
    }
    return view->is_past;
}

static uint32_t leading_view(const vr_animator *animator)
{
    vr_end side = vr_transition_side(&animator->transition);
    if (side == VR_DESTINATION || !animator->snapshot)
        return animator->chosen[side];
    uint32_t past = animator->snapshot->leading_view;
    return past == VR_NONE || vr_animator_past_view(animator, past) ? past : animator->chosen[VR_DESTINATION];
}

typedef struct shifter {
    vr_animator *animator;
    float duration;
} shifter;

static void shift_views(void *user, float by)
{
    const shifter *self = user;
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++)
        if (vr_animator_view(self->animator, side))
            vr_vob_view_shift(vr_animator_view(self->animator, side), by * self->duration);
}

static bool moves_by_itself(const vr_animator *animator, vr_end side)
{
    const vr_vob_view *view = vr_animator_view(animator, side);
    return view && view->velocity.systems.count > 0;
}

/* Brings the snapshot that the transition starts from up to date, in place. */
static bool refreeze(vr_animator *animator, const vr_freezing *how)
{
    vr_kept_style *styles = animator->snapshot->styles.items;
    for (size_t i = 0, count = animator->snapshot->styles.count; i < count; i++)
        if (!vr_animator_past_view(animator, styles[i].view))
            styles[i].view = VR_NONE;
    return vr_transition_refreeze(&animator->transition, how, &animator->spare->scene);
}

/* What a snapshot holds besides its systems and vobs. */
static bool keep_views(vr_animator *animator, vr_snapshot *snapshot)
{
    snapshot->leading_view = leading_view(animator);
    snapshot->has_camera_params = animator->steers_camera;
    snapshot->params = animator->params;
    snapshot->origin = animator->place.layer->origin;
    for (size_t i = 0; i < animator->views.count; i++)
        if (!keep_frames(animator, animator->views.items[i]))
            return false;
    return true;
}

static bool take_snapshot(vr_animator *animator, const vr_freezing *how)
{
    if (animator->is_all_plain && vr_transition_can_refreeze(&animator->transition))
        return refreeze(animator, how) && keep_views(animator, animator->snapshot);
    vr_snapshot *fresh = animator->spare;
    if (!vr_transition_freeze(&animator->transition, how, &fresh->scene) || !keep_styles(animator, fresh) ||
        !keep_views(animator, fresh))
        return false;
    animator->spare = animator->snapshot;
    animator->snapshot = fresh;
    return true;
}

bool vr_animator_freeze(vr_animator *animator, double duration, double next_duration)
{
    vr_freezing how = {.pace = duration > 0 ? (float)fmin(next_duration / duration, 1e6) : 0,
                       .shift =
                           moves_by_itself(animator, VR_SOURCE) || moves_by_itself(animator, VR_DESTINATION)
                               ? shift_views
                               : NULL,
                       .user = &(shifter){animator, (float)fmin(duration, 1e6)}};
    if (!vr_animator_compose(animator))
        return false;
    if (!animator->spare)
        animator->spare = calloc(1, sizeof *animator->spare);
    bool ok = animator->spare && take_snapshot(animator, &how);
    release_nodes(animator->spare);
    if (!ok)
        vr_animator_thaw(animator);
    return ok || vr_out_of_memory(animator->node->graph->log);
}
