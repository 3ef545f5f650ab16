/* The progress of a transition, with its easing, stagger and fading. */
#pragma once

#include "vob/easing.h"

typedef struct vr_vob_clock {
    float t; /* from 0 to 1, not eased */
    float stagger, arc;
    float enter_at, exit_at;
    vr_easing easing;
    bool fade;
} vr_vob_clock;

typedef enum vr_entrance { VR_FADING, VR_GROWING, VR_DRAWING_ON, VR_SLIDING, VR_APPEARING } vr_entrance;

/* What one system has in place of the clock's. All zeroes leaves all to the clock. */
typedef struct vr_timing {
    bool has_interval, has_easing;
    bool is_part; /* of a figure, whose timing this is, and whose turn it shares */
    bool rides;   /* in a frozen scene: it was growing or sliding only with its parent */
    float start, end;
    float arc;
    vr_easing easing;
    vr_entrance enter, exit;
    vr_vec3 slide;
} vr_timing;

/* Whether it enters or leaves otherwise than the clock says. */
static inline bool vr_timing_has_own_entrance(const vr_timing *timing)
{
    return timing->has_interval || timing->has_easing || timing->enter != VR_FADING ||
           timing->exit != VR_FADING;
}

static inline float vr_clock_fraction(const vr_vob_clock *clock)
{
    return vr_ease(&clock->easing, clock->t);
}

/* The t of a pair whose turn comes at `turn`, from 0 for the first to 1 for the last. */
static inline float vr_clock_staggered(const vr_vob_clock *clock, float turn)
{
    float spread = vr_min(0.99f, fabsf(clock->stagger));
    float delay = spread * (clock->stagger < 0 ? 1 - turn : turn);
    return vr_clamp((clock->t - delay) / (1 - spread), 0, 1);
}

/* The weight of a frozen source's velocity, which keeps motion smooth across an interruption. */
static inline float vr_clock_momentum(const vr_vob_clock *clock)
{
    return clock->easing.kind == VR_EASING_LINEAR ? 0 : clock->t * (1 - clock->t) * (1 - clock->t);
}
