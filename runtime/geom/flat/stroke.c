/* A stroke is one strip of triangles between its left and its right side. A library's stroker gives only a
 * border, which would have to be tessellated in every frame of a morph. */
#include "geom/flat/stroke.h"

enum { MOST_ARC_STEPS = 64 };
typedef enum stroke_side { LEFT, RIGHT } stroke_side;

typedef struct stroker {
    const vr_stroke *stroke;
    float half;
    float arc_step; /* the widest angle whose chord is within the tolerance */
    vr_mesh *to;
    uint32_t last[2]; /* the latest point of each side, or VR_NONE */
    bool keeps_sides;
    VR_ARRAY(uint32_t) sides[2];
    VR_ARRAY(vr_vec2) points; /* of the line, with none twice in a row */
    bool failed;
} stroker;

vr_stroke vr_stroke_scaled(vr_stroke stroke, float scale)
{
    stroke.width *= scale;
    stroke.dash_offset *= scale;
    for (uint32_t i = 0; i < stroke.dash_count; i++)
        stroke.dashes[i] *= scale;
    return stroke;
}

float vr_stroke_reach(const vr_stroke *stroke)
{
    float of_caps = stroke->cap == VR_CAP_SQUARE ? sqrtf(2) : 1;
    return stroke->width / 2 * vr_max(of_caps, stroke->join == VR_JOIN_MITER ? stroke->miter_limit : 1);
}

static inline void advance_side(stroker *self, stroke_side side, vr_vec2 point)
{
    vr_mesh *to = self->to;
    uint32_t index = (uint32_t)to->positions.count;
    self->failed = self->failed || !VR_PUSH(to->positions, vr_in_plane(point)) ||
                   !VR_RESERVE(to->indices, to->indices.count + 3);
    if (!self->failed && self->last[LEFT] != VR_NONE && self->last[RIGHT] != VR_NONE) {
        to->indices.items[to->indices.count++] = self->last[LEFT];
        to->indices.items[to->indices.count++] = self->last[RIGHT];
        to->indices.items[to->indices.count++] = index;
    }
    self->last[side] = index;
    self->failed = self->failed || (self->keeps_sides && !VR_PUSH(self->sides[side], index));
}

static void advance_both(stroker *self, vr_vec2 at, vr_vec2 to_left)
{
    advance_side(self, LEFT, vr_add2(at, to_left));
    advance_side(self, RIGHT, vr_sub2(at, to_left));
}

static int arc_steps(const stroker *self, float angle)
{
    return (int)vr_clamp(ceilf(angle / self->arc_step), 1, MOST_ARC_STEPS);
}

/* `way` is the line's direction there. */
static void add_cap(stroker *self, vr_vec2 at, vr_vec2 way, vr_line_cap cap, bool is_start)
{
    vr_vec2 outwards = vr_scale2(way, is_start ? -self->half : self->half),
            across = vr_scale2(vr_left_of(way), self->half);
    if (cap != VR_CAP_ROUND) {
        advance_both(self, cap == VR_CAP_SQUARE ? vr_add2(at, outwards) : at, across);
        return;
    }
    int steps = arc_steps(self, VR_PI_F / 2);
    for (int i = 0; i <= steps; i++) {
        float angle = VR_PI_F / 2 * (float)(is_start ? steps - i : i) / (float)steps;
        advance_both(self, vr_add2(at, vr_scale2(outwards, sinf(angle))), vr_scale2(across, cosf(angle)));
    }
}

static void add_join(stroker *self, vr_vec2 before, vr_vec2 at, vr_vec2 after)
{
    float lengths[] = {vr_distance2(before, at), vr_distance2(at, after)};
    vr_vec2 in = vr_scale2(vr_sub2(at, before), 1 / lengths[0]),
            out = vr_scale2(vr_sub2(after, at), 1 / lengths[1]);
    float sine = vr_cross2(in, out), cosine = vr_dot2(in, out);
    bool inner_sides_meet = self->half * fabsf(sine) < (1 + cosine) * vr_min(lengths[0], lengths[1]) / 2;
    vr_vec2 miter = vr_scale2(vr_left_of(vr_add2(in, out)), self->half / vr_max(1 + cosine, 1e-6f));
    if (inner_sides_meet && cosine > 0 && fabsf(sine) < vr_min(self->arc_step, 0.5f)) {
        advance_both(self, at, miter);
        return;
    }
    stroke_side inner = sine > 0 ? LEFT : RIGHT, outer = sine > 0 ? RIGHT : LEFT;
    float inwards = sine > 0 ? 1 : -1;
    vr_vec2 first = vr_scale2(vr_left_of(in), inwards * self->half),
            last = vr_scale2(vr_left_of(out), inwards * self->half);
    advance_side(self, inner, vr_add2(at, inner_sides_meet ? vr_scale2(miter, inwards) : first));
    advance_side(self, outer, vr_sub2(at, first));
    if (!inner_sides_meet)
        advance_side(self, inner, at);
    float turn = atan2f(fabsf(sine), cosine);
    int steps = self->stroke->join == VR_JOIN_ROUND ? arc_steps(self, turn) : 1;
    for (int i = 1; i < steps; i++) {
        float angle = inwards * turn * (float)i / (float)steps;
        advance_side(
            self, outer,
            vr_sub2(at, vr_add2(vr_scale2(first, cosf(angle)), vr_scale2(vr_left_of(first), sinf(angle)))));
    }
    if (self->stroke->join == VR_JOIN_MITER && cosf(turn / 2) * self->stroke->miter_limit >= 1)
        advance_side(self, outer, vr_sub2(at, vr_scale2(miter, inwards)));
    advance_side(self, outer, vr_sub2(at, last));
    if (!inner_sides_meet)
        advance_side(self, inner, vr_add2(at, last));
}

