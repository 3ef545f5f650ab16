/* Packs a plan's parameters from its scenes, and blends them at a fraction. */
#include "vob/plan/plan.h"

#include "vob/plan/overshoot.h"
#include "vob/scene.h"

#include <string.h>

/* Where a transform's quaternions are. */
enum { ROTATION = 1, SCALE_ORIENTATION = 3 };

/* sin(x) / x to float precision, for x within 2 of 0. */
static inline vr_quad sinc(vr_quad x)
{
    vr_quad s = x * x;
    return 1 +
           s * (-1 / 6.f + s * (1 / 120.f + s * (-1 / 5040.f + s * (1 / 362880.f + s * (-1 / 39916800.f)))));
}

/* Takes the shorter way round, and returns its angle. */
static float slerp_arc(vr_quad from, vr_quad *to)
{
    float cosine = vr_quad_dot(from, *to);
    if (cosine < 0)
        *to = -*to;
    return fabsf(cosine) < 1 ? acosf(fabsf(cosine)) : 0;
}

static inline void copy_quads(vr_quad *to, const vr_quad *from, unsigned count)
{
    if (count == 1)
        *to = *from;
    else
        memcpy(to, from, count * sizeof *to);
}

static void pack_pointwise(vr_vob_plan *plan, vr_step step, size_t at)
{
    const vr_vob_scene *source = plan->scenes[VR_SOURCE];
    vr_spacemap map = vr_vob_scene_map(source, step.systems[VR_SOURCE]);
    vr_affine_store(map.matrix, plan->from.items + at);
    if (step.systems[VR_DESTINATION] != VR_NONE)
        map = vr_vob_scene_map(plan->scenes[VR_DESTINATION], step.systems[VR_DESTINATION]);
    vr_affine_store(map.matrix, plan->to.items + at);
    if (plan->has_rates)
        vr_affine_store(source->maps.items[step.systems[VR_SOURCE]].rate.matrix, plan->rates.items + at);
}

static inline void pack_step(vr_vob_plan *plan, const vr_step_run *run, uint32_t slot)
{
    vr_step step = plan->steps.items[slot];
    size_t at = run->packed + (size_t)(slot - run->first) * run->quads;
    if (run->kind == VR_STEP_POINTWISE) {
        pack_pointwise(plan, step, at);
        return;
    }
    vr_end side = vr_vob_plan_side(plan, slot);
    vr_quad *to = plan->to.items + at;
    copy_quads(to, vr_coorder_parameters(&plan->scenes[side]->coorder, step.systems[side]), run->quads);
    if (!run->blends)
        return;

    const vr_vob_scene *source = plan->scenes[VR_SOURCE];
    uint32_t start = source->coorder.systems.items[step.systems[VR_SOURCE]].parameters;
    vr_quad *from = plan->from.items + at;
    copy_quads(from, source->coorder.parameters.items + start, run->quads);
    if (plan->has_rates)
        copy_quads(plan->rates.items + at, source->rates.items + start, run->quads);
    if (run->kind == VR_SYSTEM_ROTATE && vr_dot(vr_quad_vec3(*from), vr_quad_vec3(*to)) < 0)
        *to = -*to;
    if (run->kind == VR_SYSTEM_TRANSFORM) {
        vr_quad angles = {slerp_arc(from[ROTATION], &to[ROTATION]),
                          slerp_arc(from[SCALE_ORIENTATION], &to[SCALE_ORIENTATION]), 0, 0};
        vr_quad gains = 1 / sinc(angles);
        plan->arcs.items[run->arcs + slot - run->first] = (vr_quad){angles[0], angles[1], gains[0], gains[1]};
    }
}

/* Whether the steps go on from the first one's systems, one by one. */
static inline bool is_row(const vr_step *steps, uint32_t count)
{
    const vr_step one = {{1, 1}};
    uint64_t stride;
    uint64_t expected;
    memcpy(&stride, &one, sizeof stride);
    memcpy(&expected, steps, sizeof expected);
    /* After no system there comes none. */
    if (steps->systems[VR_DESTINATION] == VR_NONE)
        return false;
    for (uint32_t i = 0; i < count; i++, expected += stride)
        if (memcmp(steps + i, &expected, sizeof expected) != 0)
            return false;
    return true;
}

