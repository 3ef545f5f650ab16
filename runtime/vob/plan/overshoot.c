#include "vob/plan/overshoot.h"

/* The share of its size that is left of a thing, so that its frame keeps an inverse. */
#define SMALLEST 1e-4f

/* Where it would be with no overshoot. */
static vr_quad within_ends(vr_quad from, vr_quad to, float f)
{
    return f >= 1 ? to : from + vr_max(f, 0) * (to - from);
}

vr_quad vr_stop_at_zero(vr_quad from, vr_quad to, float f, vr_quad blended)
{
    vr_quad plain = within_ends(from, to, f);
    for (int i = 0; i < 4; i++) {
        /* A flip is meant to pass through zero. */
        if (from[i] * to[i] < 0)
            continue;
        float side = to[i] != 0 ? to[i] : from[i];
        if ((blended[i] - SMALLEST * plain[i]) * side < 0)
            blended[i] = SMALLEST * plain[i];
    }
    return blended;
}

/* Takes away what points against the axis as it would be with no overshoot. */
static vr_quad stop_axis(vr_quad from, vr_quad to, float f, vr_quad blended)
{
    vr_quad plain = within_ends(from, to, f);
    vr_quad side = vr_quad_dot(plain, plain) > 0 ? plain : from;
    float along = vr_quad_dot(blended - SMALLEST * plain, side);
    return vr_quad_dot(from, to) >= 0 && along < 0 ? blended - side * (along / vr_quad_dot(side, side))
                                                   : blended;
}

static float handedness_of(const vr_quad *axes)
{
    return vr_dot(vr_quad_vec3(axes[0]), vr_cross(vr_quad_vec3(axes[1]), vr_quad_vec3(axes[2])));
}

/* Axes that each keep their side can still cross each other, as when a thing is flattened askew. */
static void keep_handedness(const vr_quad *to, vr_quad *blended)
{
    enum { HALVINGS = 16 };
    const vr_quad over[] = {blended[0], blended[1], blended[2]};
    float wanted = handedness_of(to), good = 0, bad = 1;
    for (int halving = 0; handedness_of(over) * wanted < 0 && halving <= HALVINGS; halving++) {
        float share = halving < HALVINGS ? (good + bad) / 2 : good;
        for (int i = 0; i < 3; i++)
            blended[i] = to[i] + share * (over[i] - to[i]);
        *(handedness_of(blended) * wanted > 0 ? &good : &bad) = share;
    }
}

void vr_stop_overshoot(uint8_t kind, const vr_quad *from, const vr_quad *to, float f, bool has_momentum,
                       vr_quad *blended)
{
    enum { SCALE = 2 };
    if (kind == VR_SYSTEM_SCALE) {
        blended[0] = vr_stop_at_zero(from[0], to[0], f, blended[0]);
    } else if (kind == VR_SYSTEM_TRANSFORM) {
        blended[SCALE] = vr_stop_at_zero(from[SCALE], to[SCALE], f, blended[SCALE]);
    } else if (kind == VR_SYSTEM_AFFINE || kind == VR_STEP_POINTWISE) {
        for (int i = 0; i < 3; i++)
            blended[i] = stop_axis(from[i], to[i], f, blended[i]);
        /* With momentum the axes may have crossed before the overshoot began, and would jump back. */
        if (f > 1 && !has_momentum)
            keep_handedness(to, blended);
    } else if (kind == VR_SYSTEM_FISHEYE || kind == VR_SYSTEM_BUOY) {
        /* The first two numbers are a centre. */
        vr_quad stopped = vr_stop_at_zero(from[0], to[0], f, blended[0]);
        blended[0] = (vr_quad){blended[0][0], blended[0][1], stopped[2], stopped[3]};
    }
}
