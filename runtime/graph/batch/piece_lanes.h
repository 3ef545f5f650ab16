/* Private to graph/. The pieces of eight curves, side by side. */
#pragma once

#include "base/maths/lanes.h"
#include "graph/curve.h"

typedef struct vr_pieces {
    vr_lanes low, high;
    vr_lanes from[4], to[4];
    vr_lanes angle;
    uint8_t constants, arcs; /* a bit for each lane of that shape */
} vr_pieces;

void vr_pieces_put(vr_pieces *pieces, size_t lane, const vr_piece *piece);
/* Writes eight values for each of the `count`. */
void vr_pieces_evaluate(const vr_pieces *pieces, size_t count, float fraction, vr_vec4 *values);
