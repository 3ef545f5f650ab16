/* `play --record`: writes what the user does as a route test, with checks of the fields that it changed. */
#pragma once

#include "player/output.h"
#include "window/host.h"

typedef struct vr_cli_tracked_field {
    vr_node_id node;
    const char *name;
    char *text; /* when it was last checked */
} vr_cli_tracked_field;

/* All zeroes is one that has not begun. */
typedef struct vr_cli_recorder {
    vr_window_observer observer;
    const vr_cli_call *call;
    const vr_window_host *host;
    vr_world *world;
    vr_cli_memory_stream body;
    uint32_t width, height; /* the test's viewport; 0 until there is input */
    double ticked, written; /* the time of the latest tick, and of the test's */
    bool has_input;         /* since the latest tick */
    bool has_move, has_ended;
    float move[2]; /* the latest of the pointer, which is not written yet */
    vr_cli_tracked_field *fields;
    size_t field_count;
} vr_cli_recorder;

/* Makes itself the host's observer. Each is false after a message. */
bool vr_cli_recorder_begin(vr_cli_recorder *recorder, const vr_cli_call *call, vr_window_host *host,
                           vr_world *world);
/* Saves the test, if the window was open, and frees the recorder. */
bool vr_cli_recorder_end(vr_cli_recorder *recorder);
