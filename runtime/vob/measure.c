#include "vob/measure.h"

/* The t to either side: enough to rise above rounding, and too little to bend. */
#define REACH (1 / 256.f)

enum { BATCH = 64 };

typedef enum moment { BEFORE, AFTER, NOW } moment;

static const float offsets[] = {[BEFORE] = -REACH, [AFTER] = REACH, [NOW] = 0};

typedef struct gauge {
    vr_vob_plan *plan;
    vr_vob_scene *frozen;
    moment moment;
    float scale; /* from a difference between two moments to a rate */
} gauge;

static bool sample_map(const gauge *g, uint32_t slot, uint32_t system)
{
    vr_frozen_map *frozen = &g->frozen->maps.items[system];
    vr_spacemap map = vr_vob_plan_map(g->plan, slot);
    if (map.distortion && !vr_spacemap_keep(&map, &g->frozen->distortions))
        return false;
    if (g->moment == AFTER &&
        !vr_spacemap_rate(&frozen->map, &map, g->scale, &g->frozen->distortions, &frozen->rate))
        return false;
    frozen->map = map;
    return true;
}

static inline void sample_quad(const gauge *g, size_t at, vr_quad value)
{
    vr_quad *parameter = &g->frozen->coorder.parameters.items[at];
    if (g->moment == AFTER) {
        vr_quad rate = (value - *parameter) * g->scale;
        g->frozen->rates.items[at] = vr_all_finite(vr_quad_non_finite(rate)) ? rate : (vr_quad){0, 0, 0, 0};
    } else {
        *parameter = value;
    }
}

/* Blending leaves axes and quaternions a little off unit length. */
static inline vr_quad tidy(unsigned kind, size_t index, vr_quad value)
{
    if (kind == VR_SYSTEM_ROTATE)
        return vr_rotate_parameters(vr_quad_vec3(value), value[3]);
    if (kind == VR_SYSTEM_TRANSFORM && index % 2 == 1)
        return value / sqrtf(vr_quad_dot(value, value));
    return value;
}

static bool sample_batch(const gauge *g, const vr_step_run *run, uint32_t first, uint32_t count,
                         const uint32_t *frozen_of)
{
    bool is_map = run->kind >= VR_STEP_POINTWISE;
    size_t quads = is_map ? 0 : run->quads;
    vr_quad room[BATCH * VR_MOST_QUADS];
    const vr_quad *blended = quads ? vr_vob_plan_blend(g->plan, run, first, count, room) : room;
    for (uint32_t slot = first; slot < first + count; slot++, blended += quads) {
        uint32_t system = frozen_of[slot];
        if (system == VR_NONE)
            continue;
        size_t at = g->frozen->coorder.systems.items[system].parameters;
        for (size_t i = 0; i < quads; i++)
            sample_quad(g, at + i, tidy(run->kind, i, blended[i]));
        if (is_map || run->kind == VR_SYSTEM_BOX)
            sample_quad(g, at + quads, vr_vob_plan_size(g->plan, slot));
        if (is_map && !sample_map(g, slot, system))
            return false;
    }
    return true;
}

static bool sample_runs(const gauge *g, const uint32_t *frozen_of)
{
    for (size_t i = 0; i < g->plan->runs.count; i++) {
        const vr_step_run *run = &g->plan->runs.items[i];
        uint32_t end = run->first + run->count;
        if (run->kind >= VR_STEP_POINTWISE && !VR_RESIZE(g->frozen->maps, vr_vob_scene_size(g->frozen)))
            return false;
        for (uint32_t slot = run->first; slot < end; slot += BATCH)
            if (!sample_batch(g, run, slot, end - slot < BATCH ? end - slot : BATCH, frozen_of))
                return false;
    }
    return true;
}

static bool has_maps(const vr_vob_plan *plan)
{
    for (size_t i = 0; i < plan->runs.count; i++)
        if (plan->runs.items[i].kind >= VR_STEP_POINTWISE)
            return true;
    return false;
}

/* Whether each of its parameters is the same sum of its two ends and its rate, around now. */
static bool moves_straight(const vr_vob_plan *plan, const vr_step_run *run)
{
    return run->kind == VR_SYSTEM_TRANSLATE && run->blends && vr_vob_plan_is_in_step(plan) &&
           plan->clock.arc == 0 && plan->clock.t != 0 && plan->clock.t != 1;
}

