/* Colours as CSS Color Module Level 4 writes them. */
#pragma once

#include "base/maths/maths.h"

#include <stdbool.h>
#include <stdint.h>

/* Reads a name in any letter case, or # and 3, 4, 6 or 8 hexadecimal digits. "none" is clear, as in SVG. */
bool vr_parse_css_color(const char *word, float rgba[4]);

/* From 0xRRGGBB. */
static inline vr_vec4 vr_color_of_rgb(uint32_t rgb, float alpha)
{
    return (vr_vec4){(float)(rgb >> 16U) / 255, (float)(rgb >> 8U & 0xFFU) / 255, (float)(rgb & 0xFFU) / 255,
                     alpha};
}
