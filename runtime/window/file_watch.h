/* Notices when one of a world's files is saved. All zeroes watches nothing. */
#pragma once

#include "api/vobroute.h"
#include "window/save_signal.h"

typedef struct vr_watched_file {
    uint64_t stamp;
    bool has_changed; /* for the caller to clear */
} vr_watched_file;

typedef struct vr_file_watch {
    vr_watched_file *files; /* in the order of vr_world_file_at */
    size_t count, next;
    bool is_changing;
    double changing_since, saved_at;
    vr_save_signal signal;
    double due; /* the real time of the next poll */
} vr_file_watch;

/* True once a file has changed and then been left alone for a moment, as editors save in several steps. */
bool vr_file_watch_poll(vr_file_watch *watch, const vr_world *world, double now);
/* Starts watching the files of a world that has just been loaded. */
void vr_file_watch_restart(vr_file_watch *watch, const vr_world *world);
void vr_file_watch_free(vr_file_watch *watch);