/* `quads` are the source's parameters or its rates. */
static void gather_sources(vr_quad *restrict packed, const vr_vob_plan *plan, const vr_step_run *run,
                           const vr_quad *quads)
{
    const vr_system *systems = plan->scenes[VR_SOURCE]->coorder.systems.items;
    const vr_step *steps = plan->steps.items + run->first;
    for (uint32_t i = 0, count = run->count; i < count; i++)
        packed[i] = quads[systems[steps[i].systems[VR_SOURCE]].parameters];
}

/* As pack_step, in loops so short that their scattered loads overlap. One row is not packed at all, since
 * neighbours in a scene have their parameters side by side. */
static void pack_translations(vr_vob_plan *plan, vr_step_run *run)
{
    const vr_vob_scene *source = plan->scenes[VR_SOURCE];
    const vr_step *steps = plan->steps.items + run->first;
    run->is_row = is_row(steps, run->count);
    if (run->is_row)
        return;
    vr_quad *from = plan->from.items + run->packed;
    gather_sources(from, plan, run, source->coorder.parameters.items);
    if (plan->has_rates)
        gather_sources(plan->rates.items + run->packed, plan, run, source->rates.items);
    const vr_coorder destination = plan->scenes[VR_DESTINATION]->coorder;
    vr_quad *to = plan->to.items + run->packed;
    for (uint32_t i = 0, count = run->count; i < count; i++) {
        uint32_t system = steps[i].systems[VR_DESTINATION];
        to[i] = system == VR_NONE ? from[i] : *vr_coorder_parameters(&destination, system);
    }
}

const vr_quad *vr_vob_plan_parameters(const vr_vob_plan *plan, const vr_step_run *run, vr_end side)
{
    if (run->is_row)
        return vr_coorder_parameters(&plan->scenes[side]->coorder,
                                     plan->steps.items[run->first].systems[side]);
    return (side == VR_SOURCE ? plan->from.items : plan->to.items) + run->packed;
}

const vr_quad *vr_vob_plan_rates(const vr_vob_plan *plan, const vr_step_run *run)
{
    const vr_vob_scene *source = plan->scenes[VR_SOURCE];
    uint32_t first = plan->steps.items[run->first].systems[VR_SOURCE];
    return run->is_row ? source->rates.items + source->coorder.systems.items[first].parameters
                       : plan->rates.items + run->packed;
}

void vr_vob_plan_pack_run(vr_vob_plan *plan, vr_step_run *run)
{
    if (run->blends && run->kind == VR_SYSTEM_TRANSLATE) {
        pack_translations(plan, run);
        return;
    }
    for (uint32_t slot = run->first; run->quads > 0 && slot < run->first + run->count; slot++)
        pack_step(plan, run, slot);
}

static void repack_side(vr_vob_plan *plan, vr_end side)
{
    const vr_coorder *coorder = &plan->scenes[side]->coorder;
    uint64_t behind = coorder->revision - plan->revisions[side];
    plan->revisions[side] = coorder->revision;
    if (behind > coorder->changed.count) {
        for (size_t i = 0; i < plan->runs.count; i++)
            vr_vob_plan_pack_run(plan, &plan->runs.items[i]);
        return;
    }
    for (size_t i = coorder->changed.count - (size_t)behind; i < coorder->changed.count; i++) {
        uint32_t slot = plan->slots[side].items[coorder->changed.items[i]];
        const vr_step_run *run = vr_vob_plan_run_of(plan, slot);
        if (run->quads > 0 && !run->is_row)
            pack_step(plan, run, slot);
    }
}

bool vr_vob_plan_repack(vr_vob_plan *plan)
{
    bool changed[2];
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        vr_vob_scene *scene = plan->scenes[side];
        changed[side] = scene && scene->coorder.revision != plan->revisions[side];
        if (changed[side] && plan->has_pointwise && !vr_vob_scene_evaluate(scene))
            return false;
    }
    if (!changed[VR_SOURCE] && !changed[VR_DESTINATION])
        return true;
    plan->is_evaluated = false;
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++)
        if (changed[side])
            repack_side(plan, side);
    /* A point-wise pair also moves with its ancestors. Such steps have no inputs, so they come first. */
    for (size_t i = 0; i < plan->runs.count && plan->runs.items[i].at_root; i++)
        if (plan->runs.items[i].kind == VR_STEP_POINTWISE)
            vr_vob_plan_pack_run(plan, &plan->runs.items[i]);
    return true;
}

