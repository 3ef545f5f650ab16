/* Freezes a transition into a source scene. The destination's systems keep their numbers; after them comes
 * what is leaving, if it can still be seen or is needed by what can. */
#include "vob/transition.h"

#include <string.h>

#define FAINTEST (1 / 512.f)

enum { MOST_FADING = 6, WANTED = 0 };

typedef struct freezer {
    vr_transition *transition;
    vr_vob_plan *plan;
    vr_vob_scene *frozen;
    uint32_t *frozen_of; /* by slot */
    bool has_clips;
    bool keeps_all; /* both scenes hold the same things, all of them whole, so there is nothing to choose */
} freezer;

static inline uint32_t owner_of(const freezer *z, uint32_t slot)
{
    vr_end side = vr_vob_plan_side(z->plan, slot);
    uint32_t owner = z->plan->scenes[side]->owners.items[z->plan->steps.items[slot].systems[side]];
    return z->plan->slots[side].items[owner];
}

static const vr_identity *frozen_identity(const freezer *z, uint32_t slot)
{
    vr_end side = vr_vob_plan_side(z->plan, slot);
    return &z->plan->scenes[side]->matcher.identities.items[z->plan->steps.items[slot].systems[side]];
}

static uint32_t match_parent_of(const freezer *z, uint32_t slot)
{
    return z->plan->slots[vr_vob_plan_side(z->plan, slot)].items[frozen_identity(z, slot)->parent];
}

static size_t clips_of(const freezer *z, uint32_t slot, uint32_t boxes[VR_MOST_CLIPS])
{
    vr_end side = vr_vob_plan_side(z->plan, slot);
    if (z->plan->clock.t == 0 && z->plan->steps.items[slot].systems[VR_SOURCE] != VR_NONE)
        side = VR_SOURCE;
    return vr_transition_clips(z->transition, side, z->plan->steps.items[slot].systems[side], boxes);
}

static void want(const freezer *z, uint32_t slot)
{
    if (slot == VR_NONE || z->frozen_of[slot] == WANTED)
        return;
    z->frozen_of[slot] = WANTED;
    z->transition->scratch.items[z->transition->scratch.count++] = slot;
}

/* Each interruption can add a layer to a cross-fade, so the faintest have to go. */
static void choose_vobs(const freezer *z)
{
    vr_drawn *picture = z->transition->picture.items;
    size_t kept = 0;
    size_t first = 0;
    for (size_t i = 0; i < z->transition->picture.count; i++) {
        vr_drawn drawn = picture[i];
        if (z->frozen_of[drawn.owner] != WANTED ||
            (drawn.vobs[VR_DESTINATION] == VR_NONE && drawn.weight.length < FAINTEST))
            continue;
        if (kept > 0 && (drawn.owner != picture[first].owner || drawn.ordinal != picture[first].ordinal))
            first = kept;
        picture[kept++] = drawn;
        if (kept - first <= MOST_FADING)
            continue;
        size_t faintest = first;
        for (size_t fading = first; fading < kept; fading++)
            if (picture[fading].weight.length < picture[faintest].weight.length)
                faintest = fading;
        memmove(picture + faintest, picture + faintest + 1, (--kept - faintest) * sizeof *picture);
    }
    z->transition->picture.count = kept;
    for (size_t i = 0; i < kept; i++)
        want(z, picture[i].slot);
}

static bool is_seen(const freezer *z, uint32_t slot)
{
    if (frozen_identity(z, slot)->key_state == VR_KEYLESS ||
        vr_vob_plan_presence(z->plan, slot).amount < FAINTEST)
        return false;
    return !z->plan->has_non_finite || vr_vob_plan_is_placed(z->plan, slot);
}

static void choose(const freezer *z)
{
    vr_transition *transition = z->transition;
    memset(z->frozen_of, 0xFF, z->plan->steps.count * sizeof *z->frozen_of);
    z->frozen_of[0] = WANTED;
    for (uint32_t slot = 1; slot < z->plan->steps.count; slot++)
        if (is_seen(z, slot))
            want(z, slot);
    choose_vobs(z);

    while (transition->scratch.count > 0) {
        uint32_t slot = transition->scratch.items[--transition->scratch.count];
        uint32_t boxes[VR_MOST_CLIPS];
        for (size_t i = z->has_clips ? clips_of(z, slot, boxes) : 0; i-- > 0;)
            want(z, boxes[i]);
        want(z, match_parent_of(z, slot));
        if (vr_vob_plan_side(z->plan, slot) == VR_DESTINATION)
            continue;
        want(z, owner_of(z, slot));
        want(z, z->plan->parents.items[slot]);
        want(z, vr_vob_plan_determining(z->plan, slot));
    }
}

