#include "geom/flat/ears.h"

/* The corners that are left, as a ring that runs anticlockwise. */
typedef struct ear_ring {
    const vr_vec2 *points;
    uint8_t next[VR_MOST_EAR_POINTS], previous[VR_MOST_EAR_POINTS];
    uint8_t reflex[VR_MOST_EAR_POINTS]; /* only such a corner can lie in an ear */
    size_t reflex_count;
    bool is_clipped[VR_MOST_EAR_POINTS];
} ear_ring;

static float turn_at(vr_vec2 a, vr_vec2 b, vr_vec2 c)
{
    return vr_cross2(vr_sub2(b, a), vr_sub2(c, b));
}

static bool holds_a_corner(const ear_ring *ring, vr_vec2 a, vr_vec2 b, vr_vec2 c)
{
    for (size_t i = 0; i < ring->reflex_count; i++) {
        vr_vec2 p = ring->points[ring->reflex[i]];
        if (turn_at(c, a, p) >= 0 && turn_at(a, b, p) >= 0 && turn_at(b, c, p) >= 0 &&
            !ring->is_clipped[ring->reflex[i]] && !vr_same2(p, a) && !vr_same2(p, b) && !vr_same2(p, c))
            return true;
    }
    return false;
}

size_t vr_clip_ears(const vr_vec2 *points, size_t count, uint32_t *indices)
{
    ear_ring ring = {.points = points};
    float area = 0;
    for (size_t i = 2; i < count; i++)
        area += turn_at(points[0], points[i - 1], points[i]);
    uint8_t *forwards = area > 0 ? ring.next : ring.previous,
            *backwards = area > 0 ? ring.previous : ring.next;
    for (size_t i = 0, last = count - 1; i < count; last = i++) {
        forwards[last] = (uint8_t)i;
        backwards[i] = (uint8_t)last;
    }
    for (size_t i = 0; i < count; i++)
        if (turn_at(points[ring.previous[i]], points[i], points[ring.next[i]]) <= 0)
            ring.reflex[ring.reflex_count++] = (uint8_t)i;

    float flat = 1e-7f * fabsf(area);
    size_t written = 0;
    uint8_t at = 0;
    for (size_t left = count, tried = 0; left > 2; at = ring.next[at]) {
        uint8_t before = ring.previous[at], after = ring.next[at];
        float turn = turn_at(points[before], points[at], points[after]);
        if (!(turn >= -flat) ||
            (turn > flat && holds_a_corner(&ring, points[before], points[at], points[after]))) {
            if (++tried > left)
                return 0;
            continue;
        }
        indices[written++] = before;
        indices[written++] = at;
        indices[written++] = after;
        ring.is_clipped[at] = true;
        ring.next[before] = after;
        ring.previous[after] = before;
        /* Skipping a corner halves the ring in each round, which keeps the triangles stout. */
        at = after;
        tried = 0;
        left--;
    }
    return written;
}