static inline void blend_transforms(const vr_quad *from, const vr_quad *to, const vr_quad *arcs, size_t count,
                                    float f, vr_quad *out)
{
    vr_quad shares = {1 - f, f, 1 - f, f};
    for (size_t i = 0; i < count; i++, from += 5, to += 5, out += 5) {
        vr_quad arc = arcs[i];
        vr_quad weights = sinc(shares * (vr_quad){arc[0], arc[0], arc[1], arc[1]}) * shares *
                          (vr_quad){arc[2], arc[2], arc[3], arc[3]};
        out[0] = from[0] + f * (to[0] - from[0]);
        out[ROTATION] = from[ROTATION] * weights[0] + to[ROTATION] * weights[1];
        out[2] = from[2] + f * (to[2] - from[2]);
        out[SCALE_ORIENTATION] = from[SCALE_ORIENTATION] * weights[2] + to[SCALE_ORIENTATION] * weights[3];
        out[4] = from[4] + f * (to[4] - from[4]);
    }
}

__attribute__((always_inline)) static inline void
blend_steps(const vr_vob_plan *plan, const vr_step_run *run, size_t step, size_t count, float f, vr_quad *out)
{
    size_t quads = run->quads;
    const vr_quad *from = vr_vob_plan_parameters(plan, run, VR_SOURCE) + step * quads;
    const vr_quad *to = vr_vob_plan_parameters(plan, run, VR_DESTINATION) + step * quads;
    if (run->kind == VR_SYSTEM_TRANSFORM)
        blend_transforms(from, to, plan->arcs.items + run->arcs + step, count, f, out);
    else
        for (size_t i = 0; i < count * quads; i++)
            out[i] = from[i] + f * (to[i] - from[i]);

    bool is_matrix = run->kind == VR_SYSTEM_AFFINE || run->kind == VR_STEP_POINTWISE;
    bool travels = is_matrix || run->kind == VR_SYSTEM_TRANSLATE || run->kind == VR_SYSTEM_BOX ||
                   run->kind == VR_SYSTEM_TRANSFORM;
    float arc = vr_vob_plan_arc(plan, run->first + (uint32_t)step);
    if (arc != 0 && travels)
        for (size_t i = is_matrix ? 3 : 0; i < count * quads; i += quads)
            out[i] += vr_arc_offset(to[i] - from[i], arc, f);
}

static bool is_connection(const vr_vob_plan *plan, uint32_t slot)
{
    uint32_t system = plan->steps.items[slot].systems[VR_DESTINATION];
    return system != VR_NONE &&
           plan->scenes[VR_DESTINATION]->coorder.systems.items[system].type == VR_SYSTEM_CONNECTION;
}

/* A connection whose ends change places would shrink to nothing on the way. So its ends bow apart, the more
 * the nearer it comes to reversing, and it turns about its middle. */
static void swing_round(const vr_quad *from, const vr_quad *to, float f, vr_quad *blended)
{
    const float turning = -0.7f;
    vr_vec3 before = vr_quad_vec3(from[0]), after = vr_quad_vec3(to[0]);
    float cosine = vr_dot(vr_unit(before), vr_unit(after));
    if (!(cosine < turning))
        return;
    float share = vr_smooth_step(vr_min(1, (turning - cosine) / (1 + turning)));
    vr_vec3 way = vr_sub(before, after);
    vr_vec3 across = way.x == 0 && way.y == 0 ? (vr_vec3){0, 1, 0} : vr_unit((vr_vec3){-way.y, way.x, 0});
    float side = vr_cross(before, after).z < -1e-3f * vr_dot(way, way) ? -1 : 1;
    vr_quad bow = vr_quad_of(across) * (side * share * 2 * f * (1 - f) * vr_length(way));
    blended[0] += bow;
    blended[3] -= bow / 2;
}

