/* Colours as CSS Color Module Level 4 writes them. */
#pragma once

#include <stdbool.h>

/* Reads a name in any letter case, or # and 3, 4, 6 or 8 hexadecimal digits. "none" is clear, as in SVG. */
bool vr_parse_css_color(const char *word, float rgba[4]);
