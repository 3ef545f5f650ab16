/* What differs from system to system: its fraction, how far it has entered, and its opacity. */
#include "vob/plan/local.h"
#include "vob/scene.h"

/* What is left of a thing that has not begun to grow, so that its frame keeps an inverse. */
#define SMALLEST 1e-5f

static const vr_timing *timing_at(const vr_vob_plan *plan, vr_end side, uint32_t slot)
{
    static const vr_timing plain = {.enter = VR_FADING};
    const vr_vob_scene *scene = plan->scenes[side];
    return scene->timings.count > 0 ? &scene->timings.items[plan->steps.items[slot].systems[side]] : &plain;
}

const vr_timing *vr_vob_plan_timing(const vr_vob_plan *plan, uint32_t slot)
{
    return timing_at(plan, vr_vob_plan_side(plan, slot), slot);
}

static float time_within(const vr_timing *timing, float t)
{
    return t >= timing->end ? 1 : vr_clamp((t - timing->start) / (timing->end - timing->start), 0, 1);
}

float vr_vob_plan_own_fraction(const vr_vob_plan *plan, uint32_t slot)
{
    const vr_vob_clock *clock = &plan->clock;
    const vr_timing *timing = vr_vob_plan_timing(plan, slot);
    float t = timing->has_interval  ? time_within(timing, clock->t)
              : clock->stagger != 0 ? vr_clock_staggered(clock, plan->turns.items[slot])
                                    : clock->t;
    return vr_ease(timing->has_easing ? &timing->easing : &clock->easing, t);
}

/* How far it is on its way in, or out. */
static float passage_of(const vr_vob_plan *plan, uint32_t slot, const vr_timing *timing, bool enters)
{
    const vr_vob_clock *clock = &plan->clock;
    if (timing->has_interval)
        return vr_clamp(vr_vob_plan_own_fraction(plan, slot), 0, 1);
    float f = vr_clock_fraction(clock), start = vr_clamp(clock->enter_at, 0, 1);
    float share = f >= 1   ? 1
                  : enters ? vr_clamp((f - start) / (1 - start), 0, 1)
                           : 1 - vr_clamp(1 - f / vr_clamp(clock->exit_at, 0, 1), 0, 1);
    return timing->has_easing ? vr_clamp(vr_ease(&timing->easing, share), 0, 1) : share;
}

static float presence_before(const vr_vob_plan *plan, uint32_t slot)
{
    const vr_vob_scene *source = plan->scenes[VR_SOURCE];
    uint32_t from = plan->steps.items[slot].systems[VR_SOURCE];
    return from == VR_NONE ? 0 : vr_vob_scene_presence(source, from).length;
}

static float own_amount(const vr_vob_plan *plan, uint32_t slot, const vr_timing *timing)
{
    const vr_vob_clock *clock = &plan->clock;
    const vr_vob_scene *source = plan->scenes[VR_SOURCE];
    uint32_t from = plan->steps.items[slot].systems[VR_SOURCE];
    bool stays = plan->steps.items[slot].systems[VR_DESTINATION] != VR_NONE;
    float before = presence_before(plan, slot);
    if (clock->t == 0 || clock->t == 1)
        return clock->t == 0 ? before : (float)stays;
    if (stays && from != VR_NONE)
        return before == 1 ? 1 : vr_lerp(before, 1, vr_clamp(vr_vob_plan_fraction(plan, slot), 0, 1));
    if (stays)
        return passage_of(plan, slot, timing, true);
    float amount = before * (1 - passage_of(plan, slot, timing, false));
    /* However often it is interrupted, what leaves is gone within one duration, and so cannot pile up. */
    bool was_leaving = source->is_frozen && from >= source->first_leaver;
    return was_leaving ? vr_clamp(before - clock->t, 0, amount) : amount;
}

vr_presence vr_vob_plan_presence(const vr_vob_plan *plan, uint32_t slot)
{
    if (plan->has_timing)
        return plan->presences.items[slot];
    const vr_timing *timing = vr_vob_plan_timing(plan, slot);
    return (vr_presence){.amount = own_amount(plan, slot, timing), .timing = timing};
}

static const vr_system *system_at(const vr_vob_plan *plan, uint32_t slot)
{
    vr_end side = vr_vob_plan_side(plan, slot);
    return &plan->scenes[side]->coorder.systems.items[plan->steps.items[slot].systems[side]];
}

