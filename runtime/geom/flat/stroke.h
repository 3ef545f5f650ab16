/* Strokes: which pieces of a spline are drawn, and the area that a pen covers along them. */
#pragma once

#include "geom/flat/spline.h"
#include "geom/mesh.h"

enum { VR_MOST_DASHES = 8 };

typedef enum vr_line_join { VR_JOIN_ROUND, VR_JOIN_MITER, VR_JOIN_BEVEL } vr_line_join;
typedef enum vr_line_cap { VR_CAP_ROUND, VR_CAP_BUTT, VR_CAP_SQUARE } vr_line_cap;

/* It has no padding, so it can be hashed. */
typedef struct vr_stroke {
    float width;
    vr_line_join join;
    vr_line_cap cap;
    float miter_limit;
    float drawn;                  /* the share of the spline's length, from its start */
    float dashes[VR_MOST_DASHES]; /* lengths on and off */
    float dash_offset;
    uint32_t dash_count;
} vr_stroke;

/* Appends the pieces that `drawn` and the dashes leave. Dashes too fine to be counted make a solid line. */
void vr_stroke_pieces(const vr_spline *spline, const vr_stroke *stroke, vr_spline *pieces);
vr_stroke vr_stroke_scaled(vr_stroke stroke, float scale);
/* How far it may reach from its line. */
float vr_stroke_reach(const vr_stroke *stroke);
/* Appends triangles along the lines, which are flattened for VR_PATH_STROKE. They overlap where a line
 * crosses itself or bends tightly; `border`, unless NULL, gets contours around the same area. `widths`,
 * unless NULL, has the share of the width that each line gets. False when memory runs out. */
bool vr_stroke_lines(const vr_contours *lines, const vr_stroke *stroke, const float *widths, float tolerance,
                     vr_mesh *to, vr_contours *border);
