/* Wakes the window the moment that a file is saved. It is only a hint: the files are polled as well, for
 * systems and disks that tell nothing. All zeroes watches nothing. */
#pragma once

#include <SDL.h>
#include <stdbool.h>

typedef struct vr_save_signal {
    SDL_Thread *thread; /* NULL until the first file is added */
    int notices, stop;  /* descriptors */
    SDL_atomic_t is_raised;
} vr_save_signal;

/* Call again when another file has taken that name. */
void vr_save_signal_add(vr_save_signal *signal, const char *path);
/* Whether it has been raised since the last call. */
bool vr_save_signal_take(vr_save_signal *signal);
void vr_save_signal_free(vr_save_signal *signal);
