/* What the two forms of `vobroute trace` share. */
#pragma once

#include "player/session.h"

typedef struct vr_cli_watched {
    vr_node_id node;
    vr_field_info field;
} vr_cli_watched;

typedef struct vr_cli_trace {
    const vr_cli_call *call;
    vr_cli_clock clock;
    double from, to;
    vr_cli_watched watched[VR_CLI_MOST_FIELDS]; /* one for each --field */
} vr_cli_trace;

/* Runs the scene, samples the fields after each tick, and saves the --plot. */
vr_cli_exit vr_cli_plot_trace(vr_cli_trace *trace);
