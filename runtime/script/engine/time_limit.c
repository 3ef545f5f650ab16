/* The quota of time, and the hooks that keep scripts reproducible.
 *
 * A call is measured in processor time, so that a busy machine stops no script. That clock is slow to read,
 * so it is only consulted once a millisecond. The calls of one tick, and calls that had to be stopped, run up
 * a debt that shortens the allowance of the next: many Scripts, endless or short, cost about as much as two.
 */
#include "base/clock.h"
#include "script/engine/hooks.h"
#include "script/engine/state.h"

#include <time.h>

#define SAMPLE_INTERVAL 0.001
#define FORGIVEN_PER_SCENE_SECOND 0.1
enum { STACK_BYTES = 320 << 10 };

static double time_quota(const vr_script_engine *engine)
{
    return (double)engine->graph->quotas.most[VR_QUOTA_SCRIPT_MS] / 1000;
}

static double debt(const vr_js_time_limit *limit)
{
    return limit->wasted + limit->spent_in_tick;
}

/* A quota of a few milliseconds is no reason to give up on the healthy scripts. */
static bool is_tick_spent(const vr_script_engine *engine)
{
    return engine->limit.spent_in_tick > fmax(1.5 * time_quota(engine), 1);
}

void vr_js_time_limit_begin(vr_script_engine *engine)
{
    vr_js_time_limit *limit = &engine->limit;
    double now = engine->graph->now;
    if (now != limit->tick_time) {
        limit->wasted = fmax(0, limit->wasted - FORGIVEN_PER_SCENE_SECOND * fabs(now - limit->tick_time));
        limit->spent_in_tick = 0;
        limit->tick_time = now;
        limit->sampled_at = limit->cpu_at = -1;
    }
    double left = 1.5 * time_quota(engine) - debt(limit);
    limit->allowance = fmin(time_quota(engine), fmax(limit->wasted > 0 ? left / 2 : left, SAMPLE_INTERVAL));
    limit->spent = 0;
    limit->is_long = false;
    limit->stack_base = (uintptr_t)__builtin_frame_address(0);
}

bool vr_js_time_limit_end(vr_script_engine *engine)
{
    vr_js_time_limit *limit = &engine->limit;
    if (engine->halt == VR_JS_RUNNING) {
        limit->spent_in_tick += limit->spent;
        return true;
    }
    limit->wasted += limit->spent + SAMPLE_INTERVAL;
    return debt(limit) < fmax(2 * time_quota(engine), 1) && !is_tick_spent(engine);
}

bool vr_js_must_halt(vr_script_engine *engine)
{
    vr_js_time_limit *limit = &engine->limit;
    if (engine->halt != VR_JS_RUNNING || !engine->running)
        return engine->halt != VR_JS_RUNNING;
    double now = vr_clock_seconds(CLOCK_MONOTONIC);
    if (limit->sampled_at < 0)
        limit->sampled_at = now;
    if (now - limit->sampled_at < SAMPLE_INTERVAL)
        return false;

    double cpu = vr_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    if (limit->is_long)
        limit->spent += cpu - limit->cpu_at;
    else if (limit->cpu_at >= 0)
        limit->spent_in_tick += fmin(cpu - limit->cpu_at, 2 * SAMPLE_INTERVAL);
    limit->is_long = true;
    limit->cpu_at = cpu;
    limit->sampled_at = now;
    if (limit->spent > limit->allowance || is_tick_spent(engine))
        engine->halt = VR_JS_TOO_SLOW;
    return engine->halt != VR_JS_RUNNING;
}

bool vr_js_must_not_call(vr_script_engine *engine)
{
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    uintptr_t base = engine->limit.stack_base;
    return engine->running &&
           ((here < base ? base - here : here - base) > STACK_BYTES || vr_js_must_halt(engine));
}

/* SplitMix64, with a sequence for each script. */
double vr_js_random(vr_script_engine *engine)
{
    uint64_t bits = engine->running->random += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return (double)((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
}

double vr_js_milliseconds(const vr_script_engine *engine)
{
    return engine->graph->now * 1000;
}
