/* The fast path: works out a plan's runs, a cache-sized batch of steps at a time. */
#include "vob/plan/local.h"
#include "vob/plan/plan.h"
#include "vob/scene.h"

#include <string.h>

enum { BATCH = 64 };

/* These two are inlined with a constant type, so that each type has a loop of its own. They return the bits
 * of vr_quad_non_finite. */
__attribute__((always_inline)) static inline vr_quad_bits move_origins(vr_vob_plan *plan, vr_system_type type,
                                                                       uint32_t first, uint32_t count,
                                                                       const vr_quad *parameters)
{
    const uint32_t *parents = plan->parents.items;
    const uint32_t *basis_of = plan->basis_of.items;
    const vr_axes *bases = plan->bases.items;
    vr_quad *origins = plan->origins.items;
    vr_quad_bits non_finite = {0};
    for (size_t slot = first; slot < first + count; slot++, parameters++) {
        vr_quad by = vr_local_map(type, parameters).origin;
        vr_quad origin = vr_axes_apply(&bases[basis_of[slot]], by) + origins[parents[slot]];
        origins[slot] = origin;
        non_finite |= vr_quad_non_finite(origin);
    }
    return non_finite;
}

__attribute__((always_inline)) static inline vr_quad_bits
place_frames(vr_vob_plan *plan, const vr_step_run *run, vr_system_type type, uint32_t first, uint32_t count,
             const vr_quad *parameters)
{
    const uint32_t *parents = plan->parents.items;
    const uint32_t *basis_of = plan->basis_of.items;
    vr_axes *bases = plan->bases.items;
    vr_axes *own = bases + basis_of[first];
    vr_quad *origins = plan->origins.items;
    bool at_root = run->at_root;
    size_t quads = run->quads;
    vr_quad_bits non_finite = {0};
    for (size_t slot = first; slot < first + count; slot++, parameters += quads) {
        vr_affine map = vr_local_map(type, parameters);
        if (!at_root) {
            const vr_axes *outer = &bases[basis_of[parents[slot]]];
            map.basis = vr_axes_mul(outer, &map.basis);
            map.origin = vr_axes_apply(outer, map.origin) + origins[parents[slot]];
        }
        *own++ = map.basis;
        origins[slot] = map.origin;
        non_finite |= vr_axes_non_finite(&map.basis) | vr_quad_non_finite(map.origin);
    }
    return non_finite;
}

static bool is_plain_move(const vr_step_run *run)
{
    return run->at_root && run->kind == VR_SYSTEM_TRANSLATE;
}

/* Whether the run's parameters, blended number by number, are its results, but for its parents' origins. */
static bool is_direct(const vr_vob_plan *plan, const vr_step_run *run)
{
    const vr_vob_clock *clock = &plan->clock;
    bool is_move = run->kind == VR_SYSTEM_TRANSLATE || run->kind == VR_SYSTEM_BOX;
    bool is_map = is_move || ((run->kind == VR_SYSTEM_AFFINE || run->kind == VR_STEP_POINTWISE) &&
                              vr_clock_fraction(clock) <= 1 && vr_clock_fraction(clock) >= 0 &&
                              !plan->scenes[VR_DESTINATION]->has_connections);
    return (run->at_root ? is_map : is_move && plan->bases.count == 1) && run->blends &&
           (is_plain_move(run) || (clock->t != 0 && clock->t != 1 && !plan->has_rates)) &&
           vr_vob_plan_is_in_step(plan) && clock->arc == 0 && plan->distortions.count == 0;
}

/* One pass, which runs at the speed of memory. */
static vr_quad_bits blend_directly(vr_vob_plan *plan, const vr_step_run *run)
{
    const vr_quad *from = vr_vob_plan_parameters(plan, run, VR_SOURCE);
    const vr_quad *to = vr_vob_plan_parameters(plan, run, VR_DESTINATION);
    vr_quad *origins = plan->origins.items + run->first;
    vr_axes *bases = plan->bases.items + plan->basis_of.items[run->first];
    size_t count = run->count;
    float f = vr_clock_fraction(&plan->clock);
    vr_quad_bits non_finite = {0};
    if (!run->at_root) {
        const vr_quad *outer = plan->origins.items;
        const uint32_t *parents = plan->parents.items + run->first;
        for (size_t i = 0; i < count; i++)
            non_finite |=
                vr_quad_non_finite(origins[i] = from[i] + f * (to[i] - from[i]) + outer[parents[i]]);
        return non_finite;
    }
    if (plan->clock.t == 0 || plan->clock.t == 1) {
        const vr_quad *end = plan->clock.t == 0 ? from : to;
        for (size_t i = 0; i < count; i++)
            non_finite |= vr_quad_non_finite(origins[i] = end[i]);
        return non_finite;
    }
    float momentum = plan->has_rates ? vr_clock_momentum(&plan->clock) : 0;
    if (momentum != 0) {
        const vr_quad *rates = vr_vob_plan_rates(plan, run);
        for (size_t i = 0; i < count; i++)
            non_finite |=
                vr_quad_non_finite(origins[i] = from[i] + f * (to[i] - from[i]) + rates[i] * momentum);
        return non_finite;
    }
    if (run->quads == 1) {
        for (size_t i = 0; i < count; i++)
            non_finite |= vr_quad_non_finite(origins[i] = from[i] + f * (to[i] - from[i]));
        return non_finite;
    }
    for (size_t i = 0; i < count; i++, from += 4, to += 4) {
        vr_axes basis = {from[0] + f * (to[0] - from[0]), from[1] + f * (to[1] - from[1]),
                         from[2] + f * (to[2] - from[2])};
        vr_quad origin = from[3] + f * (to[3] - from[3]);
        bases[i] = basis;
        origins[i] = origin;
        non_finite |= vr_axes_non_finite(&basis) | vr_quad_non_finite(origin);
    }
    return non_finite;
}

