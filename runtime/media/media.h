/* What the decoders of images, sound and movies share. Each takes a file's bytes, and prints nothing. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

typedef enum vr_media_result {
    VR_MEDIA_DECODED,
    VR_MEDIA_UNKNOWN_FORMAT,
    VR_MEDIA_DAMAGED,
    VR_MEDIA_UNSUPPORTED, /* the format is known, but this build cannot decode the file */
    VR_MEDIA_TOO_LARGE,   /* for the caller's limit; the memory was not taken */
    VR_MEDIA_OUT_OF_MEMORY
} vr_media_result;
