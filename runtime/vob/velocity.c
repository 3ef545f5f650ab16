#include "vob/velocity.h"

#include <string.h>

bool vr_velocity_advance(vr_velocity *velocity, const vr_coorder *coorder, double now)
{
    if (velocity->ticks.count == 0) {
        size_t quads = coorder->parameters.count;
        if (!VR_RESIZE(velocity->latest, quads) || !VR_RESIZE(velocity->steady, quads) ||
            !VR_RESERVE(velocity->systems, coorder->systems.count) ||
            !VR_RESIZE(velocity->ticks, coorder->systems.count))
            return false;
        memset(velocity->ticks.items, 0, velocity->ticks.count * sizeof *velocity->ticks.items);
        velocity->tick = 1;
        velocity->time = -INFINITY;
    }
    if (now != velocity->time) {
        velocity->step = (float)fmin(now - velocity->time, 1e30);
        velocity->time = now;
        velocity->tick++;
        velocity->systems.count = 0;
    }
    return true;
}

/* The smaller, or 0 if they point apart. */
static float agree(float a, float b)
{
    return a * b > 0 ? fabsf(a) < fabsf(b) ? a : b : 0;
}

void vr_velocity_note(vr_velocity *velocity, const vr_coorder *coorder, uint32_t system,
                      const vr_quad *before)
{
    uint32_t last = velocity->ticks.items[system];
    if (last == velocity->tick)
        return;
    velocity->ticks.items[system] = velocity->tick;
    velocity->systems.items[velocity->systems.count++] = system;
    size_t start = coorder->systems.items[system].parameters;
    for (size_t i = 0; i < vr_coorder_quads(coorder, system); i++) {
        vr_quad rate = (coorder->parameters.items[start + i] - before[i]) / velocity->step;
        vr_quad earlier =
            last + 1 == velocity->tick ? velocity->latest.items[start + i] : (vr_quad){0, 0, 0, 0};
        velocity->latest.items[start + i] = rate;
        velocity->steady.items[start + i] = (vr_quad){agree(rate[0], earlier[0]), agree(rate[1], earlier[1]),
                                                      agree(rate[2], earlier[2]), agree(rate[3], earlier[3])};
    }
}

void vr_velocity_apply(const vr_velocity *velocity, vr_coorder *coorder, uint32_t system, float seconds)
{
    size_t start = coorder->systems.items[system].parameters;
    for (size_t i = 0; i < vr_coorder_quads(coorder, system); i++)
        coorder->parameters.items[start + i] += velocity->steady.items[start + i] * seconds;
}

void vr_velocity_forget(vr_velocity *velocity)
{
    velocity->ticks.count = velocity->systems.count = 0;
}

void vr_velocity_free(vr_velocity *velocity)
{
    VR_FREE(velocity->latest);
    VR_FREE(velocity->steady);
    VR_FREE(velocity->ticks);
    VR_FREE(velocity->systems);
}
