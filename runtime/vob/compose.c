/* What a transition draws: which vobs are one, which cross-fade, and in what order. An early vob is the
 * source's, and a late one the destination's. */
#include "vob/transition.h"

#include <string.h>

typedef struct composer {
    vr_transition *transition;
    const vr_vob_plan *plan;
    vr_end leading;
    float fraction; /* of all pairs, if there is no stagger */
    /* By the source's vob. The layers of a destination's vob are the source's that it is paired with. */
    uint32_t *paired, *next_fading;
    /* By the destination's vob. */
    uint32_t *first_fading, *twin;
} composer;

static const vr_vob *vob_of(const composer *c, vr_end side, uint32_t vob)
{
    return &c->plan->scenes[side]->map.items[vob];
}

static uint32_t slot_of(const composer *c, vr_end side, uint32_t vob)
{
    return c->plan->slots[side].items[vob_of(c, side, vob)->system];
}

static float fraction_of(const vr_vob_plan *plan, uint32_t slot)
{
    return vr_clamp(vr_vob_plan_fraction(plan, slot), 0, 1);
}

static void draw_pair(const composer *c, uint32_t early, uint32_t late)
{
    vr_end side = early == VR_NONE ? VR_DESTINATION : late == VR_NONE ? VR_SOURCE : c->leading;
    const vr_vob *vob = vob_of(c, side, side == VR_SOURCE ? early : late);
    uint32_t owner = c->plan->scenes[side]->owners.items[vob->system];
    uint32_t owner_slot = c->plan->slots[side].items[owner];
    uint32_t slot = c->plan->slots[side].items[vob->system];
    float share = late != VR_NONE;
    float strength = early != VR_NONE ? vob_of(c, VR_SOURCE, early)->strength : 1;
    if (c->transition->pairing.partners[side].items[owner] != VR_NONE) {
        float f = c->plan->clock.stagger == 0 ? c->fraction : fraction_of(c->plan, owner_slot);
        if (late == VR_NONE) {
            strength *= vr_min(1, 2 - 2 * f);
        } else {
            strength = vr_min(1, (early != VR_NONE ? strength : 0) + 2 * f);
            share = early != VR_NONE ? f : 1;
        }
    }
    float opacity = strength * vr_transition_opacity(c->transition, owner_slot);
    if (opacity > 0 && (!c->plan->has_non_finite || vr_vob_plan_is_placed(c->plan, slot)))
        c->transition->picture.items[c->transition->picture.count++] =
            (vr_drawn){{early, late}, side, slot, owner_slot, share, strength, opacity};
}

static bool lie_together(const composer *c, uint32_t early, uint32_t late)
{
    uint32_t early_slot = slot_of(c, VR_SOURCE, early);
    uint32_t late_slot = slot_of(c, VR_DESTINATION, late);
    if (early_slot == late_slot)
        return true;
    vr_spacemap early_map = vr_vob_plan_map(c->plan, early_slot);
    vr_spacemap late_map = vr_vob_plan_map(c->plan, late_slot);
    return vr_spacemap_equal(&early_map, &late_map);
}

static void pair_vobs(const composer *c, vr_likeness *are_alike, void *user)
{
    const vr_vob_scene *source = c->plan->scenes[VR_SOURCE];
    const vr_vob_scene *destination = c->plan->scenes[VR_DESTINATION];
    const uint32_t *first = destination->first_owned.items;
    for (uint32_t early = (uint32_t)source->map.count; early-- > 0;) {
        const vr_vob *vob = &source->map.items[early];
        uint32_t owner = c->transition->pairing.partners[VR_SOURCE].items[source->owners.items[vob->system]];
        if (owner == VR_NONE || vob->ordinal >= first[owner + 1] - first[owner])
            continue;
        uint32_t late = destination->owned.items[first[owner] + vob->ordinal];
        c->paired[early] = late;
        c->next_fading[early] = c->first_fading[late];
        c->first_fading[late] = early;
        if (c->twin[late] == VR_NONE && lie_together(c, early, late) && are_alike(early, late, user))
            c->twin[late] = early;
    }
}

/* Draws a layer, and over the last one the new vob, unless that is one of the layers. */
static void draw_fading(const composer *c, uint32_t early)
{
    uint32_t late = c->paired[early];
    draw_pair(c, early, c->twin[late] == early ? late : VR_NONE);
    if (c->next_fading[early] == VR_NONE && c->twin[late] == VR_NONE)
        draw_pair(c, VR_NONE, late);
}

/* An unpaired vob of the side that does not lead follows the paired one before it. These two draw a row of
 * them. Between two paired vobs the source's always come first, so that little changes when the lead does. */
static void draw_unpaired_early(const composer *c, size_t early)
{
    for (; early < c->plan->scenes[VR_SOURCE]->map.count && c->paired[early] == VR_NONE; early++)
        draw_pair(c, (uint32_t)early, VR_NONE);
}

static void draw_unpaired_late(const composer *c, size_t late)
{
    for (; late < c->plan->scenes[VR_DESTINATION]->map.count && c->first_fading[late] == VR_NONE; late++)
        draw_pair(c, VR_NONE, (uint32_t)late);
}

static void draw_in_source_order(const composer *c)
{
    size_t waiting = 0;
    for (uint32_t early = 0; early < c->plan->scenes[VR_SOURCE]->map.count; early++) {
        if (c->paired[early] == VR_NONE) {
            draw_pair(c, early, VR_NONE);
            continue;
        }
        draw_unpaired_late(c, waiting);
        draw_fading(c, early);
        waiting = c->next_fading[early] == VR_NONE ? (size_t)c->paired[early] + 1 : SIZE_MAX;
    }
    draw_unpaired_late(c, waiting);
}

static void draw_in_destination_order(const composer *c)
{
    draw_unpaired_early(c, 0);
    for (uint32_t late = 0; late < c->plan->scenes[VR_DESTINATION]->map.count; late++) {
        if (c->first_fading[late] == VR_NONE)
            draw_pair(c, VR_NONE, late);
        for (uint32_t early = c->first_fading[late]; early != VR_NONE; early = c->next_fading[early]) {
            draw_fading(c, early);
            draw_unpaired_early(c, (size_t)early + 1);
        }
    }
}

bool vr_transition_compose(vr_transition *transition, vr_likeness *are_alike, void *user)
{
    const vr_vob_plan *plan = &transition->plan;
    size_t early_count = plan->scenes[VR_SOURCE]->map.count;
    size_t late_count = plan->scenes[VR_DESTINATION]->map.count;
    transition->picture.count = 0;
    if (!vr_vob_scene_index(plan->scenes[VR_SOURCE]) || !vr_vob_scene_index(plan->scenes[VR_DESTINATION]) ||
        !VR_RESERVE(transition->picture, early_count + late_count) ||
        !VR_RESIZE(transition->scratch, 2 * (early_count + late_count) + 1))
        return false;
    uint32_t *room = memset(transition->scratch.items, 0xFF, transition->scratch.count * sizeof *room);
    composer c = {transition,
                  plan,
                  vr_transition_side(transition),
                  fraction_of(plan, 0),
                  room,
                  room + early_count,
                  room + 2 * early_count,
                  room + 2 * early_count + late_count};
    /* At an end, the other scene has no strength, so there is nothing to pair. */
    if (plan->clock.t != 0 && plan->clock.t != 1)
        pair_vobs(&c, are_alike, user);
    if (c.leading == VR_SOURCE)
        draw_in_source_order(&c);
    else
        draw_in_destination_order(&c);
    return true;
}
