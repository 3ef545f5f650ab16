/* What the first bytes of an image file tell. SDL2_image tells nothing before it has taken the memory. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

typedef enum vr_image_format { VR_NO_IMAGE, VR_PNG, VR_JPEG, VR_GIF, VR_BMP, VR_WEBP } vr_image_format;

typedef struct vr_image_header {
    vr_image_format format;
    uint32_t width, height;
    bool is_grey; /* of a JPEG, which SDL2_image turns into RGB */
} vr_image_header;

vr_image_header vr_image_header_of(const vr_buffer *file);

/* The number of `size` bytes at `at`, or 0 past the end. */
static inline uint32_t vr_big_endian(const vr_buffer *file, size_t at, size_t size)
{
    uint32_t number = 0;
    for (size_t i = 0; i < size && at + size <= file->length; i++)
        number = number << 8 | (uint8_t)file->chars[at + i];
    return number;
}

bool vr_has_tag(const vr_buffer *file, size_t at, const char *tag);