/* One that is not wanted stays, but will match nothing: if it is to come again, it enters anew. */
static bool copy_destination(const freezer *z, size_t leavers)
{
    const vr_vob_scene *destination = z->plan->scenes[VR_DESTINATION];
    vr_vob_scene *frozen = z->frozen;
    if (!vr_coorder_copy_systems(&frozen->coorder, &destination->coorder) ||
        !vr_matcher_copy(&frozen->matcher, &destination->matcher, leavers))
        return false;
    frozen->has_connections = destination->has_connections;
    const uint32_t *slots = z->plan->slots[VR_DESTINATION].items;
    for (uint32_t i = 0, count = vr_vob_scene_size(destination); i < count; i++) {
        uint32_t slot = slots[i];
        vr_identity *identity = &frozen->matcher.identities.items[i];
        if (!z->keeps_all && z->frozen_of[slot] != WANTED && identity->key_state != VR_KEYLESS)
            identity->key_state = VR_DUPLICATE_KEY;
        z->frozen_of[slot] = i;
    }
    for (size_t i = 0; i < z->plan->runs.count; i++) {
        const vr_step_run *run = &z->plan->runs.items[i];
        bool is_map = run->kind >= VR_STEP_POINTWISE;
        for (uint32_t slot = run->first;
             (is_map || run->kind == VR_SYSTEM_BOX) && slot < run->first + run->count; slot++) {
            if (vr_vob_plan_side(z->plan, slot) != VR_DESTINATION)
                continue;
            vr_system system = frozen->coorder.systems.items[z->frozen_of[slot]];
            if ((is_map || system.type != VR_SYSTEM_BOX) &&
                !vr_coorder_replace(&frozen->coorder, z->frozen_of[slot],
                                    is_map ? VR_SYSTEM_FROZEN : VR_SYSTEM_BOX, is_map ? 0 : system.parent))
                return false;
        }
    }
    return true;
}

static bool add_leavers(const freezer *z)
{
    const vr_vob_scene *source = z->plan->scenes[VR_SOURCE];
    vr_vob_scene *frozen = z->frozen;
    uint32_t first = vr_vob_scene_size(frozen);
    const uint32_t *slots = z->transition->scratch.items;
    for (size_t i = 0; i < z->transition->scratch.count; i++) {
        vr_system_type type =
            source->coorder.systems.items[z->plan->steps.items[slots[i]].systems[VR_SOURCE]].type;
        uint32_t determining = vr_vob_plan_determining(z->plan, slots[i]);
        z->frozen_of[slots[i]] = vr_vob_scene_size(frozen);
        if (!vr_vob_scene_add(frozen, type, z->frozen_of[z->plan->parents.items[slots[i]]]))
            return false;
        if (determining != VR_NONE)
            VR_LAST(frozen->coorder.systems).determining = z->frozen_of[determining];
    }
    for (uint32_t i = 0; i < z->transition->scratch.count; i++) {
        const char *key = vr_matcher_key(&source->matcher, z->plan->steps.items[slots[i]].systems[VR_SOURCE]);
        vr_key_state key_state = frozen_identity(z, slots[i])->key_state;
        if (*key &&
            !vr_matcher_set_key(&frozen->matcher, first + i, z->frozen_of[match_parent_of(z, slots[i])], key))
            return false;
        frozen->matcher.identities.items[first + i].parent = z->frozen_of[match_parent_of(z, slots[i])];
        frozen->matcher.identities.items[first + i].key_state = key_state;
        if (key_state == VR_KEYED)
            vr_matcher_claim(&frozen->matcher, first + i);
    }
    return true;
}

static bool add_systems(const freezer *z)
{
    vr_transition *transition = z->transition;
    for (uint32_t slot = 1; !z->keeps_all && slot < z->plan->steps.count; slot++)
        if (z->frozen_of[slot] == WANTED && vr_vob_plan_side(z->plan, slot) == VR_SOURCE)
            transition->scratch.items[transition->scratch.count++] = slot;
    return copy_destination(z, transition->scratch.count) && add_leavers(z);
}

