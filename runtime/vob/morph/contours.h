/* Private to this folder: the contours of two outlines, and how two of them are brought to the same cubics.
 */
#pragma once

#include "vob/morph/outline_morph.h"

typedef struct vr_contour {
    const vr_cubic *cubics;
    uint32_t count;
    bool is_closed, is_hole;
    bool is_reversed; /* it is to be read backwards */
    float thinning;
    vr_box box;
    float area;      /* above 0 if it runs anticlockwise */
    uint32_t parent; /* of a hole: the contour that it lies in */
} vr_contour;

typedef enum vr_turning {
    VR_NO_TURNING,
    VR_TURNING,         /* closed contours start where they travel least */
    VR_TURNING_AND_BACK /* and may run the other way round */
} vr_turning;

/* These append one contour to each end of the morph. The first takes two with the same commands. */
void vr_align_by_nodes(const vr_contour pair[2], vr_turning turning, vr_outline_morph *morph);
void vr_align_by_length(const vr_contour pair[2], vr_turning turning, vr_outline_morph *morph);
/* The contour at that end, and a point at the other. */
void vr_align_with_point(const vr_contour *contour, vr_end side, vr_vec2 point, vr_outline_morph *morph);
