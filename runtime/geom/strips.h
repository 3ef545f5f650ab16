/* Cuts a large outline into parallel strips, since GLU's time grows with the square of the corners. */
#pragma once

#include "geom/tessellate.h"

/* Closed contours over a tessellator's points. */
typedef struct vr_rings {
    VR_ARRAY(uint32_t) corners;
    VR_ARRAY(uint32_t) ends; /* where in `corners` each stops */
} vr_rings;

typedef vr_tessellation vr_strip_filler(vr_tessellator *self, const vr_rings *strip);

/* Calls `fill` for each strip of the tessellator's contours, or once for all if they are small, until one
 * fails. Where an edge is cut, a crossing is added, which both strips share. */
vr_tessellation vr_fill_in_strips(vr_tessellator *self, vr_strip_filler *fill);
