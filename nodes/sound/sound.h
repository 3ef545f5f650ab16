/* What the mixer reads from Sound and AudioClip nodes. */
#pragma once

#include "graph/graph.h"
#include "media/sound.h"

typedef struct vr_clip_playback {
    vr_sound_samples *audio; /* NULL while nothing plays */
    double fraction;         /* of the recording, as of this tick */
    float pitch, gain;
    bool loops;
} vr_clip_playback;

typedef struct vr_audible_sound {
    vr_clip_playback playback;
    float left, right; /* amplitudes, with the clip's gain */
    float priority;
    bool is_spatial; /* a stereo recording then counts as one point */
} vr_audible_sound;

VR_DECLARE_NODE(AudioClip);
VR_DECLARE_NODE(Sound);

/* Takes any node, and NULL. */
vr_clip_playback vr_audio_clip_playback(const vr_node *source);
/* `matrix` takes the Sound's frame to the world, and `eye` the viewer's. */
vr_audible_sound vr_sound_as_heard(const vr_node *node, const vr_mat4 *matrix, const vr_mat4 *eye);