static bool copy_clips(const freezer *z, uint32_t slot)
{
    vr_vob_scene *frozen = z->frozen;
    uint32_t boxes[VR_MOST_CLIPS];
    uint32_t clipper = VR_NONE;
    for (size_t i = clips_of(z, slot, boxes); i-- > 0;) {
        if (z->frozen_of[boxes[i]] == VR_NONE)
            continue;
        if (!VR_PUSH(frozen->clippers, (vr_clipper){z->frozen_of[boxes[i]], clipper}))
            return false;
        clipper = (uint32_t)frozen->clippers.count - 1;
    }
    frozen->clipper_of.items[z->frozen_of[slot]] = clipper;
    return true;
}

static bool copy_presences(const freezer *z)
{
    vr_vob_scene *frozen = z->frozen;
    size_t count = vr_vob_scene_size(frozen);
    if (!VR_RESIZE(frozen->presences, count) || !VR_RESIZE(frozen->owners, count) ||
        !VR_RESIZE(frozen->clipper_of, z->has_clips ? count : 0))
        return false;
    bool are_whole = true;
    for (uint32_t slot = 0; slot < z->plan->steps.count; slot++) {
        uint32_t system = z->frozen_of[slot];
        if (system == VR_NONE)
            continue;
        frozen->owners.items[system] = z->frozen_of[owner_of(z, slot)];
        frozen->presences.items[system] =
            vr_transition_interval(z->transition, slot, vr_vob_plan_presence(z->plan, slot).amount);
        are_whole &= frozen->presences.items[system].length == 1;
        if (z->has_clips && !copy_clips(z, slot))
            return false;
    }
    if (are_whole)
        frozen->presences.count = 0;
    if (frozen->clippers.count == 0)
        frozen->clipper_of.count = 0;
    return true;
}

static bool copy_appearances(const freezer *z)
{
    vr_vob_scene *frozen = z->frozen;
    const vr_vob_scene *destination = z->plan->scenes[VR_DESTINATION];
    size_t vobs = z->transition->picture.count;
    frozen->first_leaver = vr_vob_scene_size(destination);
    if (!VR_RESIZE(frozen->map, vobs) ||
        !(z->keeps_all ? VR_COPY(frozen->owners, destination->owners) : copy_presences(z)))
        return false;
    const vr_drawn *picture = z->transition->picture.items;
    vr_vob *map = frozen->map.items;
    for (size_t i = 0; i < vobs; i++)
        map[i] = (vr_vob){z->frozen_of[picture[i].slot], picture[i].ordinal, picture[i].weight};
    return true;
}

/* What is half there goes on in the way that it has, in or out. */
static vr_timing frozen_timing(const vr_vob_plan *plan, uint32_t slot)
{
    vr_presence presence = vr_vob_plan_presence(plan, slot);
    vr_timing timing = *vr_vob_plan_timing(plan, slot);
    timing.rides = presence.rides && presence.amount < 1;
    if (presence.amount < 1) {
        timing.enter = timing.exit = presence.way;
        timing.slide = presence.timing->slide;
    }
    return timing;
}

static bool copy_traits(const freezer *z)
{
    vr_vob_scene *frozen = z->frozen;
    const vr_vob_plan *plan = z->plan;
    size_t count = vr_vob_scene_size(frozen);
    bool has_opacities = vr_transition_has_opacities(z->transition);
    bool has_borders =
        plan->scenes[VR_SOURCE]->borders.count + plan->scenes[VR_DESTINATION]->borders.count > 0;
    if (!VR_RESIZE(frozen->timings, plan->has_timing ? count : 0) ||
        !VR_RESIZE(frozen->opacities, has_opacities ? count : 0) ||
        !VR_RESIZE(frozen->borders, has_borders ? count : 0))
        return false;
    for (uint32_t slot = 0; (plan->has_timing || has_opacities || has_borders) && slot < plan->steps.count;
         slot++) {
        uint32_t system = z->frozen_of[slot];
        if (system == VR_NONE)
            continue;
        if (plan->has_timing)
            frozen->timings.items[system] = frozen_timing(plan, slot);
        if (has_opacities)
            frozen->opacities.items[system] = vr_vob_plan_own_opacity(plan, slot);
        if (has_borders &&
            !vr_border_freeze(plan, slot, &frozen->distortions, &frozen->borders.items[system]))
            return false;
    }
    return true;
}

