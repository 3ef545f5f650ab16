/* A number as a figure. Its form keeps the value, so that two can count from the one to the other. */
#pragma once

#include "figure/figure.h"

typedef struct vr_number {
    double value;
    const char *format, *family;
    int weight;
    float size;
    vr_vec2 anchor;
} vr_number;

void vr_make_number(const vr_figure_job *job, const vr_number *number);
/* Its font and format must be sound. `box` gets that of its line. NULL when memory runs out. */
vr_form *vr_form_of_number(vr_fonts *fonts, const vr_number *number, vr_box *box);

typedef struct vr_counter vr_counter;

/* NULL when memory runs out. */
vr_form *vr_counter_blend(vr_fonts *fonts, const vr_counter *from, const vr_counter *to, float f);
const char *vr_counter_text(const vr_counter *counter);
/* Takes NULL. */
void vr_counter_free(vr_counter *counter);
