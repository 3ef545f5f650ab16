/* Sound, decoded from WAV by SDL. */
#pragma once

#include "media/media.h"

#include <stdlib.h>

/* Shared between a clip and the mixer's voices, and never changed. */
typedef struct vr_sound_samples {
    uint32_t refs;
    uint32_t rate, channels; /* one or two channels */
    size_t frames;
    int16_t samples[];
} vr_sound_samples;

/* The samples have one reference. `bytes` gets what decoding needs, also if that is past `most_bytes`. */
vr_media_result vr_sound_decode(vr_bytes file, uint64_t most_bytes, uint64_t *bytes,
                                vr_sound_samples **sound);

/* Takes NULL. */
static inline void vr_sound_samples_release(vr_sound_samples *sound)
{
    if (sound && --sound->refs == 0)
        free(sound);
}
