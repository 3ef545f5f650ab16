/* Keeps an animator's views and its transition up to date. */
#include "nodes/vob/animator/animator.h"

#include "nodes/vob/explain/mistakes.h"
#include "nodes/vob/system.h"
#include "scene/scene.h"

/* In a VobSwitch any scene can follow any other. Matches are tried against so many at load, and against the
 * rest when they are reached. */
enum { MOST_AUDITED_SOURCES = 64 };

static const vr_animator_role *animator_role_of(const vr_node *node)
{
    return (const vr_animator_role *)node->type->role->director;
}

static vr_animator **animator_member(const vr_node *node)
{
    return (vr_animator **)((char *)node + animator_role_of(node)->animator_at);
}

vr_animator *vr_animator_of(const vr_node *node)
{
    return *animator_member(node);
}

static bool animator_lacks_memory(const vr_animator *animator)
{
    return vr_out_of_memory(animator->node->graph->log);
}

void vr_animator_dispose(vr_node *node)
{
    vr_animator *animator = vr_animator_of(node);
    if (!animator)
        return;
    *animator_member(node) = NULL;
    vr_animator_release_camera(animator);
    for (size_t i = 0; i < animator->views.count; i++)
        vr_vob_view_free(animator->views.items[i]);
    VR_FREE(animator->views);
    vr_value_clear(VR_MFNode, &animator->children);
    vr_snapshot_free(animator->snapshot);
    vr_snapshot_free(animator->spare);
    vr_vob_scene_dispose(&animator->empty);
    vr_transition_free(&animator->transition);
    vr_mesh_free(&animator->arrows.shaft);
    vr_mesh_free(&animator->arrows.head);
    vr_form_blender_free(&animator->blender);
    vr_animator_forget_forms(animator);
    VR_FREE(animator->groups);
    free(animator);
}

/* NULL after an error. */
static vr_animator *animator_for(vr_node *node)
{
    if (vr_animator_of(node))
        return vr_animator_of(node);
    vr_animator *animator = *animator_member(node) = calloc(1, sizeof *animator);
    if (animator) {
        animator->node = node;
        animator->place =
            (vr_director_place){VR_IDENTITY, {.matrix = VR_IDENTITY}, node->graph->scene->layers.items[0]};
        animator->chosen[VR_SOURCE] = animator->chosen[VR_DESTINATION] = VR_NONE;
        if (vr_vob_scene_make_empty(&animator->empty))
            return animator;
    }
    vr_animator_dispose(node);
    vr_out_of_memory(node->graph->log);
    return NULL;
}

static vr_vob_view *make_view(vr_animator *animator, vr_node *root)
{
    bool open_root = root == animator->node || vr_node_as(root, vr_type_VobScene());
    vr_vob_view *view = vr_vob_view_create(animator, animator->node->graph->scene, root, open_root);
    if (view)
        vr_view_environment_init(view);
    return view;
}

static bool make_views(vr_animator *animator, vr_node_span roots)
{
    animator->transition.is_matched = animator->is_audited = false;
    while (animator->views.count > roots.count)
        vr_vob_view_free(animator->views.items[--animator->views.count]);
    if (!VR_RESERVE(animator->views, roots.count))
        return animator_lacks_memory(animator);
    for (size_t i = 0; i < roots.count; i++) {
        if (i < animator->views.count && animator->views.items[i]->root == roots.items[i])
            continue;
        vr_vob_view *view = make_view(animator, roots.items[i]);
        if (!view)
            return false;
        if (i < animator->views.count)
            vr_vob_view_free(animator->views.items[i]);
        else
            animator->views.count++;
        animator->views.items[i] = view;
    }
    return true;
}

static bool audit_matches(vr_animator *animator, size_t to, vr_pairing *pairing)
{
    vr_vob_view *const *views = animator->views.items;
    if (views[to]->matches.count == 0)
        return true;
    vr_warn_of_lost_matches(views[to], views, animator->views.count);
    size_t first = to > MOST_AUDITED_SOURCES / 2 ? to - MOST_AUDITED_SOURCES / 2 : 0;
    for (size_t from = first; from < vr_min_size(animator->views.count, first + MOST_AUDITED_SOURCES);
         from++) {
        if (!vr_animator_can_go(animator->node, from, to))
            continue;
        if (!vr_pairing_force(pairing, &views[from]->scene, &views[to]->scene))
            return false;
        vr_warn_of_overruled_matches(pairing, views[to]);
    }
    return true;
}

static void warn_of_own_non_finite(vr_vob_view *view)
{
    vr_warn_of_non_finite(&view->scene.alone, (vr_vob_view *[2]){NULL, view});
}

