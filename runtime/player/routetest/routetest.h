/* Runs route tests, whose language doc/route-tests.md describes. */
#pragma once

#include "player/call.h"

#include <stdio.h>

/* What the files of one run share. */
typedef struct vr_cli_suite {
    const vr_cli_call *call; /* for its limits */
    FILE *out;               /* for failures */
    const char *margin;      /* starts each line there */
    uint64_t most_ticks;     /* in one file */
    vr_offscreen *offscreen; /* made when the first pixel is checked; the caller frees it */
    bool *failed_lines;      /* unless NULL, by line: it is set where one fails, and nothing is printed */
} vr_cli_suite;

/* Whether it passed. `path` names it in messages, and its scenes are found from there. */
bool vr_cli_run_route_test(vr_cli_suite *suite, const char *path, const char *text, size_t size);
