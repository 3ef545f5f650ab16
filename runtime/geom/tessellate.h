/* Triangles for outlines in a plane, which may be concave, have holes and cross themselves. */
#pragma once

#include "base/arena.h"
#include "geom/flat/path.h"

/* A point where edges cross or one is cut, as a blend of earlier points. */
typedef struct vr_crossing {
    uint32_t from[4];
    float weight[4];
} vr_crossing;

/* All zeroes is ready for use, and it can be used again and again. */
typedef struct vr_tessellator {
    vr_contours contours; /* the caller's, taken as closed; afterwards a point follows for each crossing */
    VR_ARRAY(uint32_t) triangles; /* anticlockwise, over all with a winding number that is not zero */
    VR_ARRAY(vr_crossing) crossings;

    bool is_even_odd; /* the caller's: only odd winding numbers are filled */

    struct GLUtesselator *glu;
    vr_arena labels;
    uint64_t spare_pairs, spare_crossings; /* of edges, before the outline counts as tangled */
    bool out_of_memory, refused;
} vr_tessellator;

typedef enum vr_tessellation {
    VR_TESSELLATED,
    VR_TOO_TANGLED, /* or not finite; there are no triangles */
    VR_TESSELLATION_OUT_OF_MEMORY
} vr_tessellation;

vr_tessellation vr_tessellate(vr_tessellator *self);
void vr_tessellator_free(vr_tessellator *self);

bool vr_polygon_is_convex(const vr_vec2 *points, size_t count);