/* Finds the mistakes in every scene, not only in those on show. */
static bool audit(vr_animator *animator)
{
    for (size_t i = 0; i < animator->views.count; i++) {
        vr_vob_view *view = animator->views.items[i];
        if (!vr_vob_view_refresh(view, &animator->place.eye,
                                 i == animator->chosen[VR_DESTINATION] && view->is_read))
            return false;
        if (!vr_vob_scene_evaluate(&view->scene))
            return animator_lacks_memory(animator);
        warn_of_own_non_finite(view);
    }
    vr_pairing pairing = {0};
    bool ok = true;
    for (size_t to = 0; ok && to < animator->views.count; to++)
        ok = audit_matches(animator, to, &pairing);
    vr_pairing_free(&pairing);
    animator->is_audited = ok;
    return ok || animator_lacks_memory(animator);
}

static bool is_animator_node(const vr_node *node)
{
    return animator_role_of(node)->play != vr_animate_alone;
}

/* A list that is shared is copied before it changes, so its address tells whether it has. */
static bool has_new_children(const vr_animator *animator)
{
    const vr_MFNode *children = &VR_NODE_CAST(vr_animator_node, animator->node)->children;
    return children->items != animator->children.items || children->count != animator->children.count;
}

static bool follow_children(vr_animator *animator)
{
    if (!is_animator_node(animator->node))
        return animator->views.count > 0 || make_views(animator, (vr_node_span){&animator->node, 1});
    animator->morphs = VR_NODE_CAST(vr_animator_node, animator->node)->morph;
    const vr_MFNode *children = &VR_NODE_CAST(vr_animator_node, animator->node)->children;
    if (has_new_children(animator)) {
        if (!make_views(animator, VR_SPAN(*children)))
            return false;
        vr_value_assign(VR_MFNode, &animator->children, children);
    }
    return animator->is_audited || audit(animator);
}

void vr_animator_check(vr_node *node)
{
    const vr_graph *graph = node->graph;
    if (graph->scene && graph->log->fault == VR_FAULT_NONE && !vr_animator_of(node) && animator_for(node))
        follow_children(vr_animator_of(node));
}

vr_easing vr_player_easing(const vr_node *node)
{
    return vr_read_easing(node, vr_chars(VR_NODE_CAST(vr_animator_node, node)->easing),
                          node->type == vr_type_VobSwitch() ? "ease" : "linear");
}

vr_vob_clock vr_animator_clock(const vr_animator *animator, float t, vr_easing easing)
{
    const vr_animator_node *self = VR_NODE_CAST(vr_animator_node, animator->node);
    return (vr_vob_clock){.t = vr_clamp(t, 0, 1),
                          .stagger = isfinite(self->stagger) ? self->stagger : 0,
                          .arc = isfinite(self->arc) ? self->arc : 0,
                          .enter_at = self->enterAt,
                          .exit_at = self->exitAt,
                          .easing = easing,
                          .fade = self->fade};
}

static bool refresh_view(vr_animator *animator, vr_vob_view *view, bool hold)
{
    if (!view || (animator->shows_last_frame && (view->has_changed || vr_stage_is_stale(view->stage))))
        return true;
    uint64_t generation = view->scene.generation;
    if (!vr_vob_view_refresh(view, &animator->place.eye, hold || animator->shows_last_frame))
        return false;
    /* What a match's `from` names has to be sought in all scenes. */
    if (view->scene.generation != generation && view->matches.count > 0)
        animator->is_audited = false;
    return true;
}

static bool refresh_views(vr_animator *animator, bool hold)
{
    if (!animator->shows_last_frame && !follow_children(animator))
        return false;
    vr_vob_view *destination = vr_animator_view(animator, VR_DESTINATION);
    if (!refresh_view(animator, vr_animator_view(animator, VR_SOURCE), false) ||
        !refresh_view(animator, destination, hold))
        return false;
    for (size_t i = 0; animator->snapshot && i < animator->views.count; i++) {
        vr_vob_view *view = animator->views.items[i];
        if (view->is_past && view != destination && !refresh_view(animator, view, false))
            return false;
    }
    return animator->is_audited || animator->shows_last_frame || !is_animator_node(animator->node) ||
           audit(animator);
}

bool vr_animator_seek(vr_animator *animator, const vr_vob_clock *clock, bool hold)
{
    if (!refresh_views(animator, hold))
        return false;
    vr_vob_view *views[2] = {vr_animator_view(animator, VR_SOURCE),
                             vr_animator_view(animator, VR_DESTINATION)};
    vr_vob_scene *source = views[VR_SOURCE] ? &views[VR_SOURCE]->scene : &animator->empty;
    vr_vob_scene *destination = views[VR_DESTINATION] ? &views[VR_DESTINATION]->scene : &animator->empty;
    vr_transition *transition = &animator->transition;
    uint64_t matchings = transition->matchings;
    float t = transition->plan.clock.t;
    if (!vr_transition_seek(transition, animator->snapshot ? &animator->snapshot->scene : source, destination,
                            clock))
        return animator_lacks_memory(animator);

    if (transition->matchings != matchings || t != clock->t)
        vr_scene_redraw(animator->node->graph->scene);
    if (transition->matchings != matchings)
        vr_animator_forget_forms(animator);
    if (transition->matchings != matchings && views[VR_DESTINATION])
        vr_warn_of_overruled_matches(&transition->pairing, views[VR_DESTINATION]);
    vr_warn_of_non_finite(&transition->plan, views);
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++)
        if (views[side] && transition->plan.has_non_finite && transition->plan.has_pointwise)
            warn_of_own_non_finite(views[side]);
    return true;
}

