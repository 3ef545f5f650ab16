/* Values over time, as an SVG picture with one panel for each field. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum { VR_CLI_MOST_CURVES = 6 };

typedef struct vr_cli_panel {
    const char *title;
    char legend[VR_CLI_MOST_CURVES][24];
    size_t curve_count;
    bool is_stepped; /* a value holds until the next */
    double *values;  /* VR_CLI_MOST_CURVES for each sample; NaN for none */
} vr_cli_panel;

typedef struct vr_cli_plot {
    vr_cli_panel *panels;
    double *times;
    size_t panel_count, sample_count; /* both 1 or more */
} vr_cli_plot;

void vr_cli_put_plot(FILE *out, const vr_cli_plot *plot);
