/* Pairs the vobs of matched systems: first those that are the same, then those that can be blended, and then
 * those that stand in each other's place in the order. */
#include "vob/composer.h"

/* A twin is sought among this many, from where the last was found. One that is missed cross-fades with its
 * like, which looks the same. */
enum { MOST_TRIED = 32 };

/* The vobs of the destination's system that matches an early vob's owner. */
typedef struct candidates {
    const uint32_t *vobs;
    uint32_t count;
    uint32_t *cursor;
} candidates;

static candidates candidates_for(const vr_composer *c, uint32_t early)
{
    const vr_vob_scene *destination = c->plan->scenes[VR_DESTINATION];
    uint32_t owner = c->transition->pairing.partners[VR_SOURCE].items[vr_composer_owner(c, VR_SOURCE, early)];
    if (owner == VR_NONE)
        return (candidates){0};
    const uint32_t *first = destination->first_owned.items + owner;
    uint32_t count = first[1] - first[0];
    return (candidates){count > 0 ? destination->owned.items + first[0] : NULL, count, c->cursors + owner};
}

static void rewind_cursors(const vr_composer *c)
{
    memset(c->cursors, 0, vr_vob_scene_size(c->plan->scenes[VR_DESTINATION]) * sizeof *c->cursors);
}

static void pair_with(const vr_composer *c, uint32_t early, uint32_t late, candidates among)
{
    c->paired[early] = late;
    *among.cursor = vr_composer_vob(c, VR_DESTINATION, late)->ordinal + 1;
}

static bool lie_together(const vr_composer *c, uint32_t early, uint32_t late)
{
    uint32_t early_slot = c->plan->slots[VR_SOURCE].items[vr_composer_vob(c, VR_SOURCE, early)->system];
    uint32_t late_slot =
        c->plan->slots[VR_DESTINATION].items[vr_composer_vob(c, VR_DESTINATION, late)->system];
    if (early_slot == late_slot)
        return true;
    vr_spacemap early_map = vr_vob_plan_map(c->plan, early_slot);
    vr_spacemap late_map = vr_vob_plan_map(c->plan, late_slot);
    return vr_spacemap_equal(&early_map, &late_map);
}

/* Comparing is dear, so `next_layer` meanwhile keeps the first late vob that an early one can be blended
 * with. Returns whether some that have candidates are left over. */
static bool find_twins(const vr_composer *c, vr_likeness least, vr_vob_comparer *compare, void *user)
{
    bool some_are_left = false;
    rewind_cursors(c);
    for (uint32_t early = 0; early < c->plan->scenes[VR_SOURCE]->map.count; early++) {
        candidates among = candidates_for(c, early);
        uint32_t found = c->paired[early], known = c->next_layer[early];
        size_t tries = least == VR_SAME || known != VR_NONE ? vr_min_size(among.count, MOST_TRIED) : 0;
        for (uint32_t i = 0; found == VR_NONE && i < tries; i++) {
            uint32_t late = among.vobs[(*among.cursor + i) % among.count];
            if (c->twin[late] != VR_NONE || !lie_together(c, early, late))
                continue;
            vr_likeness likeness = late == known ? VR_BLENDABLE : compare(early, late, user);
            if (likeness >= least)
                found = late;
            else if (likeness == VR_BLENDABLE && c->next_layer[early] == VR_NONE)
                c->next_layer[early] = late;
        }
        some_are_left |= found == VR_NONE && among.count > 0;
        if (found != VR_NONE) {
            c->twin[found] = early;
            pair_with(c, early, found, among);
        }
    }
    return some_are_left;
}

static bool share_a_cross_fade(const vr_composer *c, uint32_t a, uint32_t b)
{
    return vr_composer_vob(c, VR_SOURCE, a)->ordinal == vr_composer_vob(c, VR_SOURCE, b)->ordinal &&
           vr_composer_owner(c, VR_SOURCE, a) == vr_composer_owner(c, VR_SOURCE, b);
}

/* The layers of a cross-fade that was interrupted stay together. */
static void pair_the_rest(const vr_composer *c)
{
    size_t count = c->plan->scenes[VR_SOURCE]->map.count;
    rewind_cursors(c);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        candidates among = candidates_for(c, first);
        uint32_t late = VR_NONE;
        for (; end < count && share_a_cross_fade(c, first, end); end++)
            late = late == VR_NONE ? c->paired[end] : late;
        if (late == VR_NONE && among.count > 0 && *among.cursor < among.count &&
            c->twin[among.vobs[*among.cursor]] == VR_NONE)
            late = among.vobs[*among.cursor];
        for (uint32_t early = first; late != VR_NONE && among.count > 0 && early < end; early++)
            pair_with(c, early, c->paired[early] == VR_NONE ? late : c->paired[early], among);
    }
}

void vr_pair_vobs(const vr_composer *c, vr_vob_comparer *compare, void *user)
{
    if (find_twins(c, VR_SAME, compare, user) && find_twins(c, VR_BLENDABLE, compare, user))
        pair_the_rest(c);
    for (uint32_t early = (uint32_t)c->plan->scenes[VR_SOURCE]->map.count; early-- > 0;) {
        uint32_t late = c->paired[early];
        c->next_layer[early] = late == VR_NONE ? VR_NONE : c->first_layer[late];
        if (late != VR_NONE)
            c->first_layer[late] = early;
    }
}

bool vr_pair_one_to_one(const vr_composer *c, vr_vob_comparer *compare, void *user)
{
    const vr_vob_scene *source = c->plan->scenes[VR_SOURCE], *destination = c->plan->scenes[VR_DESTINATION];
    const vr_vob *earlies = source->map.items, *lates = destination->map.items;
    const uint32_t *partners = c->transition->pairing.partners[VR_SOURCE].items,
                   *owners = source->owners.items;
    const uint32_t *first_owned = destination->first_owned.items, *owned = destination->owned.items;
    uint32_t *paired = c->paired, *twin = c->twin;
    for (uint32_t early = 0, count = (uint32_t)source->map.count; early < count; early++) {
        vr_vob vob = earlies[early];
        uint32_t owner = partners[owners[vob.system]];
        uint32_t among = owner == VR_NONE ? 0 : first_owned[owner + 1] - first_owned[owner];
        if (vob.ordinal >= among || vob.weight.length != 1 || vob.weight.start != 0)
            return false;
        uint32_t late = owned[first_owned[owner] + vob.ordinal];
        if (twin[late] != VR_NONE || partners[vob.system] != lates[late].system ||
            compare(early, late, user) < (among == 1 ? VR_BLENDABLE : VR_SAME))
            return false;
        paired[early] = late;
        twin[late] = early;
    }
    return true;
}
