/* Decides which frames of a player's scenes become pieces, and which pieces share a Transform. */
#include "nodes/vob/bake/clip.h"
#include "nodes/vob/explain/key_paths.h"
#include "nodes/vob/system.h"
#include "scene/scene.h"

bool vr_reel_seek(vr_reel *reel, const vr_leg *leg, float t)
{
    vr_baker *baker = reel->timeline.baker;
    vr_player *player = reel->player;
    player->chosen[VR_SOURCE] = leg->scenes[VR_SOURCE];
    player->chosen[VR_DESTINATION] = leg->scenes[VR_DESTINATION];
    vr_vob_clock clock = {.t = 1};
    if (isfinite(leg->begin))
        clock = vr_player_clock(player, t, reel->easing);
    baker->failed = baker->failed || !vr_player_seek(player, &clock, false) || !vr_player_compose(player);
    return !baker->failed;
}

static uint32_t add_mover(vr_reel *reel, const char *path)
{
    bool ok =
        vr_bake_check(reel->timeline.baker, VR_PUSH(reel->movers, (vr_mover){.path = path, .leg = VR_NONE}));
    return ok ? (uint32_t)reel->movers.count - 1 : VR_NONE;
}

static uint32_t keyed_mover(vr_reel *reel, vr_map *by_path, const vr_vob_view *view, uint32_t frame)
{
    vr_baker *baker = reel->timeline.baker;
    vr_text text = {0};
    if (frame > 0)
        vr_write_path_of(&text, &view->scene.matcher, frame);
    const char *path = vr_names_intern(&baker->graph->names, vr_text_chars(&text), text.length);
    vr_map_slot *slot = path && !text.failed ? vr_map_add(by_path, vr_key(path)) : NULL;
    vr_text_free(&text);
    if (!vr_bake_check(baker, slot != NULL))
        return VR_NONE;
    if (slot->number == 0)
        slot->number = (size_t)add_mover(reel, path) + 1;
    return (uint32_t)slot->number - 1;
}

static void warn_of_what_is_lost(const vr_vob_view *view)
{
    const vr_scene_node *scene = vr_vob_view_scene(view);
    if (scene && scene->autoKey && view->stage->marks.count > 0)
        vr_node_warn(&scene->base, "the gliding of its viewpoints and lights is not baked");
    for (size_t i = 1; i < view->stage->frames.count; i++) {
        const vr_node *node = view->stage->frames.items[i].node;
        const bool *clips = node && node->type->role->system ? vr_bake_field(node, "clip") : NULL;
        if (clips && *clips)
            vr_node_warn(node, "its clipping is not baked, so all that is in it shows");
        if (node && node->type->role->system && node->type->role->system->type == VR_SYSTEM_FISHEYE)
            vr_node_warn(node, "its bending is not baked: what is in it is moved and stretched as a whole");
    }
}

/* Two flat shapes in a row in one system are most likely a label on its card. */
static bool stacks_flat_shapes(const vr_vob_view *view)
{
    uint32_t flat_in = VR_NONE;
    for (size_t i = 0; i < view->stage->content.count; i++) {
        vr_spot spot = view->stage->content.items[i];
        const vr_mesh *mesh =
            spot.node->type->role->shape ? vr_scene_shape_mesh(spot.node->graph->scene, spot.node) : NULL;
        if (!mesh || mesh->primitive != VR_TRIANGLES || mesh->box.min.z != mesh->box.max.z)
            continue;
        if (view->scene.owners.items[spot.frame] == flat_in)
            return true;
        flat_in = view->scene.owners.items[spot.frame];
    }
    return false;
}

static void cut_scene(vr_reel *reel, vr_map *by_path, vr_reel_scene *scene)
{
    vr_baker *baker = reel->timeline.baker;
    vr_vob_view *view = scene->view;
    const vr_stage *stage = view->stage;
    if (!vr_vob_view_refresh(view, &reel->player->eye, false))
        baker->failed = true;
    if (baker->failed ||
        !vr_bake_check(baker, vr_vob_scene_index(&view->scene) && vr_vob_scene_evaluate(&view->scene) &&
                                  VR_RESIZE(scene->movers, stage->frames.count) &&
                                  VR_RESERVE(scene->props, stage->content.count)))
        return;
    for (uint32_t i = 0; i < stage->frames.count; i++) {
        const vr_node *node = stage->frames.items[i].node;
        if (i == 0 || view->scene.owners.items[i] == i)
            scene->movers.items[i] = keyed_mover(reel, by_path, view, i);
        else if (!node || node->type->role->system || (view->flags.items[i] & VR_FRAME_IS_FOLDED) ||
                 vr_vob_scene_is_bent(&view->scene, i))
            scene->movers.items[i] = add_mover(reel, NULL);
        else
            scene->movers.items[i] = VR_NONE;
    }
    for (size_t i = 0; i < stage->content.count; i++) {
        vr_prop *prop = &scene->props.items[scene->props.count++];
        *prop = (vr_prop){.first_mover = VR_NONE};
        if (vr_is_connection(stage->content.items[i].node)) {
            prop->first_mover = add_mover(reel, NULL);
            add_mover(reel, NULL);
        }
    }
    warn_of_what_is_lost(view);
    if (stacks_flat_shapes(view))
        vr_node_warn(reel->player->node,
                     "the drawing order of its flat shapes is not baked; where two overlap at one depth, "
                     "move the upper one a little along z");
}

/* A VobMatch can send two systems with one path different ways. */
static void find_splits(vr_reel *reel, uint32_t index)
{
    const vr_leg *leg = &reel->legs.items[index];
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        const vr_reel_scene *scene = vr_reel_side(reel, leg, side);
        for (size_t i = 0; scene && i < scene->movers.count; i++) {
            if (scene->movers.items[i] == VR_NONE)
                continue;
            vr_mover *mover = &reel->movers.items[scene->movers.items[i]];
            uint32_t slot = reel->player->transition.plan.slots[side].items[i];
            mover->is_split |= mover->leg == index && mover->slot != slot;
            mover->leg = index;
            mover->slot = slot;
        }
    }
}

void vr_reel_cut(vr_reel *reel)
{
    vr_baker *baker = reel->timeline.baker;
    vr_map by_path = {0};
    for (size_t i = 0; !baker->failed && i < reel->player->views.count; i++)
        if (vr_bake_check(baker,
                          VR_PUSH(reel->scenes, (vr_reel_scene){.view = reel->player->views.items[i]})))
            cut_scene(reel, &by_path, &VR_LAST(reel->scenes));
    vr_map_free(&by_path);
    for (uint32_t i = 0; i < reel->legs.count && vr_reel_seek(reel, &reel->legs.items[i], 0); i++)
        find_splits(reel, i);
    for (size_t s = 0; !baker->failed && s < reel->scenes.count; s++) {
        for (size_t i = 0; i < reel->scenes.items[s].movers.count; i++) {
            uint32_t *mover = &reel->scenes.items[s].movers.items[i];
            if (*mover != VR_NONE && reel->movers.items[*mover].is_split)
                *mover = add_mover(reel, reel->movers.items[*mover].path);
        }
    }
}
