/* What a transition draws: how strongly each vob shows, and in what order. */
#include "vob/composer.h"

#include <string.h>

static float fraction_of(const vr_vob_plan *plan, uint32_t slot)
{
    return vr_clamp(vr_vob_plan_fraction(plan, slot), 0, 1);
}

/* The destination's picture grows from a pivot, and pushes the source's aside. A twin is in both. */
static vr_interval weight_of(vr_interval early, bool is_early, bool is_late, float pivot, float f)
{
    if (!is_early)
        return (vr_interval){pivot * (1 - f), f};
    if (is_late)
        return (vr_interval){early.start * (1 - f), 1 - (1 - early.length) * (1 - f)};
    bool is_before = early.start + early.length / 2 < pivot;
    return (vr_interval){early.start * (1 - f) + (is_before ? 0 : f), early.length * (1 - f)};
}

static void draw_pair(const vr_composer *c, uint32_t early, uint32_t late)
{
    vr_transition *transition = c->transition;
    vr_end side = early == VR_NONE ? VR_DESTINATION : late == VR_NONE ? VR_SOURCE : c->leading;
    const vr_vob *vob = vr_composer_vob(c, side, side == VR_SOURCE ? early : late);
    uint32_t owner = c->plan->scenes[side]->owners.items[vob->system];
    uint32_t partner = early == VR_NONE ? late : c->paired[early];
    vr_drawn drawn = {
        .vobs = {early, late},
        .side = side,
        .slot = c->plan->slots[side].items[vob->system],
        .owner = c->plan->slots[side].items[owner],
        .share = late != VR_NONE,
        .ordinal = (partner == VR_NONE ? vob : vr_composer_vob(c, VR_DESTINATION, partner))->ordinal,
        .weight = early != VR_NONE ? vr_composer_vob(c, VR_SOURCE, early)->weight : VR_WHOLE_INTERVAL};
    if (transition->pairing.partners[side].items[owner] != VR_NONE) {
        float f = vr_vob_plan_is_in_step(c->plan) ? c->fraction : fraction_of(c->plan, drawn.owner);
        float pivot = transition->pivots.count > 0 ? transition->pivots.items[drawn.owner] : 0;
        drawn.weight = weight_of(drawn.weight, early != VR_NONE, late != VR_NONE, pivot, f);
        drawn.share *= early != VR_NONE ? f : 1;
    }
    vr_presence presence = vr_vob_plan_presence(c->plan, drawn.owner);
    float opacity = vr_transition_fade(transition, presence);
    drawn.progress = presence.way == VR_DRAWING_ON ? presence.amount : 1;
    drawn.fade = opacity == 1 ? drawn.weight
                              : vr_interval_within(vr_transition_interval(transition, drawn.owner, opacity),
                                                   drawn.weight);
    if ((drawn.fade.length > 0 || transition->lists_all) &&
        (!c->plan->has_non_finite || vr_vob_plan_is_placed(c->plan, drawn.slot)))
        transition->picture.items[transition->picture.count++] = drawn;
}

/* After an interruption a twin may be only partly there, and its system's pivot must lie in that part. */
static bool find_pivots(const vr_composer *c)
{
    vr_transition *transition = c->transition;
    if (!VR_RESIZE(transition->pivots, c->plan->steps.count))
        return false;
    float *pivots = memset(transition->pivots.items, 0, transition->pivots.count * sizeof *pivots);
    for (uint32_t late = 0; late < c->plan->scenes[VR_DESTINATION]->map.count; late++) {
        uint32_t slot = c->plan->slots[VR_DESTINATION].items[vr_composer_owner(c, VR_DESTINATION, late)];
        if (c->twin[late] != VR_NONE)
            pivots[slot] = vr_max(pivots[slot], vr_composer_vob(c, VR_SOURCE, c->twin[late])->weight.start);
    }
    return true;
}

