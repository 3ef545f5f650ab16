/* Images, and their decoding from PNG, JPEG, GIF, BMP and WebP. A file's content decides which it is. */
#pragma once

#include "media/media.h"

/* How an image is sampled. A renderer has a table with a row for each. */
typedef enum vr_image_kind { VR_IMAGE_2D, VR_IMAGE_KIND_COUNT } vr_image_kind;

typedef struct vr_image {
    uint64_t id; /* from vr_scene_new_id */
    uint32_t revision;
    vr_image_kind kind;
    uint32_t width, height;
    uint8_t components; /* in the source: 1 and 2 are grey, 2 and 4 have alpha */
    bool translucent;
    bool is_partial; /* the file ends or breaks off before the picture does */
    bool is_unusual; /* its file has a flaw, or is of a kind that other programs may refuse */
    uint8_t *rgba;   /* the bottom row first */
} vr_image;

bool vr_is_image(vr_bytes file);
/* Fills in an image that is all zeroes, but for its id; the caller frees `rgba`. Past `most_pixels` it sets
 * only the size. */
vr_media_result vr_image_decode(vr_bytes file, uint64_t most_pixels, vr_image *image);
/* From a row of Cairo's pixels, which are premultiplied. */
void vr_unpack_argb(const unsigned char *packed, size_t width, uint8_t *rgba);
