/* What the renderers do to a finished picture. */
#pragma once

#include "base/array.h"

static inline void vr_unpremultiply(uint8_t *rgba, size_t pixels)
{
    for (uint8_t *pixel = rgba; pixel < rgba + 4 * pixels; pixel += 4)
        for (size_t i = 0; pixel[3] < UINT8_MAX && i < 3; i++)
            pixel[i] =
                (uint8_t)vr_min_size((pixel[i] * 255U + pixel[3] / 2U) / vr_max_size(pixel[3], 1), UINT8_MAX);
}
