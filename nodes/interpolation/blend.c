#include "nodes/interpolation/blend.h"

#include "base/maths/lanes.h"
#include "base/maths/trig.h"

VR_LANE_KERNEL(lerp_lanes, (float *out, const float *from, const float *to, size_t count, float weight),
               (out, from, to, count, weight))
{
    for (size_t i = 0; i < count; i += VR_LANES) {
        vr_lanes a = VR_LANES_AT(from + i);
        VR_LANES_AT(out + i) = a + weight * (VR_LANES_AT(to + i) - a);
    }
}

void vr_blend_numbers(float *out, const float *from, const float *to, size_t count, float weight)
{
    size_t whole = count - count % VR_LANES;
    if (whole > 0)
        lerp_lanes(out, from, to, whole, weight);
    for (size_t i = whole; i < count; i++)
        out[i] = vr_lerp(from[i], to[i], weight);
}

/* The hue is in sixths of a turn. */
typedef struct hsv {
    float hue, saturation, value;
} hsv;

static hsv hsv_of(const float *rgb)
{
    float top = vr_max(rgb[0], vr_max(rgb[1], rgb[2]));
    float spread = top - vr_min(rgb[0], vr_min(rgb[1], rgb[2]));
    if (!(spread > 0 && top > 0))
        return (hsv){0, 0, top};
    int first = top == rgb[0] ? 0 : top == rgb[1] ? 1 : 2;
    float hue = (float)(2 * first) + (rgb[(first + 1) % 3] - rgb[(first + 2) % 3]) / spread;
    return (hsv){hue < 0 ? hue + 6 : hue, spread / top, top};
}

static float channel_of(hsv color, float peak_hue)
{
    float away = fabsf(remainderf(color.hue - peak_hue, 6));
    return color.value * (1 - color.saturation * vr_clamp(away - 1, 0, 1));
}

void vr_blend_colors(float *out, const float *from, const float *to, size_t count, float weight)
{
    for (size_t i = 0; i < count; i += 3) {
        hsv a = hsv_of(from + i);
        hsv b = hsv_of(to + i);
        if (a.saturation == 0)
            a.hue = b.hue;
        float turn = b.saturation == 0 ? 0 : remainderf(b.hue - a.hue, 6);
        hsv color = {a.hue + weight * turn, vr_lerp(a.saturation, b.saturation, weight),
                     vr_lerp(a.value, b.value, weight)};
        for (size_t k = 0; k < 3; k++)
            out[i + k] = channel_of(color, (float)(2 * k));
    }
}

void vr_blend_rotations(float *out, const float *from, const float *to, size_t count, float weight)
{
    for (size_t i = 0; i < count / 4; i++) {
        vr_quat a = vr_quat_of(((const vr_rotation *)from)[i]);
        vr_quat b = vr_quat_of(((const vr_rotation *)to)[i]);
        ((vr_rotation *)out)[i] = vr_rotation_of(vr_quat_slerp(a, b, weight));
    }
}

static vr_vec3 between_normals(vr_vec3 a, vr_vec3 b, float weight)
{
    float cosine = vr_dot(a, b);
    vr_vec3 across = vr_sub(b, vr_scale(a, cosine));
    float sine = vr_length(across);
    if (sine < 1e-4f || vr_dot(a, a) == 0) {
        if (cosine >= 0)
            return vr_unit(vr_lerp3(a, b, weight));
        vr_quat half_turn = vr_quat_between(a, vr_scale(a, -1));
        return vr_quat_turn(
            vr_quat_of((vr_rotation){{half_turn.x, half_turn.y, half_turn.z}, weight * VR_PI_F}), a);
    }
    vr_sincos turn = vr_sincos_of(weight * atan2f(sine, cosine));
    return vr_add(vr_scale(a, turn.cos), vr_scale(across, turn.sin / sine));
}

void vr_blend_normals(float *out, const float *from, const float *to, size_t count, float weight)
{
    for (size_t i = 0; i < count / 3; i++)
        ((vr_vec3 *)out)[i] =
            between_normals(vr_unit(((const vr_vec3 *)from)[i]), vr_unit(((const vr_vec3 *)to)[i]), weight);
}