/* The destination's come first, so that the diff finds them in their order. */
static bool copy_loose_parts(const freezer *z, vr_end side)
{
    const vr_vob_scene *scene = z->plan->scenes[side];
    for (size_t i = 0; i < scene->loose_parts.count; i++) {
        vr_loose_part part = scene->loose_parts.items[i];
        uint32_t slot = z->plan->slots[side].items[part.system];
        part.system = z->frozen_of[slot];
        if (vr_vob_plan_side(z->plan, slot) == side && part.system != VR_NONE && is_seen(z, slot) &&
            !VR_PUSH(z->frozen->loose_parts, part))
            return false;
    }
    return true;
}

static bool has_any_clips(const vr_vob_plan *plan)
{
    return plan->scenes[VR_SOURCE]->clipper_of.count + plan->scenes[VR_DESTINATION]->clipper_of.count > 0;
}

static bool keeps_all(const vr_transition *transition)
{
    const vr_vob_plan *plan = &transition->plan;
    return transition->is_one_to_one && !has_any_clips(plan) &&
           plan->steps.count == vr_vob_scene_size(plan->scenes[VR_SOURCE]) &&
           plan->steps.count == vr_vob_scene_size(plan->scenes[VR_DESTINATION]);
}

bool vr_transition_freeze(vr_transition *transition, const vr_freezing *how, vr_vob_scene *frozen)
{
    vr_vob_plan *plan = &transition->plan;
    size_t slots = plan->steps.count;
    if (!vr_vob_scene_reset(frozen) || !VR_RESIZE(transition->frozen_of_slot, slots) ||
        !VR_RESERVE(transition->scratch, slots))
        return false;
    freezer z = {transition,           plan, frozen, transition->frozen_of_slot.items, has_any_clips(plan),
                 keeps_all(transition)};
    transition->scratch.count = 0;
    if (!z.keeps_all)
        choose(&z);
    frozen->is_frozen = true;
    return add_systems(&z) && copy_appearances(&z) && copy_traits(&z) &&
           copy_loose_parts(&z, VR_DESTINATION) && copy_loose_parts(&z, VR_SOURCE) &&
           vr_vob_scene_finish(frozen) && vr_measure_frozen(plan, z.frozen_of, how, frozen);
}

/* Whether its systems match only by their keys, and have nothing that changes but their parameters. */
static bool has_only_parameters(const vr_vob_scene *scene)
{
    return !scene->has_connections && scene->matcher.matches.count + scene->loose_parts.count +
                                              scene->opacities.count + scene->borders.count ==
                                          0;
}

bool vr_transition_can_refreeze(const vr_transition *transition)
{
    const vr_vob_plan *plan = &transition->plan;
    /* A box may be a translation in the source, with no room for a size. */
    for (size_t i = 0; i < plan->runs.count; i++)
        if (plan->runs.items[i].kind == VR_SYSTEM_BOX || plan->runs.items[i].kind >= VR_STEP_POINTWISE)
            return false;
    return plan->scenes[VR_SOURCE]->is_frozen && keeps_all(transition) &&
           vr_transition_side(transition) == VR_SOURCE && has_only_parameters(plan->scenes[VR_SOURCE]) &&
           has_only_parameters(plan->scenes[VR_DESTINATION]);
}

bool vr_transition_refreeze(vr_transition *transition, const vr_freezing *how, vr_vob_scene *spare)
{
    vr_vob_plan *plan = &transition->plan;
    vr_vob_scene *source = plan->scenes[VR_SOURCE];
    size_t quads = source->coorder.parameters.count;
    if (!VR_RESIZE(transition->frozen_of_slot, plan->steps.count) ||
        !VR_RESERVE(spare->coorder.parameters, quads + 1) || !VR_RESERVE(spare->rates, quads + 1))
        return false;
    for (size_t slot = 0; slot < plan->steps.count; slot++)
        transition->frozen_of_slot.items[slot] = plan->steps.items[slot].systems[VR_SOURCE];
    /* The plan reads the source's parameters while the new ones are written. */
    vr_vob_scene next = *source;
    next.coorder.parameters = spare->coorder.parameters;
    next.coorder.parameters.count = quads;
    next.rates = spare->rates;
    if (!vr_measure_frozen(plan, transition->frozen_of_slot.items, how, &next))
        return false;
    spare->coorder.parameters = source->coorder.parameters;
    spare->rates = source->rates;
    *source = next;
    source->first_leaver = vr_vob_scene_size(source);
    return vr_vob_scene_finish(source);
}