static vr_quad_bits place_batch(vr_vob_plan *plan, const vr_step_run *run, uint32_t first, uint32_t count,
                                vr_distortion **distortion_room)
{
    if (plan->distortions.count)
        for (uint32_t slot = first; slot < first + count; slot++)
            plan->distortions.items[slot] = plan->distortions.items[plan->parents.items[slot]];

    for (uint32_t slot = first; plan->has_timing && vr_only_moves_origin(run->kind) && slot < first + count;
         slot++)
        plan->bases.items[plan->basis_of.items[slot]] =
            plan->bases.items[plan->basis_of.items[plan->parents.items[slot]]];

    vr_quad room[BATCH * VR_MOST_QUADS];
    const vr_quad *parameters = vr_vob_plan_blend(plan, run, first, count, room);
    switch (run->kind) {
    case VR_SYSTEM_IDENTITY:
        for (uint32_t slot = first; slot < first + count; slot++)
            plan->origins.items[slot] = plan->origins.items[plan->parents.items[slot]];
        return (vr_quad_bits){0};
    case VR_SYSTEM_TRANSLATE:
    case VR_SYSTEM_BOX:
        return move_origins(plan, VR_SYSTEM_TRANSLATE, first, count, parameters);
    case VR_SYSTEM_POLAR:
        return move_origins(plan, VR_SYSTEM_POLAR, first, count, parameters);
    case VR_SYSTEM_SCALE:
        return place_frames(plan, run, VR_SYSTEM_SCALE, first, count, parameters);
    case VR_SYSTEM_ROTATE:
        return place_frames(plan, run, VR_SYSTEM_ROTATE, first, count, parameters);
    case VR_SYSTEM_TRANSFORM:
        return place_frames(plan, run, VR_SYSTEM_TRANSFORM, first, count, parameters);
    case VR_SYSTEM_AFFINE:
    case VR_STEP_POINTWISE:
        return place_frames(plan, run, VR_SYSTEM_AFFINE, first, count, parameters);
    default:
        break;
    }
    vr_quad_bits non_finite = {0};
    for (uint32_t slot = first; slot < first + count; slot++, parameters += run->quads) {
        *distortion_room = vr_vob_plan_place_special(plan, run, slot, parameters, *distortion_room);
        vr_spacemap map = vr_vob_plan_map(plan, slot);
        non_finite |= vr_axes_non_finite(&map.matrix.basis) | vr_quad_non_finite(map.matrix.origin);
    }
    return non_finite;
}

/* Matched pairs take their turns in the destination's order. */
static bool deal_turns(vr_vob_plan *plan)
{
    if (!VR_RESIZE(plan->turns, plan->steps.count))
        return false;
    float *turns = memset(plan->turns.items, 0, plan->turns.count * sizeof *turns);
    size_t pairs = 0;
    for (size_t i = 1; i < plan->slots[VR_DESTINATION].count; i++) {
        uint32_t slot = plan->slots[VR_DESTINATION].items[i];
        if (vr_vob_plan_timing(plan, slot)->is_part)
            turns[slot] = turns[plan->slots[VR_DESTINATION]
                                    .items[plan->scenes[VR_DESTINATION]->coorder.systems.items[i].parent]];
        else if (plan->steps.items[slot].systems[VR_SOURCE] != VR_NONE)
            turns[slot] = (float)pairs++;
    }
    if (pairs > 1)
        for (size_t slot = 0; slot < plan->turns.count; slot++)
            turns[slot] /= (float)(pairs - 1);
    return true;
}

static bool moves_alike(const vr_vob_clock *a, const vr_vob_clock *b)
{
    return a->t == b->t && a->stagger == b->stagger && a->arc == b->arc &&
           vr_easings_equal(&a->easing, &b->easing) && a->enter_at == b->enter_at && a->exit_at == b->exit_at;
}

bool vr_vob_plan_evaluate(vr_vob_plan *plan, const vr_vob_clock *clock)
{
    if (!vr_vob_plan_repack(plan) || (clock->stagger != 0 && plan->turns.count == 0 && !deal_turns(plan)))
        return false;
    bool is_current = plan->is_evaluated && moves_alike(&plan->clock, clock);
    /* What only one scene has, straight under the root, stands still while the clock runs. */
    bool keeps_unmatched =
        plan->is_evaluated && !plan->has_non_finite && plan->distortions.count == 0 && !plan->has_timing;
    plan->clock = *clock;
    if (is_current)
        return true;

    if (plan->has_timing)
        plan->presences.items[0] = (vr_presence){.amount = 1, .timing = vr_vob_plan_timing(plan, 0)};
    vr_quad_bits non_finite = {0};
    vr_distortion *distortion_room = plan->distortion_room.items;
    for (size_t i = 0; i < plan->runs.count; i++) {
        const vr_step_run *run = &plan->runs.items[i];
        if (keeps_unmatched && run->at_root && !run->blends)
            continue;
        if (is_direct(plan, run)) {
            non_finite |= blend_directly(plan, run);
            continue;
        }
        uint32_t end = run->first + run->count;
        for (uint32_t slot = run->first; slot < end; slot += BATCH)
            non_finite |=
                place_batch(plan, run, slot, end - slot < BATCH ? end - slot : BATCH, &distortion_room);
        for (uint32_t slot = run->first; plan->has_timing && slot < end; slot++)
            vr_vob_plan_enter(plan, run, slot);
    }
    plan->has_non_finite = !vr_all_finite(non_finite);
    plan->is_evaluated = true;
    return true;
}