bool vr_animator_seek_as_shown(vr_animator *animator, const vr_vob_clock *clock, bool *is_outdated)
{
    /* The nodes that it last showed are sure to be there only if it has missed no round of updates. */
    animator->shows_last_frame =
        animator->is_ready && animator->update_round + 1 >= animator->node->graph->scene->update_rounds;
    bool ok = vr_animator_seek(animator, clock, true);
    const vr_vob_view *view = vr_animator_view(animator, VR_DESTINATION);
    const vr_MFNode *children = &VR_NODE_CAST(vr_animator_node, animator->node)->children;
    uint32_t index = animator->chosen[VR_DESTINATION];
    *is_outdated = ok && view &&
                   (view->has_changed || vr_vob_view_is_held(view) || index >= children->count ||
                    children->items[index] != view->root);
    animator->shows_last_frame = false;
    return ok;
}

bool vr_animate_alone(vr_animator *animator)
{
    animator->chosen[VR_DESTINATION] = 0;
    return vr_animator_seek(animator, &(vr_vob_clock){.t = 1}, false);
}

static void update_nested(const vr_animator *animator, vr_end side, uint32_t vob, vr_node *node)
{
    if (!vr_is_nested(node))
        return;
    const vr_vob_plan *plan = &animator->transition.plan;
    vr_spacemap map =
        vr_vob_plan_map(plan, plan->slots[side].items[plan->scenes[side]->map.items[vob].system]);
    vr_affine tangent = vr_spacemap_tangent(&map);
    vr_mat4 outwards = vr_affine_mat4(&tangent);
    vr_director_place place = {vr_mat4_mul(&animator->place.to_world, &outwards), animator->place.eye,
                               animator->place.layer};
    vr_affine inverse;
    if (vr_spacemap_invert(&(vr_spacemap){tangent, NULL}, &inverse)) {
        vr_mat4 inwards = vr_affine_mat4(&inverse);
        place.eye.matrix = vr_mat4_mul(&inwards, &place.eye.matrix);
    }
    vr_scene_update_director(animator->node->graph->scene, node, &place);
}

static void update_all_nested(const vr_animator *animator)
{
    const vr_end sides[] = {VR_DESTINATION, VR_SOURCE};
    for (size_t s = 0; s < VR_COUNT_OF(sides); s++) {
        const vr_vob_view *view = vr_animator_view(animator, sides[s]);
        for (size_t i = 0; view && i < view->stage->directors.count; i++) {
            uint32_t use = view->stage->directors.items[i];
            update_nested(animator, sides[s], view->first_vobs.items[use],
                          view->stage->content.items[use].node);
        }
    }
    const vr_snapshot *snapshot = animator->snapshot;
    for (uint32_t vob = 0; snapshot && snapshot->has_directors && vob < snapshot->styles.count; vob++)
        update_nested(animator, VR_SOURCE, vob, snapshot->styles.items[vob].node);
    /* The scene also searches the nested animators of the leading view for lights and sensors, drawn or
     * not. */
    const vr_vob_view *past = snapshot ? vr_animator_past_view(animator, snapshot->leading_view) : NULL;
    for (size_t i = 0; past && i < past->stage->directors.count; i++) {
        vr_node *node = past->stage->content.items[past->stage->directors.items[i]].node;
        vr_scene_update_director(animator->node->graph->scene, node, &animator->place);
    }
}

void vr_animator_update(vr_node *node, const vr_director_place *place)
{
    vr_animator *animator = animator_for(node);
    if (!animator)
        return;
    if (place->layer != animator->place.layer)
        vr_animator_release_camera(animator);
    animator->place = *place;
    animator->is_ready = animator_role_of(node)->play(animator);
    animator->update_round = node->graph->scene->update_rounds;
    if (!animator->is_ready)
        return;
    update_all_nested(animator);
    if (!animator->is_asked)
        vr_animator_steer_camera(animator);
}

vr_animator *vr_animator_catch_up(vr_node *node)
{
    vr_scene *scene = node->graph->scene;
    vr_scene_catch_up(scene);
    vr_animator *animator = animator_for(node);
    if (!animator)
        return NULL;
    animator->is_asked = true;
    vr_scene_update_director(scene, node, &animator->place);
    animator->is_asked = false;
    return animator->is_ready ? animator : NULL;
}
