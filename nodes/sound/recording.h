/* Decoded sound. It is shared between a clip and the mixer's voices, and never changes. */
#pragma once

#include "graph/graph.h"

typedef struct vr_sound_samples {
    uint32_t refs;
    uint32_t rate, channels; /* one or two */
    size_t frames;
    int16_t samples[];
} vr_sound_samples;

/* From the first of the node's urls that holds a WAV file. With one reference; NULL after a message. */
vr_sound_samples *vr_sound_samples_load(const vr_node *node, const vr_MFString *url);
/* Takes NULL. */
void vr_sound_samples_release(vr_sound_samples *recording);
