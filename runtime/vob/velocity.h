/* Estimates how fast routes are changing a scene's parameters, for interruptions. A velocity counts only as
 * far as two ticks in a row agree on it, so a value that is set once, or wraps around, has none. */
#pragma once

#include "vob/coorder.h"

/* All zeroes has seen nothing. */
typedef struct vr_velocity {
    VR_ARRAY(vr_quad) latest, steady; /* change per second, for each of the coorder's parameters */
    VR_ARRAY(uint32_t) ticks;         /* by system: when it last changed */
    VR_ARRAY(uint32_t) systems;       /* those that changed in the latest tick */
    uint32_t tick;
    double time;
    float step; /* seconds since the tick before */
} vr_velocity;

/* Call before noting changes; the same time again is the same tick. False when memory runs out. */
bool vr_velocity_advance(vr_velocity *velocity, const vr_coorder *coorder, double now);
/* `before` is what the system's parameters were. */
void vr_velocity_note(vr_velocity *velocity, const vr_coorder *coorder, uint32_t system,
                      const vr_quad *before);
/* Extrapolates a system's parameters by `seconds`. */
void vr_velocity_apply(const vr_velocity *velocity, vr_coorder *coorder, uint32_t system, float seconds);
/* Call when the coorder is made anew. */
void vr_velocity_forget(vr_velocity *velocity);
void vr_velocity_free(vr_velocity *velocity);
