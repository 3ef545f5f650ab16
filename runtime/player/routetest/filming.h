/* `render --input`: a route test's input, at the times of the ticks that take it, and its pointer. */
#pragma once

#include "player/capture.h"
#include "player/routetest/run.h"
#include "player/session.h"

typedef struct vr_cli_timed_line {
    double time;
    size_t number;
    char *text; /* NULL once it has failed */
    bool is_pointer;
    vr_pointer_action action;
    float x, y; /* in the picture */
} vr_cli_timed_line;

/* All zeroes is an empty one. */
typedef struct vr_cli_filmed_test {
    vr_cli_cues cues;
    vr_cli_suite suite;
    vr_cli_run run;
    vr_cli_timed_line *lines;
    size_t count, room, sent;
    double end;
    size_t pointer; /* 1 + the latest of its lines that was sent, or 0 */
    bool is_down;
} vr_cli_filmed_test;

/* Reads the call's --input, and gives the call the test's viewport unless it has a --size. False after a
 * message. */
bool vr_cli_filmed_test_read(vr_cli_filmed_test *test, vr_cli_call *call);
void vr_cli_filmed_test_draw_pointer(const vr_cli_filmed_test *test, const vr_cli_capture *capture,
                                     double time);
void vr_cli_filmed_test_free(vr_cli_filmed_test *test);
