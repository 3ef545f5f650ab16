/* Pictures as a video encoder takes them. ffmpeg's own conversion costs more than drawing a slide does, and
 * needs nearly three times the bytes through its pipe. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct vr_yuv_layout {
    uint32_t width, height; /* of the source; the last column and row are repeated to make them even */
    bool has_alpha;
} vr_yuv_layout;

/* The width or height of the planes, since players want even sides. */
static inline size_t vr_yuv_side(uint32_t side)
{
    return (size_t)side + side % 2;
}

size_t vr_yuv_size(vr_yuv_layout layout);
/* Writes the planes of yuv420p or yuva420p, by BT.709 and in the limited range. */
void vr_yuv_convert(vr_yuv_layout layout, const uint8_t *rgba, uint8_t *planes, size_t jobs);
