/* Keeps a player's views and its transition up to date. */
#include "nodes/vob/animator/animator.h"

#include "nodes/vob/explain/mistakes.h"
#include "scene/scene.h"

/* In a VobSwitch any scene can follow any other. Matches are tried against so many at load, and against the
 * rest when they are reached. */
enum { MOST_AUDITED_SOURCES = 64 };

static const vr_player_role *role_of(const vr_node *node)
{
    return (const vr_player_role *)node->type->role->director;
}

static vr_player **home_of(const vr_node *node)
{
    return (vr_player **)((char *)node + role_of(node)->player_at);
}

vr_player *vr_player_of(const vr_node *node)
{
    return *home_of(node);
}

static bool out_of_memory(const vr_player *player)
{
    return vr_out_of_memory(player->node->graph->log);
}

void vr_player_dispose(vr_node *node)
{
    vr_player *player = vr_player_of(node);
    if (!player)
        return;
    *home_of(node) = NULL;
    vr_player_release_camera(player);
    for (size_t i = 0; i < player->views.count; i++)
        vr_vob_view_free(player->views.items[i]);
    VR_FREE(player->views);
    vr_value_clear(VR_MFNode, &player->children);
    vr_still_free(player->still);
    vr_still_free(player->spare);
    vr_vob_scene_dispose(&player->empty);
    vr_transition_free(&player->transition);
    vr_mesh_free(&player->arrows.shaft);
    vr_mesh_free(&player->arrows.head);
    free(player);
}

/* NULL after an error. */
static vr_player *player_for(vr_node *node)
{
    if (vr_player_of(node))
        return vr_player_of(node);
    vr_player *player = *home_of(node) = calloc(1, sizeof *player);
    if (player) {
        player->node = node;
        player->eye = VR_IDENTITY;
        player->chosen[VR_SOURCE] = player->chosen[VR_DESTINATION] = VR_NONE;
        if (vr_vob_scene_make_empty(&player->empty))
            return player;
    }
    vr_player_dispose(node);
    vr_out_of_memory(node->graph->log);
    return NULL;
}

static vr_vob_view *make_view(vr_player *player, vr_node *root)
{
    bool open_root = root == player->node || vr_node_as(root, vr_type_VobScene());
    vr_vob_view *view = vr_vob_view_create(player, player->node->graph->scene, root, open_root);
    if (view)
        vr_faces_init(view);
    return view;
}

static bool make_views(vr_player *player, vr_node_span roots)
{
    player->transition.is_matched = player->is_audited = false;
    while (player->views.count > roots.count)
        vr_vob_view_free(player->views.items[--player->views.count]);
    if (!VR_RESERVE(player->views, roots.count))
        return out_of_memory(player);
    for (size_t i = 0; i < roots.count; i++) {
        if (i < player->views.count && player->views.items[i]->root == roots.items[i])
            continue;
        vr_vob_view *view = make_view(player, roots.items[i]);
        if (!view)
            return false;
        if (i < player->views.count)
            vr_vob_view_free(player->views.items[i]);
        else
            player->views.count++;
        player->views.items[i] = view;
    }
    return true;
}

static bool audit_matches(vr_player *player, size_t to, vr_pairing *pairing)
{
    vr_vob_view *const *views = player->views.items;
    if (views[to]->matches.count == 0)
        return true;
    vr_warn_of_lost_matches(views[to], views, player->views.count);
    size_t first = to > MOST_AUDITED_SOURCES / 2 ? to - MOST_AUDITED_SOURCES / 2 : 0;
    for (size_t from = first; from < vr_min_size(player->views.count, first + MOST_AUDITED_SOURCES); from++) {
        if (!vr_player_can_go(player->node, from, to))
            continue;
        if (!vr_pairing_force(pairing, &views[from]->scene, &views[to]->scene))
            return false;
        vr_warn_of_overruled_matches(pairing, views[to]);
    }
    return true;
}

static void warn_of_own_flaws(vr_vob_view *view)
{
    vr_warn_of_flaws(&view->scene.alone, (vr_vob_view *[2]){NULL, view});
}

