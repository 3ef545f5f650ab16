/* Private to graph/. The present pieces of eight curves, as a structure of arrays for SIMD. */
#pragma once

#include "base/maths/lanes.h"
#include "graph/curve.h"

typedef struct vr_piece_lanes {
    vr_lanes low, high;
    vr_lanes from[4], to[4];
    vr_lanes angle;
    uint8_t constants, arcs; /* a bit for each lane of that shape */
} vr_piece_lanes;

void vr_piece_lanes_put(vr_piece_lanes *pieces, size_t lane, const vr_curve_piece *piece);
/* Evaluates `count` groups of lanes, and writes eight values for each. */
void vr_piece_lanes_evaluate(const vr_piece_lanes *pieces, size_t count, float fraction, vr_vec4 *values);
