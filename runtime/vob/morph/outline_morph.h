/* One outline becomes another: the two are rewritten with the same cubics, which are then blended. */
#pragma once

#include "geom/flat/spline.h"
#include "vob/pairing.h"

/* Outlines with other commands than each other may have no more. */
enum { VR_MOST_MORPHED_CONTOURS = 1000, VR_MOST_MORPHED_CUBICS = 50000 };

typedef struct vr_morphed_outline {
    const vr_spline *spline;
    bool is_even_odd;
    bool keeps_start; /* its contours are neither turned nor reversed */
} vr_morphed_outline;

/* All zeroes is an empty one. Unless they keep their starts, outer contours run anticlockwise and holes
 * clockwise. */
typedef struct vr_outline_morph {
    vr_spline ends[2];
} vr_outline_morph;

bool vr_outlines_can_morph(const vr_spline *source, const vr_spline *destination);
/* False when memory runs out. */
bool vr_outline_morph_make(vr_outline_morph *morph, const vr_morphed_outline ends[2]);
/* Fills an empty spline. */
void vr_outline_morph_at(const vr_outline_morph *morph, float f, vr_spline *blended);
void vr_outline_morph_free(vr_outline_morph *morph);
