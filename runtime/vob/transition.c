#include "vob/transition.h"

bool vr_transition_seek(vr_transition *transition, vr_vob_scene *source, vr_vob_scene *destination,
                        const vr_vob_clock *clock)
{
    vr_pairing *pairing = &transition->pairing;
    if (!transition->is_matched || pairing->scenes[VR_SOURCE] != source ||
        pairing->scenes[VR_DESTINATION] != destination ||
        transition->generations[VR_SOURCE] != source->generation ||
        transition->generations[VR_DESTINATION] != destination->generation) {
        transition->generations[VR_SOURCE] = source->generation;
        transition->generations[VR_DESTINATION] = destination->generation;
        transition->matchings++;
        transition->is_matched =
            vr_pairing_make(pairing, source, destination) && vr_vob_plan_pair(&transition->plan, pairing);
    }
    return transition->is_matched && vr_vob_plan_evaluate(&transition->plan, clock);
}

void vr_transition_free(vr_transition *transition)
{
    vr_pairing_free(&transition->pairing);
    vr_vob_plan_free(&transition->plan);
    VR_FREE(transition->picture);
    VR_FREE(transition->frozen_of_slot);
    VR_FREE(transition->scratch);
    VR_FREE(transition->pivots);
}

uint32_t vr_transition_find(const vr_transition *transition, const char *const *keys, size_t count)
{
    const vr_vob_plan *plan = &transition->plan;
    const vr_end sides[] = {VR_DESTINATION, VR_SOURCE};
    for (size_t i = 0; i < VR_COUNT_OF(sides); i++) {
        uint32_t system = vr_matcher_find(&plan->scenes[sides[i]]->matcher, keys, count);
        if (system != VR_NONE)
            return plan->slots[sides[i]].items[system];
    }
    return VR_NONE;
}

vr_pair_kind vr_transition_pair_kind(const vr_transition *transition, uint32_t slot)
{
    const uint32_t *systems = transition->plan.steps.items[slot].systems;
    if (systems[VR_SOURCE] == VR_NONE || systems[VR_DESTINATION] == VR_NONE)
        return systems[VR_SOURCE] == VR_NONE ? VR_PAIR_KIND_ENTERING : VR_PAIR_KIND_LEAVING;
    return vr_pairing_obstacle(&transition->pairing, systems[VR_DESTINATION]) == VR_OBSTACLE_NONE
               ? VR_PAIR_KIND_PARAMETERWISE
               : VR_PAIR_KIND_POINTWISE;
}

float vr_transition_fade(const vr_transition *transition, vr_presence presence)
{
    bool fades = transition->plan.clock.fade && (presence.way == VR_FADING || presence.way == VR_SLIDING);
    return fades ? presence.amount : (float)(presence.amount > 0);
}

float vr_transition_opacity(const vr_transition *transition, uint32_t slot)
{
    const vr_vob_plan *plan = &transition->plan;
    float opacity = vr_transition_fade(transition, vr_vob_plan_presence(plan, slot));
    return vr_transition_has_opacities(transition) ? opacity * vr_vob_plan_opacity(plan, slot) : opacity;
}

vr_interval vr_transition_interval(const vr_transition *transition, uint32_t slot, float length)
{
    const vr_vob_scene *source = transition->plan.scenes[VR_SOURCE];
    uint32_t from = transition->plan.steps.items[slot].systems[VR_SOURCE];
    /* What an interruption found half there keeps its end, or the picture would jump. */
    bool is_at_end = from != VR_NONE && (vr_vob_scene_presence(source, from).length == 1 ||
                                         vr_vob_scene_presence(source, from).start > 0);
    return (vr_interval){is_at_end ? 1 - length : 0, length};
}

static bool is_clipped_by(const vr_vob_scene *scene, uint32_t system, uint32_t box)
{
    uint32_t at = scene->clipper_of.count ? scene->clipper_of.items[system] : VR_NONE;
    for (int depth = 0; at != VR_NONE && depth < VR_MOST_CLIPS; depth++) {
        if (scene->clippers.items[at].box == box)
            return true;
        at = scene->clippers.items[at].outer;
    }
    return false;
}

size_t vr_transition_clips(const vr_transition *transition, vr_end side, uint32_t system,
                           uint32_t boxes[VR_MOST_CLIPS])
{
    const vr_vob_plan *plan = &transition->plan;
    const vr_vob_scene *scene = plan->scenes[side];
    if (scene->clipper_of.count == 0)
        return 0;
    const uint32_t *partners = transition->pairing.partners[side].items;
    uint32_t owner = scene->owners.items[system];
    bool takes_all = partners[owner] == VR_NONE || plan->clock.t == (side == VR_SOURCE ? 0 : 1);
    size_t count = 0;
    uint32_t at = scene->clipper_of.items[system];
    for (int depth = 0; at != VR_NONE && depth < VR_MOST_CLIPS; depth++) {
        uint32_t box = scene->clippers.items[at].box;
        bool is_content = box != owner && scene->owners.items[box] == owner;
        if (takes_all || is_content ||
            is_clipped_by(plan->scenes[vr_other_end(side)], partners[owner], partners[box]))
            boxes[count++] = plan->slots[side].items[box];
        at = scene->clippers.items[at].outer;
    }
    return count;
}
