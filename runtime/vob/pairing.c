#include "vob/pairing.h"

#include "base/map.h"
#include "vob/scene.h"

#include <string.h>

#define UNDECIDED 0xFEFEFEFEU /* no index, and four equal bytes */

bool vr_pairing_force(vr_pairing *pairing, vr_vob_scene *source, vr_vob_scene *destination)
{
    pairing->scenes[VR_SOURCE] = source;
    pairing->scenes[VR_DESTINATION] = destination;
    pairing->overruled.count = 0;
    if (!VR_RESIZE(pairing->partners[VR_SOURCE], vr_vob_scene_size(source)) ||
        !VR_RESIZE(pairing->partners[VR_DESTINATION], vr_vob_scene_size(destination)))
        return false;
    uint32_t *of_source = pairing->partners[VR_SOURCE].items;
    uint32_t *of_destination = pairing->partners[VR_DESTINATION].items;
    memset(of_source, 0xFF, vr_vob_scene_size(source) * sizeof *of_source);
    memset(of_destination, UNDECIDED & 0xFF, vr_vob_scene_size(destination) * sizeof *of_destination);
    vr_pairing_join(pairing, 0, 0);

    const vr_matcher *matcher = &destination->matcher;
    for (uint32_t i = 0; i < matcher->matches.count; i++) {
        uint32_t from = vr_matcher_find_stored(&source->matcher, matcher, matcher->matches.items[i].from);
        uint32_t to = vr_matcher_find_stored(matcher, matcher, matcher->matches.items[i].to);
        if (from == VR_NONE || to == VR_NONE || from == 0 || to == 0)
            continue;
        if (of_source[from] == VR_NONE && of_destination[to] == UNDECIDED)
            vr_pairing_join(pairing, from, to);
        else if (!VR_PUSH(pairing->overruled, i))
            return false;
    }
    return true;
}

/* The matchers are copied, to spare the loop a pointer. */
typedef struct key_search {
    vr_matcher source, destination;
    uint32_t *of_source, *of_destination;
    uint32_t guess;    /* views mostly list things in one order */
    bool trusts_guess; /* a wrong one costs a trip to memory */
} key_search;

/* Pairs the systems from `first` on for as long as the guess is right. Returns where that ends. */
static uint32_t follow_guess(key_search *s, uint32_t first)
{
    size_t left = s->guess < s->source.identities.count ? s->source.identities.count - s->guess : 0;
    size_t end = vr_min_size(s->destination.identities.count, first + left);
    const vr_identity *sources = s->source.identities.items;
    const vr_identity *destinations = s->destination.identities.items;
    const char *source_text = s->source.text.items;
    const char *destination_text = s->destination.text.items;
    uint32_t *of_source = s->of_source;
    uint32_t *of_destination = s->of_destination;
    size_t from = s->guess;
    size_t to = first;
    for (; to < end; from++, to++) {
        const vr_identity *source = &sources[from];
        const vr_identity *destination = &destinations[to];
        if (source->key_state != VR_KEYED || destination->key_state != VR_KEYED ||
            source->parent != of_destination[destination->parent] || of_source[from] != VR_NONE ||
            of_destination[to] != UNDECIDED ||
            !vr_same_padded_key(source_text + source->key, destination_text + destination->key))
            break;
        of_source[from] = (uint32_t)to;
        of_destination[to] = (uint32_t)from;
    }
    s->guess = (uint32_t)from;
    return (uint32_t)to;
}

static inline size_t table_slot_of(const key_search *s, size_t system)
{
    const vr_identity *identity = &s->destination.identities.items[system];
    return vr_matcher_home(&s->source, s->of_destination[identity->parent], identity->hash);
}

/* A search reads the table, an identity and its key, each at a place that the one before tells. So the three
 * are fetched in turn for the systems to come. */
__attribute__((always_inline)) static inline void fetch_ahead(const key_search *s, size_t system)
{
    const size_t ahead = VR_FETCH_AHEAD;
    if (system + 3 * ahead >= s->destination.identities.count)
        return;
    const vr_identity *sources = s->source.identities.items;
    __builtin_prefetch(&s->source.table.items[table_slot_of(s, system + 3 * ahead)]);
    size_t home = table_slot_of(s, system + 2 * ahead);
    __builtin_prefetch(&sources[s->source.table.items[home]]);
    __builtin_prefetch(&sources[s->source.table.items[(home + 1) & (s->source.table.count - 1)]]);
    uint32_t holder = s->source.table.items[table_slot_of(s, system + ahead)];
    __builtin_prefetch(s->source.text.items + sources[holder].key);
    __builtin_prefetch(&s->of_source[holder]);
}

/* As vr_matcher_child, for a key that is hashed and padded. */
static inline uint32_t holder_of(const vr_matcher *matcher, uint32_t parent, uint32_t hash, const char *key)
{
    uint32_t child = *vr_matcher_slot(matcher, parent, hash, key, VR_PADDED_KEY);
    return child != 0 && matcher->identities.items[child].key_state == VR_KEYED ? child : VR_NONE;
}

/* Its match parent must be decided. */
__attribute__((always_inline)) static inline void decide(key_search *s, uint32_t system)
{
    vr_identity identity = s->destination.identities.items[system];
    uint32_t parent = s->of_destination[identity.parent];
    uint32_t found = VR_NONE;
    if (identity.key_state == VR_KEYED && parent != VR_NONE)
        found = holder_of(&s->source, parent, identity.hash, s->destination.text.items + identity.key);
    s->trusts_guess = found == VR_NONE || found == s->guess;
    s->guess = (found == VR_NONE ? s->guess : found) + 1;
    if (found != VR_NONE && s->of_source[found] == VR_NONE)
        s->of_source[found] = system;
    else
        found = VR_NONE;
    s->of_destination[system] = found;
}