/* Draws a layer, and over the last one the new vob, unless that is one of the layers. */
static void draw_layer(const vr_composer *c, uint32_t early)
{
    uint32_t late = c->paired[early];
    draw_pair(c, early, c->twin[late] == early ? late : VR_NONE);
    if (c->next_layer[early] == VR_NONE && c->twin[late] == VR_NONE)
        draw_pair(c, VR_NONE, late);
}

static bool is_unpaired(const vr_composer *c, vr_end side, size_t vob)
{
    return vob < c->plan->scenes[side]->map.count &&
           (side == VR_SOURCE ? c->paired : c->first_layer)[vob] == VR_NONE;
}

/* Whether the system that owns one vob lies around another. */
static bool owner_encloses(const vr_composer *c, vr_end side, size_t vob, size_t other)
{
    enum { DEEPEST = 32 };
    uint32_t owner = vr_composer_owner(c, side, (uint32_t)vob);
    uint32_t system = vr_composer_vob(c, side, (uint32_t)other)->system;
    for (int depth = 0; system != owner && system != 0 && depth < DEEPEST; depth++)
        system = c->plan->scenes[side]->coorder.systems.items[system].parent;
    return system == owner;
}

/* A row of unpaired vobs of the side that does not lead follows the paired one before it. But from one that
 * belongs with the paired one after it, as a plate does with its badge, they go before that. */
static size_t split_row(const vr_composer *c, vr_end side, size_t first)
{
    size_t end = first, split = first;
    while (is_unpaired(c, side, end))
        end++;
    if (first == 0 || end == c->plan->scenes[side]->map.count)
        return end;
    while (split < end && (!owner_encloses(c, side, split, end) || owner_encloses(c, side, split, first - 1)))
        split++;
    return split;
}

static void draw_row(const vr_composer *c, vr_end side, size_t first, size_t end)
{
    for (size_t vob = first; vob < end; vob++)
        draw_pair(c, side == VR_SOURCE ? (uint32_t)vob : VR_NONE,
                  side == VR_SOURCE ? VR_NONE : (uint32_t)vob);
}

static void draw_followers(const vr_composer *c, vr_end side, size_t first)
{
    if (is_unpaired(c, side, first))
        draw_row(c, side, first, split_row(c, side, first));
}

static void draw_forerunners(const vr_composer *c, vr_end side, size_t paired)
{
    size_t first = paired;
    while (first > 0 && is_unpaired(c, side, first - 1))
        first--;
    if (first < paired)
        draw_row(c, side, split_row(c, side, first), paired);
}

/* Between two paired vobs the source's come first, so that little changes when the lead does. */
static void draw_in_source_order(const vr_composer *c)
{
    size_t waiting = 0;
    for (uint32_t early = 0; early < c->plan->scenes[VR_SOURCE]->map.count; early++) {
        uint32_t late = c->paired[early];
        if (late == VR_NONE) {
            draw_pair(c, early, VR_NONE);
            continue;
        }
        draw_followers(c, VR_DESTINATION, waiting);
        if (c->first_layer[late] == early)
            draw_forerunners(c, VR_DESTINATION, late);
        draw_layer(c, early);
        waiting = c->next_layer[early] == VR_NONE ? (size_t)late + 1 : SIZE_MAX;
    }
    draw_followers(c, VR_DESTINATION, waiting);
}

static void draw_in_destination_order(const vr_composer *c)
{
    draw_followers(c, VR_SOURCE, 0);
    for (uint32_t late = 0; late < c->plan->scenes[VR_DESTINATION]->map.count; late++) {
        if (c->first_layer[late] == VR_NONE)
            draw_pair(c, VR_NONE, late);
        for (uint32_t early = c->first_layer[late]; early != VR_NONE; early = c->next_layer[early]) {
            draw_forerunners(c, VR_SOURCE, early);
            draw_layer(c, early);
            draw_followers(c, VR_SOURCE, (size_t)early + 1);
        }
    }
}

