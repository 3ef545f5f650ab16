/* Where text may be broken: into lines, words and the characters that a reader sees. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

/* Flags, each of the place before a byte. */
typedef enum vr_break {
    VR_BREAKS_LINE = 1 << 0,
    VR_BREAKS_WORD = 1 << 1,
    VR_BREAKS_GRAPHEME = 1 << 2
} vr_break;

/* Writes the flags of each byte. The text must be valid UTF-8. False when memory runs out. */
bool vr_find_breaks(vr_bytes utf8, uint8_t *breaks);