/* Finds the mistakes in every scene, not only in those on show. */
static bool audit(vr_player *player)
{
    for (size_t i = 0; i < player->views.count; i++) {
        vr_vob_view *view = player->views.items[i];
        if (!vr_vob_view_refresh(view, &player->eye, i == player->chosen[VR_DESTINATION] && view->is_read))
            return false;
        if (!vr_vob_scene_evaluate(&view->scene))
            return out_of_memory(player);
        warn_of_own_flaws(view);
    }
    vr_pairing pairing = {0};
    bool ok = true;
    for (size_t to = 0; ok && to < player->views.count; to++)
        ok = audit_matches(player, to, &pairing);
    vr_pairing_free(&pairing);
    player->is_audited = ok;
    return ok || out_of_memory(player);
}

static bool is_player_node(const vr_node *node)
{
    return role_of(node)->play != vr_play_alone;
}

/* A list that is shared is copied before it changes, so its address tells whether it has. */
static bool has_new_children(const vr_player *player)
{
    const vr_MFNode *children = &((const vr_player_node *)player->node)->children;
    return children->items != player->children.items || children->count != player->children.count;
}

static bool follow_children(vr_player *player)
{
    if (!is_player_node(player->node))
        return player->views.count > 0 || make_views(player, (vr_node_span){&player->node, 1});
    const vr_MFNode *children = &((const vr_player_node *)player->node)->children;
    if (has_new_children(player)) {
        if (!make_views(player, VR_SPAN(*children)))
            return false;
        vr_value_assign(VR_MFNode, &player->children, children);
    }
    return player->is_audited || audit(player);
}

void vr_player_check(vr_node *node)
{
    const vr_graph *graph = node->graph;
    if (graph->scene && graph->log->fault == VR_FAULT_NONE && !vr_player_of(node) && player_for(node))
        follow_children(vr_player_of(node));
}

vr_vob_view *vr_player_past_view(const vr_player *player, uint32_t index)
{
    vr_vob_view *view = index < player->views.count ? player->views.items[index] : NULL;
    return view && view->is_past ? view : NULL;
}

vr_vob_clock vr_player_clock(const vr_player *player, float t, vr_easing easing)
{
    const vr_player_node *self = (const vr_player_node *)player->node;
    return (vr_vob_clock){.t = vr_clamp(t, 0, 1),
                          .stagger = isfinite(self->stagger) ? self->stagger : 0,
                          .arc = isfinite(self->arc) ? self->arc : 0,
                          .enter_at = self->enterAt,
                          .exit_at = self->exitAt,
                          .easing = easing,
                          .fade = self->fade};
}

static bool refresh_view(vr_player *player, vr_vob_view *view, bool hold)
{
    if (!view || (player->looks_back && vr_stage_is_stale(view->stage)))
        return true;
    uint64_t generation = view->scene.generation;
    if (!vr_vob_view_refresh(view, &player->eye, hold || player->looks_back))
        return false;
    /* What a match's `from` names has to be sought in all scenes. */
    if (view->scene.generation != generation && view->matches.count > 0)
        player->is_audited = false;
    return true;
}

static bool refresh_views(vr_player *player, bool hold)
{
    if (!player->looks_back && !follow_children(player))
        return false;
    vr_vob_view *destination = vr_player_view(player, VR_DESTINATION);
    if (!refresh_view(player, vr_player_view(player, VR_SOURCE), false) ||
        !refresh_view(player, destination, hold))
        return false;
    for (size_t i = 0; player->still && i < player->views.count; i++) {
        vr_vob_view *view = player->views.items[i];
        if (view->is_past && view != destination && !refresh_view(player, view, false))
            return false;
    }
    return player->is_audited || player->looks_back || !is_player_node(player->node) || audit(player);
}

bool vr_player_seek(vr_player *player, const vr_vob_clock *clock, bool hold)
{
    if (!refresh_views(player, hold))
        return false;
    vr_vob_view *views[2] = {vr_player_view(player, VR_SOURCE), vr_player_view(player, VR_DESTINATION)};
    vr_vob_scene *source = views[VR_SOURCE] ? &views[VR_SOURCE]->scene : &player->empty;
    vr_vob_scene *destination = views[VR_DESTINATION] ? &views[VR_DESTINATION]->scene : &player->empty;
    vr_transition *transition = &player->transition;
    uint64_t matchings = transition->matchings;
    float t = transition->plan.clock.t;
    if (!vr_transition_seek(transition, player->still ? &player->still->scene : source, destination, clock))
        return out_of_memory(player);

    if (transition->matchings != matchings || t != clock->t)
        vr_scene_redraw(player->node->graph->scene);
    if (transition->matchings != matchings && views[VR_DESTINATION])
        vr_warn_of_overruled_matches(&transition->pairing, views[VR_DESTINATION]);
    vr_warn_of_flaws(&transition->plan, views);
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++)
        if (views[side] && transition->plan.has_flaws && transition->plan.has_pointwise)
            warn_of_own_flaws(views[side]);
    return true;
}