static vr_presence find_presence(const vr_vob_plan *plan, uint32_t slot)
{
    const uint32_t *systems = plan->steps.items[slot].systems;
    vr_end side = systems[VR_SOURCE] != VR_NONE ? VR_SOURCE : VR_DESTINATION;
    const vr_timing *timing = timing_at(plan, side, slot);
    bool is_matched = systems[vr_other_end(side)] != VR_NONE;
    bool has_own = vr_timing_has_own_entrance(timing);
    uint32_t parent = plan->parents.items[slot];
    vr_presence outer = plan->presences.items[parent];
    /* What an interruption found half there in a way of its own keeps that way. */
    bool is_halfway = side == VR_SOURCE && presence_before(plan, slot) < 1;
    if (!is_matched && outer.carries && (is_halfway ? timing->rides : !has_own || timing->is_part) &&
        system_at(plan, slot)->type != VR_SYSTEM_CONNECTION) {
        float outer_before = presence_before(plan, parent);
        outer.amount = side == VR_SOURCE && outer_before > 0
                           ? vr_min(1, outer.amount * presence_before(plan, slot) / outer_before)
                           : outer.amount;
        outer.rides = true;
        return outer;
    }
    if (plan->scenes[side]->matcher.identities.items[systems[side]].key_state == VR_KEYLESS)
        return (vr_presence){.amount = 1, .timing = timing};
    return (vr_presence){.amount = own_amount(plan, slot, timing),
                         .way = side == VR_SOURCE ? timing->exit : timing->enter,
                         .timing = timing,
                         .rides = timing->rides,
                         .carries = !is_matched && has_own};
}

void vr_vob_plan_enter(vr_vob_plan *plan, const vr_step_run *run, uint32_t slot)
{
    vr_presence presence = plan->presences.items[slot] = find_presence(plan, slot);
    /* A point-wise step starts from a map that has its growth in it already. */
    bool is_map = run->kind >= VR_STEP_POINTWISE;
    float whole = is_map ? presence_before(plan, slot) : 1;
    if (presence.rides || !(presence.amount < whole))
        return;
    vr_axes *basis = &plan->bases.items[plan->basis_of.items[slot]];
    float scale = vr_max(presence.amount / whole, SMALLEST);
    const vr_axes *outer = &plan->bases.items[plan->basis_of.items[vr_vob_plan_outer(plan, slot)]];
    if (presence.way == VR_GROWING)
        *basis = vr_axes_scaled(basis, (vr_quad){scale, scale, scale, 0});
    else if (presence.way == VR_SLIDING)
        plan->origins.items[slot] +=
            vr_axes_apply(outer, vr_quad_of(presence.timing->slide)) * (whole - presence.amount);
}

uint32_t vr_vob_plan_outer(const vr_vob_plan *plan, uint32_t slot)
{
    uint32_t parent = plan->parents.items[slot];
    return system_at(plan, slot)->type == VR_SYSTEM_CONNECTION ? plan->parents.items[parent] : parent;
}

/* With `is_whole`, times those of the systems around it. */
static float opacity_in(const vr_vob_scene *scene, uint32_t system, bool is_whole)
{
    float opacity = 1;
    for (; scene->opacities.count > 0 && system != 0;
         system = is_whole ? vr_vob_scene_outer(scene, system) : 0)
        opacity *= scene->opacities.items[system];
    return opacity;
}

float vr_vob_plan_own_opacity(const vr_vob_plan *plan, uint32_t slot)
{
    const uint32_t *systems = plan->steps.items[slot].systems;
    if (slot == 0)
        return 1;
    bool is_map = vr_vob_plan_run_of(plan, slot)->kind >= VR_STEP_POINTWISE;
    vr_end last = vr_vob_plan_side(plan, slot);
    float to = opacity_in(plan->scenes[last], systems[last], is_map);
    if (systems[VR_SOURCE] == VR_NONE || plan->clock.t == 1)
        return to;
    return vr_lerp(opacity_in(plan->scenes[VR_SOURCE], systems[VR_SOURCE], is_map), to,
                   vr_clamp(vr_vob_plan_fraction(plan, slot), 0, 1));
}

float vr_vob_plan_opacity(const vr_vob_plan *plan, uint32_t slot)
{
    float opacity = 1;
    for (; slot != 0; slot = vr_vob_plan_outer(plan, slot))
        opacity *= vr_vob_plan_own_opacity(plan, slot);
    return opacity;
}
