/* An SVG file as a figure. */
#pragma once

#include "figure/figure.h"

/* A file with more is made as one part, since librsvg walks the whole file for each. */
enum { VR_MOST_SVG_ELEMENTS = 5000 };

typedef struct vr_drawing_request {
    vr_bytes file;
    const char *name; /* for messages */
    vr_vec2 size;     /* a side of 0 sets no bound */
    /* Appends the bytes of an image that the file names. False after a message. */
    bool (*read_image)(void *user, const char *href, vr_buffer *bytes);
    void *user;
} vr_drawing_request;

/* False, after a warning, if it cannot be read. */
bool vr_make_drawing(const vr_figure_job *job, const vr_drawing_request *request);