bool vr_player_seek_as_shown(vr_player *player, const vr_vob_clock *clock, bool *is_outdated)
{
    /* The nodes that it last showed are sure to be there only if it has missed no round of updates. */
    player->looks_back = player->is_ready && player->pass + 1 >= player->node->graph->scene->passes;
    bool ok = vr_player_seek(player, clock, true);
    const vr_vob_view *view = vr_player_view(player, VR_DESTINATION);
    const vr_MFNode *children = &((const vr_player_node *)player->node)->children;
    uint32_t index = player->chosen[VR_DESTINATION];
    *is_outdated =
        ok && view &&
        (vr_vob_view_is_held(view) || index >= children->count || children->items[index] != view->root);
    player->looks_back = false;
    return ok;
}

bool vr_play_alone(vr_player *player)
{
    player->chosen[VR_DESTINATION] = 0;
    return vr_player_seek(player, &(vr_vob_clock){.t = 1}, false);
}

static void update_nested(const vr_player *player, vr_end side, uint32_t vob, vr_node *node)
{
    if (!node->type->role->director || vr_is_connection(node))
        return;
    const vr_vob_plan *plan = &player->transition.plan;
    vr_spacemap map =
        vr_vob_plan_map(plan, plan->slots[side].items[plan->scenes[side]->map.items[vob].system]);
    vr_affine inverse;
    vr_mat4 eye = player->eye;
    if (vr_spacemap_invert(&(vr_spacemap){vr_spacemap_tangent(&map), NULL}, &inverse)) {
        vr_mat4 inwards = vr_affine_mat4(&inverse);
        eye = vr_mat4_mul(&inwards, &eye);
    }
    vr_scene_update_director(player->node->graph->scene, node, &eye);
}

static void update_all_nested(const vr_player *player)
{
    const vr_end sides[] = {VR_DESTINATION, VR_SOURCE};
    for (size_t s = 0; s < VR_COUNT_OF(sides); s++) {
        const vr_vob_view *view = vr_player_view(player, sides[s]);
        for (size_t i = 0; view && i < view->stage->directors.count; i++) {
            uint32_t vob = view->stage->directors.items[i];
            update_nested(player, sides[s], vob, view->stage->content.items[vob].node);
        }
    }
    const vr_still *still = player->still;
    for (uint32_t vob = 0; still && still->has_directors && vob < still->outfits.count; vob++)
        update_nested(player, VR_SOURCE, vob, still->outfits.items[vob].node);
    /* The scene also looks into the nested players of the view that leads, drawn or not. */
    const vr_vob_view *past = still ? vr_player_past_view(player, still->leading_view) : NULL;
    for (size_t i = 0; past && i < past->stage->directors.count; i++) {
        vr_node *node = past->stage->content.items[past->stage->directors.items[i]].node;
        if (!vr_is_connection(node))
            vr_scene_update_director(player->node->graph->scene, node, &player->eye);
    }
}

void vr_player_update(vr_node *node, const vr_mat4 *eye)
{
    vr_player *player = player_for(node);
    if (!player)
        return;
    player->eye = *eye;
    player->is_ready = role_of(node)->play(player);
    player->pass = node->graph->scene->passes;
    if (!player->is_ready)
        return;
    update_all_nested(player);
    if (!player->is_asked)
        vr_player_steer_camera(player);
}

vr_player *vr_player_catch_up(vr_node *node)
{
    vr_scene *scene = node->graph->scene;
    vr_scene_catch_up(scene);
    vr_player *player = player_for(node);
    if (!player)
        return NULL;
    player->is_asked = true;
    vr_scene_update_director(scene, node, &player->eye);
    player->is_asked = false;
    return player->is_ready ? player : NULL;
}
