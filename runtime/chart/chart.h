/* Makes a figure of a chart. Its parts have keys, so the vobs do all the moving. */
#pragma once

#include "base/map.h"
#include "chart/data.h"
#include "figure/figure.h"

typedef struct vr_chart_look {
    vr_vec2 size;
    vr_span x_range, y_range; /* NAN where the data decide; low may be above high */
    float fraction;
    float label_size; /* 0 leaves it to the size */
    const char *title, *format, *family;
    const vr_vec3 *palette;
    size_t palette_count; /* 0 for the usual one */
    vr_vec4 label_color;  /* clear leaves it to `is_on_light` */
    bool is_on_light;
    vr_map *color_slots; /* of names, which all charts of a world share */
} vr_chart_look;

/* The job's fill, unless it is clear, is for marks with no colour of their own. */
void vr_make_chart(const vr_figure_job *job, const vr_chart_data *data, const vr_chart_look *look);
