/* Blocks of text, laid out by the rules of X3D's Text and FontStyle. A line is one `size` high. */
#pragma once

#include "field/types.h"
#include "geom/job.h"
#include "text/fonts.h"

typedef enum vr_justify { VR_JUSTIFY_FIRST, VR_JUSTIFY_BEGIN, VR_JUSTIFY_MIDDLE, VR_JUSTIFY_END } vr_justify;

typedef struct vr_text_layout {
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
} vr_text_layout;

typedef struct vr_text_layout_bounds {
    vr_vec2 top_left, size;
    vr_vec2 *lines; /* the caller's room for the size of each */
} vr_text_layout_bounds;

/* False, after an error, past the limit on characters. None of the first two needs the job's mesh. */
bool vr_text_layout_is_allowed(const vr_mesh_job *job, const vr_text_layout *text);
bool vr_text_layout_measure(const vr_mesh_job *job, vr_fonts *fonts, const vr_text_layout *text,
                            vr_text_layout_bounds *bounds);
/* The mesh is of use only while the fonts last. */
bool vr_mesh_text(vr_mesh_job *job, vr_fonts *fonts, const vr_text_layout *text);
