/* A curve is a node that maps each fraction to one value, with no other effect: most interpolators are. It
 * describes itself as a piecewise function, so that a batch can evaluate many curves at once. */
#pragma once

#include "field/types.h"

typedef enum vr_piece_shape { VR_PIECE_CONSTANT, VR_PIECE_LINE, VR_PIECE_ARC } vr_piece_shape;

typedef struct vr_curve_piece {
    vr_piece_shape shape;
    bool lasts; /* valid for every fraction strictly between `low` and `high`, until the node changes */
    float low, high;
    /* A constant is `from`. A line runs from `from` at `low` to `to` at `high`. An arc starts at the
     * quaternion `from` and goes `angle` towards `to`, which is at right angles to it; its value is a
     * rotation. */
    float from[4], to[4];
    float angle; /* up to pi / 2 */
} vr_curve_piece;

typedef struct vr_curve {
    uint32_t input, output; /* offsets of an inputOnly SFFloat and of an outputOnly of one to four floats */
    uint32_t checked; /* offset of its vr_key_check's revision; while that is stale, `piece_at` may warn */
    /* False if the node sends nothing for this fraction. */
    bool (*piece_at)(vr_node *node, float fraction, vr_curve_piece *piece);
} vr_curve;

/* The piece's value, with the very bits that a batch gives. */
vr_rotation vr_arc_value(const vr_curve_piece *piece, float fraction);

static inline void vr_line_value(const vr_curve_piece *piece, float fraction, float *value, size_t width)
{
    float weight = (fraction - piece->low) / (piece->high - piece->low);
    for (size_t i = 0; i < width; i++)
        value[i] = vr_lerp(piece->from[i], piece->to[i], weight);
}
