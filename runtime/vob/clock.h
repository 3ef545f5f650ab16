/* The progress of a transition, with its easing, stagger and fading. */
#pragma once

#include "base/maths/maths.h"

typedef enum vr_easing { VR_EASING_LINEAR, VR_EASING_EASE, VR_EASING_SPRING } vr_easing;

typedef struct vr_vob_clock {
    float t; /* from 0 to 1, not eased */
    float stagger, arc;
    float enter_at, exit_at;
    vr_easing easing;
    bool fade;
} vr_vob_clock;

static inline float vr_ease(vr_easing easing, float t)
{
    float rest = 1 - t;
    if (easing == VR_EASING_SPRING)
        return 1 - rest * rest * rest * (1 + 3 * t) * cosf(1.25f * VR_PI_F * t);
    return easing == VR_EASING_EASE ? t * t * (3 - 2 * t) : t;
}

static inline float vr_clock_fraction(const vr_vob_clock *clock)
{
    return vr_ease(clock->easing, clock->t);
}

/* The fraction of a pair whose turn comes at `turn`, from 0 for the first to 1 for the last. */
static inline float vr_clock_staggered(const vr_vob_clock *clock, float turn)
{
    float spread = vr_min(0.99f, fabsf(clock->stagger));
    float delay = spread * (clock->stagger < 0 ? 1 - turn : turn);
    return vr_ease(clock->easing, vr_clamp((clock->t - delay) / (1 - spread), 0, 1));
}

/* The weight of a frozen source's velocity, which keeps motion smooth across an interruption. */
static inline float vr_clock_momentum(const vr_vob_clock *clock)
{
    return clock->easing == VR_EASING_LINEAR ? 0 : clock->t * (1 - clock->t) * (1 - clock->t);
}
