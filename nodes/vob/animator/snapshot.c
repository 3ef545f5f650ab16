/* Freezes a player's picture, with the nodes that it shows and the views whose lights and sensors act on it.
 */
#include "nodes/vob/animator/animator.h"

static void let_go(vr_still *still)
{
    while (still && still->outfits.count > 0)
        vr_node_release(still->outfits.items[--still->outfits.count].node);
}

void vr_still_free(vr_still *still)
{
    if (!still)
        return;
    let_go(still);
    VR_FREE(still->outfits);
    vr_vob_scene_dispose(&still->scene);
    free(still);
}

void vr_player_thaw(vr_player *player)
{
    if (!player->still)
        return;
    for (size_t i = 0; i < player->views.count; i++)
        player->views.items[i]->is_past = false;
    vr_still_free(player->spare);
    player->spare = player->still;
    player->still = NULL;
    player->transition.is_matched = false;
    let_go(player->spare);
}

static bool keep_outfits(const vr_player *player, vr_still *still)
{
    const vr_transition *transition = &player->transition;
    if (!VR_RESERVE(still->outfits, transition->picture.count))
        return false;
    still->has_directors = false;
    for (size_t i = 0; i < transition->picture.count; i++) {
        const vr_drawn *drawn = &transition->picture.items[i];
        vr_outfit outfit = vr_player_outfit(player, drawn);
        if (!vr_player_view(player, drawn->side) && !vr_player_past_view(player, outfit.view))
            outfit.view = VR_NONE;
        vr_node_retain(outfit.node);
        still->has_directors = still->has_directors || !outfit.node->type->role->shape;
        still->outfits.items[still->outfits.count++] = outfit;
    }
    return true;
}

/* Tells where a view's frames have got to in the new still. */
static bool keep_frames(const vr_player *player, vr_vob_view *view)
{
    const vr_transition *transition = &player->transition;
    vr_end side = view == vr_player_view(player, VR_DESTINATION) ? VR_DESTINATION : VR_SOURCE;
    bool is_live = view == vr_player_view(player, side);
    if (!is_live && !view->is_past)
        return true;
    const vr_stage *stage = view->stage;
    size_t count =
        stage->influences.count + stage->marks.count + stage->directors.count ? stage->frames.count : 0;
    view->is_past = VR_RESIZE(view->frozen_frames, count);
    for (uint32_t frame = 0; view->is_past && frame < count; frame++) {
        uint32_t system = is_live ? frame : view->frozen_frames.items[frame];
        if (system != VR_NONE)
            system = transition->frozen_of_slot.items[transition->plan.slots[side].items[system]];
        view->frozen_frames.items[frame] = system;
    }
    return view->is_past;
}

static uint32_t leading_view(const vr_player *player)
{
    vr_end side = vr_transition_side(&player->transition);
    if (side == VR_DESTINATION || !player->still)
        return player->chosen[side];
    uint32_t past = player->still->leading_view;
    return past == VR_NONE || vr_player_past_view(player, past) ? past : player->chosen[VR_DESTINATION];
}

typedef struct shifter {
    vr_player *player;
    float duration;
} shifter;

static void shift_views(void *user, float by)
{
    const shifter *self = user;
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++)
        if (vr_player_view(self->player, side))
            vr_vob_view_shift(vr_player_view(self->player, side), by * self->duration);
}

bool vr_player_freeze(vr_player *player, double duration, double next_duration)
{
    vr_freezing how = {.pace = duration > 0 ? (float)fmin(next_duration / duration, 1e6) : 0,
                       .shift = shift_views,
                       .user = &(shifter){player, (float)fmin(duration, 1e6)}};
    if (!vr_player_compose(player))
        return false;
    if (!player->spare)
        player->spare = calloc(1, sizeof *player->spare);
    vr_still *still = player->spare;
    bool ok = still && vr_transition_freeze(&player->transition, &how, &still->scene) &&
              keep_outfits(player, still);
    if (ok)
        still->leading_view = leading_view(player);
    for (size_t i = 0; ok && i < player->views.count; i++)
        ok = keep_frames(player, player->views.items[i]);
    if (!ok) {
        let_go(still);
        vr_player_thaw(player);
        return vr_out_of_memory(player->node->graph->log);
    }
    still->has_lens = player->steers_camera;
    still->lens = player->lens;
    player->spare = player->still;
    player->still = still;
    let_go(player->spare);
    return true;
}
