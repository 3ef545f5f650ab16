/* Mixes the Sounds of one world. It is silent, and costs nothing, until its device is opened. */
#pragma once

#include "graph/graph.h"

typedef struct vr_mixer vr_mixer;

/* Sets graph->mixer. NULL when memory runs out. */
vr_mixer *vr_mixer_create(vr_graph *graph);
/* After vr_graph_clear, before vr_graph_free. Takes NULL. */
void vr_mixer_free(vr_mixer *mixer);

/* Enables output. The device is opened when the first Sound plays; if there is none, a warning says so. */
void vr_mixer_switch_on(vr_mixer *mixer);
/* Scene seconds in each real second: 1 at first, 0 while the player is paused. */
void vr_mixer_set_speed(vr_mixer *mixer, double speed);
/* Call after each vr_scene_tick. */
void vr_mixer_update(vr_mixer *mixer);

enum { VR_MIXER_RATE = 44100 };

/* The two steps of playing, which need no device. The first updates the voices from the scene; the second
 * fills a buffer with their next frames, left and right interleaved. */
void vr_mixer_listen(vr_mixer *mixer);
void vr_mixer_mix(vr_mixer *mixer, float *samples, size_t frames);
