#include "vob/velocity.h"

#include <string.h>

bool vr_drift_advance(vr_drift *drift, const vr_coorder *coorder, double now)
{
    if (drift->ticks.count == 0) {
        size_t quads = coorder->parameters.count;
        if (!VR_RESIZE(drift->latest, quads) || !VR_RESIZE(drift->steady, quads) ||
            !VR_RESERVE(drift->systems, coorder->systems.count) ||
            !VR_RESIZE(drift->ticks, coorder->systems.count))
            return false;
        memset(drift->ticks.items, 0, drift->ticks.count * sizeof *drift->ticks.items);
        drift->tick = 1;
        drift->time = -INFINITY;
    }
    if (now != drift->time) {
        drift->step = (float)fmin(now - drift->time, 1e30);
        drift->time = now;
        drift->tick++;
        drift->systems.count = 0;
    }
    return true;
}

/* The smaller, or 0 if they point apart. */
static float agree(float a, float b)
{
    return a * b > 0 ? fabsf(a) < fabsf(b) ? a : b : 0;
}

void vr_drift_note(vr_drift *drift, const vr_coorder *coorder, uint32_t system, const vr_quad *before)
{
    uint32_t last = drift->ticks.items[system];
    if (last == drift->tick)
        return;
    drift->ticks.items[system] = drift->tick;
    drift->systems.items[drift->systems.count++] = system;
    size_t start = coorder->systems.items[system].parameters;
    for (size_t i = 0; i < vr_coorder_quads(coorder, system); i++) {
        vr_quad rate = (coorder->parameters.items[start + i] - before[i]) / drift->step;
        vr_quad earlier = last + 1 == drift->tick ? drift->latest.items[start + i] : (vr_quad){0, 0, 0, 0};
        drift->latest.items[start + i] = rate;
        drift->steady.items[start + i] = (vr_quad){agree(rate[0], earlier[0]), agree(rate[1], earlier[1]),
                                                   agree(rate[2], earlier[2]), agree(rate[3], earlier[3])};
    }
}

void vr_drift_apply(const vr_drift *drift, vr_coorder *coorder, uint32_t system, float seconds)
{
    size_t start = coorder->systems.items[system].parameters;
    for (size_t i = 0; i < vr_coorder_quads(coorder, system); i++)
        coorder->parameters.items[start + i] += drift->steady.items[start + i] * seconds;
}

void vr_drift_forget(vr_drift *drift)
{
    drift->ticks.count = drift->systems.count = 0;
}

void vr_drift_free(vr_drift *drift)
{
    VR_FREE(drift->latest);
    VR_FREE(drift->steady);
    VR_FREE(drift->ticks);
    VR_FREE(drift->systems);
}
