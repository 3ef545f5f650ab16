/* How a fraction follows time. */
#pragma once

#include "base/maths/maths.h"

typedef enum vr_easing_kind {
    VR_EASING_LINEAR,
    VR_EASING_EASE,
    VR_EASING_SPRING,
    VR_EASING_BEZIER
} vr_easing_kind;

/* All zeroes is linear. */
typedef struct vr_easing {
    vr_easing_kind kind;
    vr_vec2 controls[2]; /* of a Bezier curve from 0 0 to 1 1, as in CSS */
} vr_easing;

/* Reads "linear", "ease", "spring" or "cubic-bezier(a,b,c,d)". False, leaving `easing` alone, for anything
 * else. */
bool vr_parse_easing(const char *text, vr_easing *easing);
bool vr_easings_equal(const vr_easing *a, const vr_easing *b);
float vr_ease_by_bezier(const vr_easing *easing, float t);

static inline float vr_smooth_step(float t)
{
    return t * t * (3 - 2 * t);
}

static inline float vr_ease(const vr_easing *easing, float t)
{
    float rest = 1 - t;
    if (easing->kind == VR_EASING_SPRING)
        return 1 - rest * rest * rest * (1 + 3 * t) * cosf(1.25f * VR_PI_F * t);
    if (easing->kind == VR_EASING_BEZIER)
        return vr_ease_by_bezier(easing, t);
    return easing->kind == VR_EASING_EASE ? vr_smooth_step(t) : t;
}
