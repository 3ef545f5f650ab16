/* The sound device: SDL's, or a web page's. It calls vr_mixer_mix while it is not paused or locked. */
#pragma once

#include "nodes/sound/mixer.h"

/* 0 is none. */
typedef uint32_t vr_sound_device;

/* It starts paused. If there is none, `why` says so. */
vr_sound_device vr_sound_device_open(vr_mixer *mixer, const char **why);
void vr_sound_device_close(vr_sound_device device);
void vr_sound_device_pause(vr_sound_device device, bool paused);
void vr_sound_device_lock(vr_sound_device device, bool locked);
