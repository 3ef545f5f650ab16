/* Images from the pack. */
#pragma once

#include "media/packed_media.h"

/* As vr_image_decode. */
vr_media_result vr_web_read_image(uint64_t key, uint64_t most_pixels, vr_image *image);
