/* Triangulates one small contour by clipping its ears, many times faster than GLU does. */
#pragma once

#include "base/maths/plane.h"

#include <stdint.h>

enum { VR_MOST_EAR_POINTS = 256 };

/* Writes up to 3 * count indices of anticlockwise triangles, and returns their number. 0 if the contour
 * crosses itself so that it has no such triangles. Where it winds round twice, they overlap. */
size_t vr_clip_ears(const vr_vec2 *points, size_t count, uint32_t *indices);