static bool match_by_keys(vr_pairing *pairing)
{
    key_search s = {pairing->scenes[VR_SOURCE]->matcher,
                    pairing->scenes[VR_DESTINATION]->matcher,
                    pairing->partners[VR_SOURCE].items,
                    pairing->partners[VR_DESTINATION].items,
                    1,
                    true};
    const vr_identity *identities = s.destination.identities.items;
    const uint32_t *partners = s.of_destination;
    size_t count = s.destination.identities.count;
    pairing->waiting.count = 0;
    for (uint32_t i = 1; i < count; i++) {
        if (s.trusts_guess || identities[i].parent == i - 1)
            i = follow_guess(&s, i);
        if (i == count || partners[i] != UNDECIDED)
            continue;
        fetch_ahead(&s, i);
        /* A match parent may stand later in the document. */
        for (uint32_t at = identities[i].parent; partners[at] == UNDECIDED; at = identities[at].parent)
            if (!VR_PUSH(pairing->waiting, at))
                return false;
        while (pairing->waiting.count > 0)
            decide(&s, pairing->waiting.items[--pairing->waiting.count]);
        decide(&s, i);
    }
    return true;
}

static uint64_t ends_key(uint32_t from, uint32_t to)
{
    return ((uint64_t)from << 32 | to) + 1;
}

static bool goes_by_ends(const vr_vob_scene *scene, uint32_t system)
{
    return scene->matcher.identities.items[system].key_state == VR_BY_ENDS &&
           scene->coorder.systems.items[system].determining != VR_NONE;
}

/* Several connections between the same ends are paired in order. */
static bool match_by_ends(vr_pairing *pairing, vr_map *first_by_ends)
{
    const vr_vob_scene *source = pairing->scenes[VR_SOURCE];
    const vr_vob_scene *destination = pairing->scenes[VR_DESTINATION];
    if (!VR_RESIZE(pairing->waiting, vr_vob_scene_size(source)))
        return false;
    uint32_t *next = pairing->waiting.items;
    for (uint32_t i = vr_vob_scene_size(source) - 1; i > 0; i--) {
        if (!goes_by_ends(source, i))
            continue;
        const vr_system *system = &source->coorder.systems.items[i];
        vr_map_slot *slot = vr_map_add(first_by_ends, ends_key(system->parent, system->determining));
        if (!slot)
            return false;
        next[i] = (uint32_t)slot->number;
        slot->number = i;
    }
    const uint32_t *partners = pairing->partners[VR_DESTINATION].items;
    for (uint32_t i = 1; i < vr_vob_scene_size(destination); i++) {
        const vr_system *system = &destination->coorder.systems.items[i];
        if (!goes_by_ends(destination, i) || partners[system->parent] == VR_NONE)
            continue;
        vr_map_slot *slot =
            vr_map_find(first_by_ends, ends_key(partners[system->parent], partners[system->determining]));
        if (slot && slot->number != 0) {
            vr_pairing_join(pairing, (uint32_t)slot->number, i);
            slot->number = next[slot->number];
        }
    }
    return true;
}

/* The middles of two connections that match do too, so that what rides there stays on the curve. */
static void match_middles(const vr_pairing *pairing)
{
    uint32_t *middle_of = memset(pairing->waiting.items, 0xFF,
                                 vr_vob_scene_size(pairing->scenes[VR_SOURCE]) * sizeof *middle_of);
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        for (uint32_t i = 1; i < vr_vob_scene_size(pairing->scenes[side]); i++) {
            const vr_system *system = &pairing->scenes[side]->coorder.systems.items[i];
            uint32_t partner = pairing->partners[side].items[system->parent];
            if (system->type != VR_SYSTEM_MIDDLE || partner == VR_NONE)
                continue;
            if (side == VR_SOURCE)
                middle_of[system->parent] = i;
            else if (middle_of[partner] != VR_NONE)
                vr_pairing_join(pairing, middle_of[partner], i);
        }
    }
}

bool vr_pairing_make(vr_pairing *pairing, vr_vob_scene *source, vr_vob_scene *destination)
{
    if (!vr_pairing_force(pairing, source, destination))
        return false;
    for (size_t i = 0; i < destination->loose_parts.count; i++) {
        const vr_loose_part *part = &destination->loose_parts.items[i];
        uint32_t *partner = &pairing->partners[VR_DESTINATION].items[part->system];
        *partner = *partner == UNDECIDED && !part->tries_key_first ? VR_NONE : *partner;
    }
    if (!match_by_keys(pairing) || (source->loose_parts.count > 0 && destination->loose_parts.count > 0 &&
                                    !vr_pair_loose_parts(pairing)))
        return false;
    if (!source->has_connections || !destination->has_connections)
        return true;
    vr_map first_by_ends = {0};
    bool ok = match_by_ends(pairing, &first_by_ends);
    vr_map_free(&first_by_ends);
    if (ok)
        match_middles(pairing);
    return ok;
}

void vr_pairing_free(vr_pairing *pairing)
{
    VR_FREE(pairing->partners[VR_SOURCE]);
    VR_FREE(pairing->partners[VR_DESTINATION]);
    VR_FREE(pairing->overruled);
    VR_FREE(pairing->waiting);
}