static bool may_be_one_to_one(const vr_transition *transition)
{
    const vr_vob_plan *plan = &transition->plan;
    const vr_vob_scene *source = plan->scenes[VR_SOURCE];
    return !transition->takes_plain_paths && plan->clock.t != 0 && plan->clock.t != 1 && !plan->has_timing &&
           !plan->has_non_finite && source->presences.count == 0 &&
           source->map.count == plan->scenes[VR_DESTINATION]->map.count;
}

/* As draw_pair, for whole twins. */
static void draw_one_to_one(const vr_composer *c)
{
    const vr_vob_plan *plan = c->plan;
    const vr_vob_scene *scene = plan->scenes[c->leading];
    const vr_vob *vobs = scene->map.items;
    const uint32_t *slots = plan->slots[c->leading].items, *owners = scene->owners.items;
    const uint32_t *others = c->leading == VR_SOURCE ? c->paired : c->twin;
    vr_drawn *picture = c->transition->picture.items;
    vr_end side = c->leading;
    bool is_in_step = vr_vob_plan_is_in_step(plan);
    float fraction = c->fraction;
    c->transition->picture.count = scene->map.count;
    for (uint32_t i = 0, count = (uint32_t)scene->map.count; i < count; i++) {
        uint32_t owner = slots[owners[vobs[i].system]];
        picture[i] =
            (vr_drawn){.vobs = {side == VR_SOURCE ? i : others[i], side == VR_SOURCE ? others[i] : i},
                       .side = side,
                       .slot = slots[vobs[i].system],
                       .owner = owner,
                       .share = is_in_step ? fraction : fraction_of(plan, owner),
                       .progress = 1,
                       .ordinal = vobs[i].ordinal,
                       .weight = VR_WHOLE_INTERVAL,
                       .fade = VR_WHOLE_INTERVAL};
    }
}

bool vr_transition_compose(vr_transition *transition, vr_vob_comparer *compare, void *user)
{
    const vr_vob_plan *plan = &transition->plan;
    size_t early_count = plan->scenes[VR_SOURCE]->map.count;
    size_t late_count = plan->scenes[VR_DESTINATION]->map.count;
    size_t links = 2 * (early_count + late_count);
    transition->picture.count = transition->pivots.count = 0;
    if (!vr_vob_scene_index(plan->scenes[VR_SOURCE]) || !vr_vob_scene_index(plan->scenes[VR_DESTINATION]) ||
        !VR_RESERVE(transition->picture, early_count + late_count) ||
        !VR_RESIZE(transition->scratch, links + vr_vob_scene_size(plan->scenes[VR_DESTINATION])))
        return false;
    uint32_t *room = transition->scratch.items;
    vr_composer c = {.transition = transition,
                     .plan = plan,
                     .leading = vr_transition_side(transition),
                     .fraction = fraction_of(plan, 0),
                     .paired = room,
                     .next_layer = room + early_count,
                     .first_layer = room + 2 * early_count,
                     .twin = room + 2 * early_count + late_count,
                     .cursors = room + links};
    memset(c.twin, 0xFF, late_count * sizeof *room);
    transition->is_one_to_one = may_be_one_to_one(transition) && vr_pair_one_to_one(&c, compare, user);
    if (transition->is_one_to_one) {
        draw_one_to_one(&c);
        return true;
    }
    memset(room, 0xFF, links * sizeof *room);
    /* At an end, the other scene has no weight, so there is nothing to pair. */
    if (plan->clock.t != 0 && plan->clock.t != 1) {
        vr_pair_vobs(&c, compare, user);
        if (plan->scenes[VR_SOURCE]->is_frozen && !find_pivots(&c))
            return false;
    }
    if (c.leading == VR_SOURCE)
        draw_in_source_order(&c);
    else
        draw_in_destination_order(&c);
    return true;
}
