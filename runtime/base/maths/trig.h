/* Sine and cosine in one call, from a table. They are accurate to about one ulp, and the same on every
 * machine. */
#pragma once

#include "base/maths/maths.h"

typedef struct vr_sincos {
    float sin, cos;
} vr_sincos;

/* The sine of each 64th of a turn, for a turn and a quarter, so that the cosine is 16 entries on. */
extern const float vr_sines[80];
vr_sincos vr_sincos_of_large(float angle);

/* Argument reduction and series, as macros so that they serve floats and lanes. Below VR_TABLED_ANGLE, the
 * first two products in VR_SINE_REST are exact. */
#define VR_TABLED_ANGLE 1000.0f
#define VR_SINE_STEPS(angle) (((angle) * (float)(32 / VR_PI) + 0x1.8p23f) - 0x1.8p23f)
#define VR_SINE_REST(angle, steps) \
    ((((angle) - (steps)*0x1.92p-4f) - (steps)*0x1.fcp-16f) + (steps)*3.99848649e-08f)
#define VR_SMALL_SINE(x) ((x) - (x) * ((x) * (x)) * (1.0f / 6))
#define VR_SMALL_VERSINE(x) ((x) * (x) * (0.5f - (x) * (x) * (1.0f / 24)))

static inline vr_sincos vr_sincos_of(float angle)
{
    if (!(fabsf(angle) < VR_TABLED_ANGLE))
        return vr_sincos_of_large(angle);
    float steps = VR_SINE_STEPS(angle);
    float x = VR_SINE_REST(angle, steps);
    const float *near = &vr_sines[(unsigned)(int)steps % 64];
    float sine = VR_SMALL_SINE(x);
    float versine = VR_SMALL_VERSINE(x);
    return (vr_sincos){near[0] + (near[16] * sine - near[0] * versine),
                       near[16] - (near[0] * sine + near[16] * versine)};
}
