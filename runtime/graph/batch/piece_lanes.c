#include "graph/batch/piece_lanes.h"

void vr_piece_lanes_put(vr_piece_lanes *pieces, size_t lane, const vr_curve_piece *piece)
{
    pieces->low[lane] = piece->low;
    pieces->high[lane] = piece->high;
    pieces->angle[lane] = piece->angle;
    for (size_t i = 0; i < 4; i++) {
        pieces->from[i][lane] = piece->from[i];
        pieces->to[i][lane] = piece->to[i];
    }
    unsigned bit = 1U << lane;
    pieces->constants = (uint8_t)((pieces->constants & ~bit) | (piece->shape == VR_PIECE_CONSTANT ? bit : 0));
    pieces->arcs = (uint8_t)((pieces->arcs & ~bit) | (piece->shape == VR_PIECE_ARC ? bit : 0));
}

/* Twice the angle of the point (x, y), where y is not negative and the point is near the unit circle. */
VR_LANE_INLINE void double_angle(vr_lanes *angle, const vr_lanes *x, const vr_lanes *y)
{
    vr_lanes across = VR_LANES_PICK(*x < 0, -*x, *x);
    vr_lane_mask steep = *y > across;
    vr_lanes less = VR_LANES_PICK(steep, across, *y);
    vr_lanes more = VR_LANES_PICK(steep, *y, across);
    /* Past an eighth of a half turn, measure from the diagonal, so that the series is short. */
    vr_lane_mask diagonal = less > more * 0.41421356f;
    vr_lanes t = VR_LANES_PICK(diagonal, less - more, less) / VR_LANES_PICK(diagonal, less + more, more);
    vr_lanes t2 = t * t;
    vr_lanes t4 = t2 * t2;
    vr_lanes series = (t2 * (1.0f / 5) - 1.0f / 3) + t4 * (t2 * (1.0f / 9) - 1.0f / 7) +
                      t4 * t4 * ((t2 * (1.0f / 13) - 1.0f / 11) - t4 * (1.0f / 17.3f));
    vr_lanes a = t + t * t2 * series;
    a = VR_LANES_PICK(diagonal, a + VR_PI_F / 4, a);
    a = VR_LANES_PICK(steep, VR_PI_F / 2 - a, a);
    *angle = 2 * VR_LANES_PICK(*x < 0, VR_PI_F - a, a);
}

VR_LANE_INLINE void follow_arcs(const vr_piece_lanes *pieces, const vr_lanes *weight, vr_lanes rotation[4])
{
    vr_lanes t = *weight * pieces->angle;
    vr_lanes t2 = t * t;
    vr_lanes t4 = t2 * t2;
    vr_lanes sine = t + t * t2 *
                            ((t2 * (1.0f / 120) - 1.0f / 6) + t4 * (t2 * (1.0f / 362880) - 1.0f / 5040) -
                             t4 * t4 * (1.0f / 40540000));
    vr_lanes cosine = 1 + t2 * ((t2 * (1.0f / 24) - 0.5f) + t4 * (t2 * (1.0f / 40320) - 1.0f / 720) +
                                t4 * t4 * (t2 * (1.0f / 485500000) - 1.0f / 3628800));
    vr_lanes x = pieces->from[0] * cosine + pieces->to[0] * sine;
    vr_lanes y = pieces->from[1] * cosine + pieces->to[1] * sine;
    vr_lanes z = pieces->from[2] * cosine + pieces->to[2] * sine;
    vr_lanes w = pieces->from[3] * cosine + pieces->to[3] * sine;

    vr_lanes length = x * x + y * y + z * z;
    for (int i = 0; i < VR_LANES; i++)
        length[i] = sqrtf(length[i]);
    vr_lane_mask turns = length > 1e-15f;
    vr_lanes scale = 1 / length;
    rotation[0] = VR_LANES_PICK(turns, x * scale + 0, VR_LANES_OF(0));
    rotation[1] = VR_LANES_PICK(turns, y * scale + 0, VR_LANES_OF(0));
    rotation[2] = VR_LANES_PICK(turns, z * scale + 0, VR_LANES_OF(1));
    double_angle(&rotation[3], &w, &length);
    rotation[3] = VR_LANES_PICK(turns, rotation[3], VR_LANES_OF(0));
}

VR_LANE_INLINE void take_lanes(vr_lanes value[4], const vr_lanes other[4], int32_t lanes)
{
    vr_lane_mask taken = ((vr_lane_mask){1, 2, 4, 8, 16, 32, 64, 128} & lanes) != 0;
    value[0] = VR_LANES_PICK(taken, other[0], value[0]);
    value[1] = VR_LANES_PICK(taken, other[1], value[1]);
    value[2] = VR_LANES_PICK(taken, other[2], value[2]);
    value[3] = VR_LANES_PICK(taken, other[3], value[3]);
}

VR_LANE_KERNEL(evaluate, (const vr_piece_lanes *pieces, size_t count, float fraction, vr_vec4 *values),
               (pieces, count, fraction, values))
{
    for (const vr_piece_lanes *end = pieces + count; pieces < end; pieces++, values += VR_LANES) {
        vr_lanes weight = (fraction - pieces->low) / (pieces->high - pieces->low);
        const vr_lanes *from = pieces->from;
        const vr_lanes *to = pieces->to;
        vr_lanes value[4] = {from[0] + weight * (to[0] - from[0]), from[1] + weight * (to[1] - from[1]),
                             from[2] + weight * (to[2] - from[2]), from[3] + weight * (to[3] - from[3])};
        if (pieces->arcs) {
            vr_lanes rotation[4];
            follow_arcs(pieces, &weight, rotation);
            take_lanes(value, rotation, pieces->arcs);
        }
        if (pieces->constants)
            take_lanes(value, from, pieces->constants);
        vr_lanes_transpose(value);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            vr_lanes_split(&value[i], &values[i].x, &values[i + 4].x);
    }
}

void vr_piece_lanes_evaluate(const vr_piece_lanes *pieces, size_t count, float fraction, vr_vec4 *values)
{
    evaluate(pieces, count, fraction, values);
}

VR_LANE_KERNEL(follow_one_arc, (const vr_curve_piece *piece, float fraction, vr_rotation *value),
               (piece, fraction, value))
{
    const float *a = piece->from;
    const float *b = piece->to;
    vr_piece_lanes alone = {
        .from = {VR_LANES_OF(a[0]), VR_LANES_OF(a[1]), VR_LANES_OF(a[2]), VR_LANES_OF(a[3])},
        .to = {VR_LANES_OF(b[0]), VR_LANES_OF(b[1]), VR_LANES_OF(b[2]), VR_LANES_OF(b[3])},
        .angle = VR_LANES_OF(piece->angle)};
    vr_lanes weight = VR_LANES_OF((fraction - piece->low) / (piece->high - piece->low));
    vr_lanes rotation[4];
    follow_arcs(&alone, &weight, rotation);
    *value = (vr_rotation){{rotation[0][0], rotation[1][0], rotation[2][0]}, rotation[3][0]};
}

vr_rotation vr_arc_value(const vr_curve_piece *piece, float fraction)
{
    vr_rotation value;
    follow_one_arc(piece, fraction, &value);
    return value;
}
