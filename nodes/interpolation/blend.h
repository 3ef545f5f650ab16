/* Interpolation between two values, for each kind of value. */
#pragma once

#include "base/maths/maths.h"

#include <stddef.h>

/* Blends `count` floats, which are whole items of the type that it is for. `out` may be `from`. */
typedef void vr_blend(float *out, const float *from, const float *to, size_t count, float weight);

vr_blend vr_blend_numbers;
/* In HSV, the shorter way round the hues. A grey takes the other colour's hue. */
vr_blend vr_blend_colors;
/* Along the shorter arc. */
vr_blend vr_blend_rotations;
/* On the unit sphere. */
vr_blend vr_blend_normals;
