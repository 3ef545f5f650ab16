/* --events on the virtual clock: all lines are read first, and sent in the order of their times. */
#pragma once

#include "player/events/event_line.h"
#include "player/session.h"

typedef struct vr_cli_timed_event {
    double time;
    uint64_t line;
    size_t start, length; /* in the text */
} vr_cli_timed_event;

/* All zeroes is an empty one. */
typedef struct vr_cli_timed_events {
    vr_cli_cues cues;
    vr_cli_event_source source;
    char *text;
    vr_cli_timed_event *events;
    size_t count, sent;
    double end; /* the time of the last */
} vr_cli_timed_events;

/* `path` may be "-". False after a message. */
bool vr_cli_timed_events_read(vr_cli_timed_events *events, const char *path);
/* Takes the text over. False when memory runs out. */
bool vr_cli_timed_events_parse(vr_cli_timed_events *events, const char *name, char *text, size_t size);
void vr_cli_timed_events_free(vr_cli_timed_events *events);
