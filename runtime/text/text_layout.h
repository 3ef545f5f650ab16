/* Blocks of text, laid out by the rules of X3D's Text and FontStyle. A line is one `size` high. */
#pragma once

#include "field/types.h"
#include "geom/job.h"
#include "text/fonts.h"

typedef enum vr_justify { VR_JUSTIFY_FIRST, VR_JUSTIFY_BEGIN, VR_JUSTIFY_MIDDLE, VR_JUSTIFY_END } vr_justify;

typedef struct vr_lettering {
    vr_MFString lines;
    vr_MFFloat lengths;
    float max_extent;

    vr_MFString families;
    vr_place style_place;
    const char *language;
    bool bold, italic;
    float size, spacing;
    bool horizontal, left_to_right, top_to_bottom;
    vr_justify major, minor;
} vr_lettering;

typedef struct vr_lettering_bounds {
    vr_vec2 top_left, size;
    vr_vec2 *lines; /* the caller's room for the size of each */
} vr_lettering_bounds;

/* False, after an error, past the limit on characters. None of the first two needs the job's mesh. */
bool vr_lettering_is_allowed(const vr_mesh_job *job, const vr_lettering *text);
bool vr_lettering_measure(const vr_mesh_job *job, vr_fonts *fonts, const vr_lettering *text,
                          vr_lettering_bounds *bounds);
/* The mesh is of use only while the fonts last. */
bool vr_mesh_lettering(vr_mesh_job *job, vr_fonts *fonts, const vr_lettering *text);