static vr_vec2 way_between(vr_vec2 from, vr_vec2 to)
{
    return vr_scale2(vr_sub2(to, from), 1 / vr_distance2(from, to));
}

/* A closed line starts and ends in the middle of its first segment, where the two ends meet with no seam. */
static void stroke_points(stroker *self, bool is_closed)
{
    const vr_vec2 *p = self->points.items;
    size_t last = self->points.count - 1;
    vr_line_cap cap = is_closed ? VR_CAP_BUTT : self->stroke->cap;
    vr_vec2 start = is_closed ? vr_lerp2(p[0], p[1], 0.5f) : p[0];
    vr_vec2 way = last > 0 ? way_between(p[0], p[1]) : (vr_vec2){1, 0};
    add_cap(self, start, way, cap, true);
    for (size_t i = 1; i < last + is_closed; i++)
        add_join(self, p[i - 1], p[i], p[i < last ? i + 1 : 1]);
    add_cap(self, is_closed ? start : p[last],
            is_closed || last == 0 ? way : way_between(p[last - 1], p[last]), cap, false);
}

static bool add_border(const stroker *self, vr_contours *border)
{
    size_t left = self->sides[LEFT].count, count = left + self->sides[RIGHT].count;
    for (size_t i = 0; i < count; i++) {
        vr_vec3 p =
            self->to->positions
                .items[i < left ? self->sides[LEFT].items[i] : self->sides[RIGHT].items[count - 1 - i]];
        if (!VR_PUSH(border->points, (vr_vec2){p.x, p.y}))
            return false;
    }
    return VR_PUSH(border->ends, (uint32_t)border->points.count);
}

bool vr_stroke_lines(const vr_contours *lines, const vr_stroke *stroke, const float *widths, float tolerance,
                     vr_mesh *to, vr_contours *border)
{
    stroker self = {.stroke = stroke, .half = stroke->width / 2, .to = to, .keeps_sides = border != NULL};
    size_t likely = 3 * lines->points.count + 16;
    self.failed = !VR_RESERVE(to->positions, to->positions.count + likely) ||
                  !VR_RESERVE(to->indices, to->indices.count + 3 * likely);
    self.arc_step = tolerance > 0 ? 2 * acosf(1 - vr_min(tolerance / self.half, 0.3f)) : VR_PI_F / 8;
    for (uint32_t c = 0, first = 0; !self.failed && c < lines->ends.count; first = lines->ends.items[c++]) {
        const vr_vec2 *p = lines->points.items + first;
        size_t count = lines->ends.items[c] - first;
        self.points.count = self.sides[LEFT].count = self.sides[RIGHT].count = 0;
        self.half = stroke->width / 2 * (widths ? widths[c] : 1);
        self.last[LEFT] = self.last[RIGHT] = VR_NONE;
        self.failed = !VR_RESERVE(self.points, count);
        for (size_t i = 0; !self.failed && i < count; i++)
            if (i == 0 || vr_distance2(p[i], VR_LAST(self.points)) > 1e-5f * (self.half + vr_length2(p[i])))
                self.points.items[self.points.count++] = p[i];
        if (self.points.count > 0)
            stroke_points(&self, self.points.count > 2 && vr_same2(p[0], p[count - 1]));
        self.failed = self.failed || (border && !add_border(&self, border));
    }
    VR_FREE(self.sides[LEFT]);
    VR_FREE(self.sides[RIGHT]);
    VR_FREE(self.points);
    return !self.failed;
}
