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

/* After this many wrong guesses with no long row between them, the views count as shuffled, and a batch is
 * searched at once. */
enum { MOST_WRONG_GUESSES = 4, LONG_ROW = 8, BATCH = 512 };

/* The matchers are copied, to spare the loops a pointer. The two hot loops copy it again and are not inlined,
 * so that it stays in registers. */
typedef struct key_search {
    vr_matcher source, destination;
    uint32_t *of_source, *of_destination;
    uint32_t guess;         /* views mostly list things in one order */
    bool trusts_guess;      /* a wrong one costs a trip to memory */
    uint32_t wrong_guesses; /* since the last long row or batch */
} key_search;

/* Pairs two systems if both are free and have one key path. */
__attribute__((always_inline)) static inline bool try_pair(const key_search *s, size_t from, size_t to)
{
    const vr_identity *source = &s->source.identities.items[from];
    const vr_identity *destination = &s->destination.identities.items[to];
    if (source->key_state != VR_KEYED || destination->key_state != VR_KEYED ||
        source->parent != s->of_destination[destination->parent] || s->of_source[from] != VR_NONE ||
        s->of_destination[to] != UNDECIDED ||
        !vr_same_padded_key(s->source.text.items + source->key, s->destination.text.items + destination->key))
        return false;
    s->of_source[from] = (uint32_t)to;
    s->of_destination[to] = (uint32_t)from;
    return true;
}

/* Pairs the systems from `first` on for as long as the guess is right. Returns where that ends. */
__attribute__((noinline)) static uint32_t follow_guess(key_search *s, uint32_t first)
{
    size_t left = s->guess < s->source.identities.count ? s->source.identities.count - s->guess : 0;
    size_t end = vr_min_size(s->destination.identities.count, first + left);
    size_t from = s->guess;
    size_t to = first;
    const key_search copy = *s;
    while (to < end && try_pair(&copy, from, to))
        from++, to++;
    s->guess = (uint32_t)from;
    if (to - first >= LONG_ROW)
        s->wrong_guesses = 0;
    return (uint32_t)to;
}

static inline uint32_t hash_in_source(const key_search *s, size_t system)
{
    const vr_identity *identity = &s->destination.identities.items[system];
    return vr_child_hash(s->of_destination[identity->parent], identity->hash);
}

/* Pairs those of a batch whose hash leads straight to their partner, and leaves the rest undecided. A search
 * reads the table, an identity and its key, each at a place that the one before tells. So each is fetched for
 * the whole batch in turn. Returns where the batch ends. */
__attribute__((noinline)) static uint32_t follow_hashes(const key_search *search, uint32_t first)
{
    const key_search copy = *search;
    const key_search *s = &copy;
    const vr_matcher *source = &s->source;
    size_t count = vr_min_size(BATCH, s->destination.identities.count - first);
    uint32_t mask = vr_matcher_mask(source);
    uint32_t hashes[BATCH], likely[BATCH];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_in_source(s, first + i);
        __builtin_prefetch(vr_matcher_home(source, hashes[i]));
    }
    for (size_t i = 0; i < count; i++) {
        /* Most collisions end at the next slot, and that step needs no branch. */
        uint32_t start = hashes[i] + ((*vr_matcher_home(source, hashes[i]) ^ hashes[i]) > mask);
        likely[i] = source->table.items[vr_matcher_probe(source, hashes[i], start)] & mask;
        __builtin_prefetch(&source->identities.items[likely[i]]);
        __builtin_prefetch(&s->of_source[likely[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(vr_matcher_key(source, likely[vr_min_size(i + 2 * VR_FETCH_AHEAD, count - 1)]));
        try_pair(s, likely[i], first + i);
    }
    return first + (uint32_t)count;
}

/* Its match parent must be decided. */
__attribute__((always_inline)) static inline void decide(key_search *s, uint32_t system)
{
    vr_identity identity = s->destination.identities.items[system];
    uint32_t parent = s->of_destination[identity.parent];
    uint32_t found = VR_NONE;
    if (identity.key_state == VR_KEYED && parent != VR_NONE)
        found = vr_matcher_holder(&s->source, parent, identity.hash, s->destination.text.items + identity.key,
                                  VR_PADDED_KEY);
    s->trusts_guess = found == VR_NONE || found == s->guess;
    s->wrong_guesses += !s->trusts_guess;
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
                    true,
                    0};
    const vr_identity *identities = s.destination.identities.items;
    const uint32_t *partners = s.of_destination;
    size_t count = s.destination.identities.count;
    pairing->waiting.count = 0;
    for (uint32_t i = 1, batched = 0; i < count;) {
        if (s.wrong_guesses >= MOST_WRONG_GUESSES && i >= batched) {
            batched = follow_hashes(&s, i);
            s.wrong_guesses = 0;
        }
        for (; i < count && partners[i] != UNDECIDED; i++)
            s.guess = (partners[i] == VR_NONE ? s.guess : partners[i]) + 1;
        if (i < count && ((s.trusts_guess && i >= batched) || identities[i].parent == i - 1))
            i = follow_guess(&s, i);
        if (i == count || partners[i] != UNDECIDED)
            continue;
        if (i + VR_FETCH_AHEAD < count)
            __builtin_prefetch(vr_matcher_home(&s.source, hash_in_source(&s, i + VR_FETCH_AHEAD)));
        /* A match parent may stand later in the document. */
        for (uint32_t at = identities[i].parent; partners[at] == UNDECIDED; at = identities[at].parent)
            if (!VR_PUSH(pairing->waiting, at))
                return false;
        while (pairing->waiting.count > 0)
            decide(&s, pairing->waiting.items[--pairing->waiting.count]);
        decide(&s, i++);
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
