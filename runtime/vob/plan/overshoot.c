#include "vob/plan/overshoot.h"

/* The share of its size that is left of a thing, so that its frame keeps an inverse. */
#define SMALLEST 1e-4f

/* Where it would be with no overshoot. */
static vr_quad within_ends(vr_quad from, vr_quad to, float f)
{
    return f >= 1 ? to : from + f * (to - from);
}

vr_quad vr_stop_at_zero(vr_quad from, vr_quad to, float f, vr_quad blended)
{
    vr_quad plain = within_ends(from, to, f);
    for (int i = 0; i < 4; i++) {
        /* A flip is meant to pass through zero. */
        if (from[i] * to[i] < 0 && f < 1)
            continue;
        float side = to[i] != 0 ? to[i] : from[i];
        if ((blended[i] - SMALLEST * plain[i]) * side < 0)
            blended[i] = SMALLEST * plain[i];
    }
    return blended;
}

static vr_quad stop_axis(vr_quad from, vr_quad to, float f, vr_quad blended)
{
    vr_quad plain = within_ends(from, to, f);
    vr_quad side = vr_quad_dot(plain, plain) > 0 ? plain : from;
    bool is_turning_over = vr_quad_dot(from, to) < 0 && f < 1;
    return !is_turning_over && vr_quad_dot(blended - SMALLEST * plain, side) < 0 ? SMALLEST * plain : blended;
}

static float handedness_of(const vr_quad *axes)
{
    return vr_dot(vr_quad_vec3(axes[0]), vr_cross(vr_quad_vec3(axes[1]), vr_quad_vec3(axes[2])));
}

/* Axes that each keep their side can still cross each other, as when a thing is flattened askew. */
static void stop_axes(const vr_quad *from, const vr_quad *to, float f, vr_quad *blended)
{
    enum { HALVINGS = 16 };
    vr_quad plain[3], over[3];
    for (int i = 0; i < 3; i++) {
        plain[i] = within_ends(from[i], to[i], f);
        over[i] = blended[i] = stop_axis(from[i], to[i], f, blended[i]);
    }
    float wanted = handedness_of(plain);
    if (handedness_of(over) * wanted >= 0 || (handedness_of(from) * handedness_of(to) < 0 && f < 1))
        return;
    float good = 0, bad = 1;
    for (int halving = 0; halving <= HALVINGS; halving++) {
        float share = halving < HALVINGS ? (good + bad) / 2 : good;
        for (int i = 0; i < 3; i++)
            blended[i] = plain[i] + share * (over[i] - plain[i]);
        *(handedness_of(blended) * wanted > 0 ? &good : &bad) = share;
    }
}

void vr_stop_overshoot(uint8_t kind, const vr_quad *from, const vr_quad *to, float f, vr_quad *blended)
{
    enum { SCALE = 2 };
    if (kind == VR_SYSTEM_SCALE) {
        blended[0] = vr_stop_at_zero(from[0], to[0], f, blended[0]);
    } else if (kind == VR_SYSTEM_TRANSFORM) {
        blended[SCALE] = vr_stop_at_zero(from[SCALE], to[SCALE], f, blended[SCALE]);
    } else if (kind == VR_SYSTEM_AFFINE || kind == VR_STEP_POINTWISE) {
        stop_axes(from, to, f, blended);
    } else if (kind == VR_SYSTEM_FISHEYE || kind == VR_SYSTEM_BUOY) {
        /* The first two numbers are a centre. */
        vr_quad stopped = vr_stop_at_zero(from[0], to[0], f, blended[0]);
        blended[0] = (vr_quad){blended[0][0], blended[0][1], stopped[2], stopped[3]};
    }
}
