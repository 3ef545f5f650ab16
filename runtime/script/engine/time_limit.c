/* The quota of time, and the hooks that keep scripts reproducible.
 *
 * A call is measured in processor time, so that a busy machine stops no script. That clock is slow to read,
 * so it is only consulted once a millisecond. The calls of one tick, and calls that had to be stopped, run up
 * a debt that shortens the allowance of the next: many Scripts, endless or short, cost about as much as two.
 */
#include "script/engine/hooks.h"
#include "script/engine/state.h"

#include <time.h>

#define SAMPLE_INTERVAL 0.001
#define FORGIVEN_PER_SCENE_SECOND 0.1
enum { STACK_BYTES = 320 << 10 };

static double read_clock(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double quota(const vr_script_engine *engine)
{
    return (double)engine->graph->quotas.most[VR_QUOTA_SCRIPT_MS] / 1000;
}

static double debt(const vr_js_watch *watch)
{
    return watch->wasted + watch->spent_in_tick;
}

/* A quota of a few milliseconds is no reason to give up on the healthy scripts. */
static bool is_tick_spent(const vr_script_engine *engine)
{
    return engine->watch.spent_in_tick > fmax(1.5 * quota(engine), 1);
}

void vr_js_watch_begin(vr_script_engine *engine)
{
    vr_js_watch *watch = &engine->watch;
    double now = engine->graph->now;
    if (now != watch->tick_time) {
        watch->wasted = fmax(0, watch->wasted - FORGIVEN_PER_SCENE_SECOND * fabs(now - watch->tick_time));
        watch->spent_in_tick = 0;
        watch->tick_time = now;
        watch->sampled_at = watch->cpu_at = -1;
    }
    double left = 1.5 * quota(engine) - debt(watch);
    watch->allowance = fmin(quota(engine), fmax(watch->wasted > 0 ? left / 2 : left, SAMPLE_INTERVAL));
    watch->spent = 0;
    watch->is_long = false;
    watch->stack_base = (uintptr_t)__builtin_frame_address(0);
}

bool vr_js_watch_end(vr_script_engine *engine)
{
    vr_js_watch *watch = &engine->watch;
    if (engine->halt == VR_JS_RUNNING) {
        watch->spent_in_tick += watch->spent;
        return true;
    }
    watch->wasted += watch->spent + SAMPLE_INTERVAL;
    return debt(watch) < fmax(2 * quota(engine), 1) && !is_tick_spent(engine);
}

bool vr_js_must_halt(vr_script_engine *engine)
{
    vr_js_watch *watch = &engine->watch;
    if (engine->halt != VR_JS_RUNNING || !engine->running)
        return engine->halt != VR_JS_RUNNING;
    double now = read_clock(CLOCK_MONOTONIC);
    if (watch->sampled_at < 0)
        watch->sampled_at = now;
    if (now - watch->sampled_at < SAMPLE_INTERVAL)
        return false;

    double cpu = read_clock(CLOCK_THREAD_CPUTIME_ID);
    if (watch->is_long)
        watch->spent += cpu - watch->cpu_at;
    else if (watch->cpu_at >= 0)
        watch->spent_in_tick += fmin(cpu - watch->cpu_at, 2 * SAMPLE_INTERVAL);
    watch->is_long = true;
    watch->cpu_at = cpu;
    watch->sampled_at = now;
    if (watch->spent > watch->allowance || is_tick_spent(engine))
        engine->halt = VR_JS_TOO_SLOW;
    return engine->halt != VR_JS_RUNNING;
}

bool vr_js_must_not_call(vr_script_engine *engine)
{
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    uintptr_t base = engine->watch.stack_base;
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