/* For such a run, the difference between two moments is that of the weights. */
static void sample_straight_run(const gauge *g, const vr_step_run *run, const uint32_t *frozen_of)
{
    const vr_vob_plan *plan = g->plan;
    float fractions[NOW + 1], momenta[NOW + 1];
    for (moment each = BEFORE; each <= NOW; each++) {
        vr_vob_clock clock = plan->clock;
        clock.t += offsets[each];
        fractions[each] = clock.t == 0 || clock.t == 1 ? clock.t : vr_clock_fraction(&clock);
        momenta[each] = plan->has_rates ? vr_clock_momentum(&clock) : 0;
    }
    float speed = (fractions[AFTER] - fractions[BEFORE]) * g->scale,
          drift = (momenta[AFTER] - momenta[BEFORE]) * g->scale;
    const vr_quad *from = vr_vob_plan_parameters(plan, run, VR_SOURCE),
                  *to = vr_vob_plan_parameters(plan, run, VR_DESTINATION);
    const vr_quad *carried = plan->has_rates ? vr_vob_plan_rates(plan, run) : NULL, none = {0, 0, 0, 0};
    const vr_system *systems = g->frozen->coorder.systems.items;
    vr_quad *parameters = g->frozen->coorder.parameters.items, *rates = g->frozen->rates.items;
    frozen_of += run->first;
    for (size_t i = 0, count = run->count; i < count; i++) {
        if (frozen_of[i] == VR_NONE)
            continue;
        vr_quad way = to[i] - from[i], old = carried ? carried[i] : none, rate = speed * way + old * drift;
        uint32_t at = systems[frozen_of[i]].parameters;
        parameters[at] = from[i] + fractions[NOW] * way + old * momenta[NOW];
        rates[at] = vr_all_finite(vr_quad_non_finite(rate)) ? rate : none;
    }
}

/* The three moments for one batch after another, so that each is read from memory once. Parameters can be
 * blended without working anything out, so the plan's results stay as they are. */
static bool sample_in_one_pass(gauge g, const uint32_t *frozen_of)
{
    vr_vob_plan *plan = g.plan;
    float now = plan->clock.t;
    bool ok = vr_vob_plan_repack(plan);
    for (size_t i = 0; i < plan->runs.count; i++) {
        const vr_step_run *run = &plan->runs.items[i];
        if (moves_straight(plan, run)) {
            sample_straight_run(&g, run, frozen_of);
            continue;
        }
        for (uint32_t slot = run->first, end = run->first + run->count; slot < end; slot += BATCH) {
            for (g.moment = BEFORE; g.moment <= NOW; g.moment++) {
                plan->clock.t = now + offsets[g.moment];
                ok = ok && sample_batch(&g, run, slot, end - slot < BATCH ? end - slot : BATCH, frozen_of);
            }
        }
    }
    return ok;
}

bool vr_measure_frozen(vr_vob_plan *plan, const uint32_t *frozen_of, const vr_freezing *how,
                       vr_vob_scene *frozen)
{
    vr_vob_clock now = plan->clock;
    gauge g = {plan, frozen, BEFORE, now.t < 1 ? how->pace / (2 * REACH) : 0};
    bool ok = VR_RESIZE(frozen->rates, frozen->coorder.parameters.count + 1);
    if (!how->shift && !has_maps(plan))
        return ok && sample_in_one_pass(g, frozen_of);
    for (; g.moment <= NOW; g.moment++) {
        vr_vob_clock clock = now;
        clock.t += offsets[g.moment];
        if (how->shift)
            how->shift(how->user, offsets[g.moment]);
        ok = ok && vr_vob_plan_evaluate(plan, &clock) && sample_runs(&g, frozen_of);
    }
    return ok;
}

/* On the way to an empty scene everything leaves, and so goes on at the rate that it has. */
static bool coast(vr_vob_scene *frozen, vr_vob_scene *empty, vr_pairing *pairing)
{
    if (!VR_RESIZE(frozen->maps, vr_vob_scene_size(frozen)) || !vr_vob_scene_make_empty(empty) ||
        !vr_pairing_make(pairing, frozen, empty) || !vr_vob_plan_pair(&frozen->alone, pairing))
        return false;
    vr_vob_clock clocks[NOW + 1];
    for (moment each = BEFORE; each <= NOW; each++)
        clocks[each] = (vr_vob_clock){.t = offsets[each], .exit_at = 1, .easing.kind = VR_EASING_EASE};
    float span = vr_clock_momentum(&clocks[AFTER]) - vr_clock_momentum(&clocks[BEFORE]);
    for (gauge g = {&frozen->alone, frozen, BEFORE, 1 / span}; g.moment <= NOW; g.moment++) {
        if (!vr_vob_plan_evaluate(g.plan, &clocks[g.moment]))
            return false;
        for (uint32_t i = 0; i < vr_vob_scene_size(frozen); i++)
            if (frozen->coorder.systems.items[i].type != VR_SYSTEM_FROZEN &&
                !sample_map(&g, g.plan->slots[VR_SOURCE].items[i], i))
                return false;
    }
    return true;
}

bool vr_measure_other_maps(vr_vob_scene *frozen)
{
    vr_vob_scene empty = {.is_frozen = false};
    vr_pairing pairing = {0};
    bool ok = coast(frozen, &empty, &pairing);
    vr_pairing_free(&pairing);
    vr_vob_scene_dispose(&empty);
    return ok;
}