const vr_quad *vr_vob_plan_blend(const vr_vob_plan *plan, const vr_step_run *run, uint32_t slot,
                                 uint32_t count, vr_quad *room)
{
    const vr_vob_clock *clock = &plan->clock;
    size_t step = slot - run->first;
    size_t at = step * run->quads;
    /* The ends are exact because they are not blended at all. */
    if (!run->blends || clock->t == 1)
        return vr_vob_plan_parameters(plan, run, VR_DESTINATION) + at;
    if (clock->t == 0)
        return vr_vob_plan_parameters(plan, run, VR_SOURCE) + at;

    if (vr_vob_plan_is_in_step(plan))
        blend_steps(plan, run, step, count, vr_clock_fraction(clock), room);
    else
        for (uint32_t i = 0; i < count; i++)
            blend_steps(plan, run, step + i, 1, vr_vob_plan_fraction(plan, slot + i), room + i * run->quads);

    float momentum = plan->has_rates ? vr_clock_momentum(clock) : 0;
    if (momentum != 0) {
        const vr_quad *rates = vr_vob_plan_rates(plan, run) + at;
        for (size_t i = 0, quads = (size_t)count * run->quads; i < quads; i++)
            room[i] += rates[i] * momentum;
    }
    bool may_overshoot = momentum != 0 || clock->easing.kind >= VR_EASING_SPRING || plan->has_timing;
    bool may_reverse = run->kind == VR_STEP_POINTWISE && plan->scenes[VR_DESTINATION]->has_connections;
    const vr_quad *from = vr_vob_plan_parameters(plan, run, VR_SOURCE) + at;
    const vr_quad *to = vr_vob_plan_parameters(plan, run, VR_DESTINATION) + at;
    for (uint32_t i = 0; (may_overshoot || may_reverse) && run->kind != VR_SYSTEM_TRANSLATE && i < count;
         i++) {
        size_t first = (size_t)i * run->quads;
        float f = vr_vob_plan_fraction(plan, slot + i);
        if (may_reverse && is_connection(plan, slot + i))
            swing_round(from + first, to + first, f, room + first);
        else if (f < 0 && momentum == 0)
            vr_stop_overshoot(run->kind, to + first, from + first, 1 - f, false, room + first);
        else if (f > 1 || momentum != 0)
            vr_stop_overshoot(run->kind, from + first, to + first, f, momentum != 0, room + first);
    }
    return room;
}

/* Where a system's size lies among its scene's parameters, or VR_NONE. */
static uint32_t size_index(const vr_vob_scene *scene, uint32_t index)
{
    const vr_system *system = &scene->coorder.systems.items[index];
    const vr_system_traits *traits = &vr_system_traits_of[system->type];
    return traits->has_size ? system->parameters + traits->quads : VR_NONE;
}

vr_quad vr_vob_plan_size_at(const vr_vob_plan *plan, vr_end side, uint32_t slot)
{
    uint32_t at = size_index(plan->scenes[side], plan->steps.items[slot].systems[side]);
    return at == VR_NONE ? VR_NO_SIZE : plan->scenes[side]->coorder.parameters.items[at];
}

vr_quad vr_vob_plan_size(const vr_vob_plan *plan, uint32_t slot)
{
    uint32_t source = plan->steps.items[slot].systems[VR_SOURCE];
    vr_quad to = vr_vob_plan_size_at(plan, vr_vob_plan_side(plan, slot), slot);
    if (source == VR_NONE || plan->clock.t == 1)
        return to;
    vr_quad from = vr_vob_plan_size_at(plan, VR_SOURCE, slot);
    if (plan->clock.t == 0)
        return from;
    vr_quad size = from + vr_vob_plan_fraction(plan, slot) * (to - from);
    uint32_t at = plan->has_rates ? size_index(plan->scenes[VR_SOURCE], source) : VR_NONE;
    if (at != VR_NONE)
        size += plan->scenes[VR_SOURCE]->rates.items[at] * vr_clock_momentum(&plan->clock);
    return vr_stop_at_zero(from, to, vr_vob_plan_fraction(plan, slot), size);
}
