/* --events in the window. It never waits, and takes only so much in each frame: the pipe holds a faster
 * writer back, so memory stays flat. */
#pragma once

#include "player/events/event_line.h"

typedef struct vr_cli_live_events {
    vr_cli_event_source source;
    int descriptor; /* -1 after the end */
    bool is_named_pipe;
    char *bytes;
    size_t start, searched, end, room; /* the unread bytes; those before `searched` hold no line end */
    bool skips_line;                   /* it is too long */
    uint64_t line;
    json_t *waiting; /* the next event, which may not be due yet */
    json_t *latest;  /* by field, the last event that changed its state */
} vr_cli_live_events;

/* `path` may be "-". False after a message. Close it either way. */
bool vr_cli_live_events_open(vr_cli_live_events *events, const char *path);
bool vr_cli_live_events_are_due(vr_cli_live_events *events, double time);
/* `time` counts from `epoch`. Returns whether it sent any. */
bool vr_cli_live_events_send(vr_cli_live_events *events, vr_world *world, double epoch, double time);
/* Gives a scene that was loaded again the latest value of each inputOutput field. */
void vr_cli_live_events_repeat(const vr_cli_live_events *events, vr_world *world);
void vr_cli_live_events_close(vr_cli_live_events *events);
