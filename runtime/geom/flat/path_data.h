/* Reads the path syntax of SVG. */
#pragma once

#include "geom/flat/spline.h"

enum { VR_MOST_PATH_SEGMENTS = 1000000 };

typedef struct vr_path_data_result {
    const char *expected; /* NULL if all was read */
    size_t at;            /* the offset of the mistake */
} vr_path_data_result;

/* Appends all that comes before a mistake, as SVG does. */
vr_path_data_result vr_parse_path_data(const char *data, vr_spline *spline);
