/* Tells holes from outer contours, and pairs the contours of two outlines. */
#include "vob/morph/contours.h"
#include "vob/morph/nearest_pairs.h"

#include <string.h>

enum { STEPS = 6 }; /* of a cubic, where areas and insides are worked out */

typedef enum pairing_round { OUTER_AND_OPEN, HOLES, OPEN_WITH_CLOSED } pairing_round;

typedef struct contour_pairer {
    vr_contour *contours[2];
    uint32_t *partners[2];
    size_t counts[2];
    pairing_round round;
} contour_pairer;

static bool is_within_limits(const vr_spline *spline)
{
    return spline->contours.count <= VR_MOST_MORPHED_CONTOURS &&
           spline->cubics.count <= VR_MOST_MORPHED_CUBICS;
}

bool vr_outlines_can_morph(const vr_spline *source, const vr_spline *destination)
{
    return (is_within_limits(source) && is_within_limits(destination)) ||
           vr_splines_have_same_commands(source, destination);
}

static vr_vec2 sample_of(const vr_contour *contour, size_t step)
{
    return vr_cubic_at(&contour->cubics[step / STEPS % contour->count], (float)(step % STEPS) / STEPS);
}

static float area_of(const vr_contour *contour)
{
    double twice = 0;
    vr_vec2 start = sample_of(contour, 0), before = {0, 0};
    for (size_t step = 1; step < (size_t)contour->count * STEPS; step++) {
        vr_vec2 at = vr_sub2(sample_of(contour, step), start);
        twice += vr_cross2(before, at);
        before = at;
    }
    return (float)(twice / 2);
}

/* An open contour is filled as if it were closed. */
static int winding_round(const vr_contour *contour, vr_vec2 point)
{
    int winding = 0;
    for (size_t i = 0; i < contour->count; i++) {
        const vr_vec2 *p = contour->cubics[i].p;
        if (i + 1 < contour->count && (vr_min(vr_min(p[0].y, p[1].y), vr_min(p[2].y, p[3].y)) > point.y ||
                                       vr_max(vr_max(p[0].y, p[1].y), vr_max(p[2].y, p[3].y)) < point.y))
            continue;
        for (size_t step = i * STEPS; step < (i + 1) * STEPS; step++) {
            vr_vec2 a = vr_sub2(sample_of(contour, step), point),
                    b = vr_sub2(sample_of(contour, step + 1), point);
            winding += a.y <= 0 && b.y > 0 && vr_cross2(a, b) > 0;
            winding -= a.y > 0 && b.y <= 0 && vr_cross2(a, b) < 0;
        }
    }
    return winding;
}

static bool may_hold(const vr_contour *outer, const vr_contour *inner)
{
    vr_box a = vr_box_padded(outer->box, vr_scale2(vr_box_size2(outer->box), 1e-3f)), b = inner->box;
    return fabsf(outer->area) > fabsf(inner->area) && a.min.x <= b.min.x && a.min.y <= b.min.y &&
           a.max.x >= b.max.x && a.max.y >= b.max.y;
}

static void find_holes(vr_contour *contours, size_t count, bool is_even_odd)
{
    for (vr_contour *inner = contours; inner < contours + count; inner++) {
        int winding = 0;
        for (uint32_t i = 0; inner->is_closed && i < count; i++) {
            int around =
                may_hold(&contours[i], inner) ? winding_round(&contours[i], sample_of(inner, STEPS / 2)) : 0;
            winding += around;
            if (around != 0 &&
                (inner->parent == VR_NONE || fabsf(contours[i].area) < fabsf(contours[inner->parent].area)))
                inner->parent = i;
        }
        inner->is_hole = is_even_odd ? winding % 2 != 0 : winding == (inner->area > 0 ? -1 : 1);
    }
}

static void describe_contours(vr_morphed_outline outline, vr_contour *contours)
{
    size_t count = outline.spline->contours.count;
    for (size_t i = 0; i < count; i++) {
        vr_subpath subpath = outline.spline->contours.items[i];
        vr_contour *contour = &contours[i];
        *contour = (vr_contour){.cubics = outline.spline->cubics.items + subpath.first,
                                .count = subpath.count,
                                .is_closed = subpath.is_closed,
                                .thinning = subpath.thinning,
                                .parent = VR_NONE};
        contour->box = vr_cubics_bounds(contour->cubics, contour->count);
        contour->area = area_of(contour);
    }
    if (is_within_limits(outline.spline))
        find_holes(contours, count, outline.is_even_odd);
    for (size_t i = 0; !outline.keeps_start && i < count; i++) {
        /* An open contour keeps its direction, so what lies in it must too. */
        bool may_turn = contours[i].is_closed;
        for (uint32_t outer = contours[i].parent; may_turn && outer != VR_NONE;
             outer = contours[outer].parent)
            may_turn = contours[outer].is_closed;
        contours[i].is_reversed = may_turn && (contours[i].area > 0) == contours[i].is_hole;
    }
}

/* Size counts for more than place, so that the body of a drawing does not trade places with a dot. */
static float travel_between(uint32_t before, uint32_t after, const void *user)
{
    const contour_pairer *self = user;
    const vr_contour *a = &self->contours[VR_SOURCE][before], *b = &self->contours[VR_DESTINATION][after];
    bool may_pair =
        self->round == HOLES
            ? a->is_hole && b->is_hole && self->partners[VR_SOURCE][a->parent] == b->parent
            : !a->is_hole && !b->is_hole && (a->is_closed == b->is_closed) == (self->round == OUTER_AND_OPEN);
    vr_vec2 sizes[] = {vr_box_size2(a->box), vr_box_size2(b->box)};
    return may_pair ? vr_distance2(vr_box_center2(a->box), vr_box_center2(b->box)) +
                          vr_distance2(sizes[0], sizes[1]) - (vr_length2(sizes[0]) + vr_length2(sizes[1])) / 2
                    : INFINITY;
}

/* A hole stays inside its outer contour, wherever that goes. */
static vr_vec2 vanishing_point(const contour_pairer *self, vr_end side, const vr_contour *contour)
{
    if (!contour->is_hole)
        return vr_box_center2(contour->box);
    vr_box outer = self->contours[side][contour->parent].box;
    uint32_t partner = self->partners[side][contour->parent];
    if (partner == VR_NONE)
        return vr_box_center2(outer);
    vr_box other = self->contours[vr_other_end(side)][partner].box;
    vr_vec2 at = vr_box_center2(contour->box), size = vr_box_size2(outer);
    return (vr_vec2){vr_lerp(other.min.x, other.max.x, vr_clamp((at.x - outer.min.x) / size.x, 0, 1)),
                     vr_lerp(other.min.y, other.max.y, vr_clamp((at.y - outer.min.y) / size.y, 0, 1))};
}

static bool have_same_commands(const vr_contour pair[2])
{
    bool are_same = pair[0].count == pair[1].count && pair[0].is_closed == pair[1].is_closed;
    for (size_t i = 0; are_same && i < pair[0].count; i++)
        are_same = vr_cubic_is_line(&pair[0].cubics[i]) == vr_cubic_is_line(&pair[1].cubics[i]);
    return are_same;
}

static void align_contours(const contour_pairer *self, vr_turning turning, bool may_turn_source,
                           vr_outline_morph *morph)
{
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        for (size_t i = 0; i < self->counts[side]; i++) {
            const vr_contour *contour = &self->contours[side][i];
            uint32_t partner = self->partners[side][i];
            morph->ends[side].thinning = contour->thinning;
            morph->ends[vr_other_end(side)].thinning =
                partner == VR_NONE ? 1 : self->contours[vr_other_end(side)][partner].thinning;
            if (partner == VR_NONE) {
                vr_align_with_point(contour, side, vanishing_point(self, side, contour), morph);
            } else if (side == VR_SOURCE) {
                const vr_contour pair[] = {*contour, self->contours[VR_DESTINATION][partner]};
                (have_same_commands(pair) ? vr_align_by_nodes : vr_align_by_length)(
                    pair, may_turn_source || pair[1].is_closed ? turning : VR_NO_TURNING, morph);
            }
        }
    }
}

static bool pair_contours(contour_pairer *self, bool have_same)
{
    for (size_t i = 0; have_same && i < self->counts[VR_SOURCE]; i++)
        have_same = self->contours[VR_SOURCE][i].is_hole == self->contours[VR_DESTINATION][i].is_hole;
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++)
        for (uint32_t i = 0; i < self->counts[side]; i++)
            self->partners[side][i] = have_same ? i : VR_NONE;
    for (self->round = OUTER_AND_OPEN; !have_same && self->round <= OPEN_WITH_CLOSED; self->round++)
        if (!vr_pair_nearest(self->counts, travel_between, self, self->partners))
            return false;
    return true;
}

/* The destination takes the direction of the source's largest contour. */
static void follow_direction(const contour_pairer *self)
{
    float largest = 0;
    for (size_t i = 0; i < self->counts[VR_SOURCE]; i++)
        if (fabsf(self->contours[VR_SOURCE][i].area) > fabsf(largest))
            largest = self->contours[VR_SOURCE][i].area;
    for (size_t i = 0; largest < 0 && i < self->counts[VR_DESTINATION]; i++)
        self->contours[VR_DESTINATION][i].is_reversed ^= self->contours[VR_DESTINATION][i].is_closed;
}

/* If only one keeps its start, that is the source. */
static bool make_turning_destination(vr_outline_morph *morph, const vr_morphed_outline ends[2])
{
    contour_pairer self = {.counts = {ends[0].spline->contours.count, ends[1].spline->contours.count}};
    vr_contour *contours = calloc(self.counts[0] + self.counts[1] + 1, sizeof *contours);
    uint32_t *partners = calloc(self.counts[0] + self.counts[1] + 1, sizeof *partners);
    bool ok = contours && partners;
    for (vr_end side = VR_SOURCE; ok && side <= VR_DESTINATION; side++) {
        self.contours[side] = contours + side * self.counts[0];
        self.partners[side] = partners + side * self.counts[0];
        describe_contours(ends[side], self.contours[side]);
    }
    if (ok && ends[VR_SOURCE].keeps_start && !ends[VR_DESTINATION].keeps_start)
        follow_direction(&self);
    ok = ok && pair_contours(&self, vr_splines_have_same_commands(ends[0].spline, ends[1].spline));
    /* Among several contours, the direction tells which are holes. */
    bool is_alone = self.counts[0] == 1 && self.counts[1] == 1;
    if (ok)
        align_contours(&self,
                       ends[VR_DESTINATION].keeps_start ? VR_NO_TURNING
                       : is_alone                       ? VR_TURNING_AND_BACK
                                                        : VR_TURNING,
                       !ends[VR_SOURCE].keeps_start, morph);
    free(contours);
    free(partners);
    return ok && !morph->ends[0].failed && !morph->ends[1].failed;
}

bool vr_outline_morph_make(vr_outline_morph *morph, const vr_morphed_outline ends[2])
{
    bool is_backwards = ends[VR_DESTINATION].keeps_start && !ends[VR_SOURCE].keeps_start;
    vr_morphed_outline ordered[] = {ends[is_backwards], ends[!is_backwards]};
    if (!is_within_limits(ends[0].spline))
        ordered[0].keeps_start = ordered[1].keeps_start = true;
    bool ok = make_turning_destination(morph, ordered);
    *morph = (vr_outline_morph){{morph->ends[is_backwards], morph->ends[!is_backwards]}};
    return ok;
}

void vr_outline_morph_at(const vr_outline_morph *morph, float f, vr_spline *blended)
{
    const vr_spline *from = &morph->ends[VR_SOURCE], *to = &morph->ends[VR_DESTINATION];
    if (from->cubics.count == 0)
        return;
    blended->failed = !VR_RESIZE(blended->cubics, from->cubics.count) ||
                      !VR_RESIZE(blended->contours, from->contours.count);
    if (blended->failed)
        return;
    memcpy(blended->contours.items, from->contours.items,
           from->contours.count * sizeof *from->contours.items);
    for (size_t i = 0; i < from->cubics.count; i++)
        for (size_t k = 0; k < 4; k++)
            blended->cubics.items[i].p[k] = vr_lerp2(from->cubics.items[i].p[k], to->cubics.items[i].p[k], f);
    /* The ends of a contour that has been cut and turned meet only within rounding. */
    for (size_t c = 0; c < blended->contours.count; c++) {
        vr_subpath contour = blended->contours.items[c];
        blended->contours.items[c].thinning = vr_lerp(contour.thinning, to->contours.items[c].thinning, f);
        if (contour.is_closed)
            blended->cubics.items[contour.first + contour.count - 1].p[3] =
                blended->cubics.items[contour.first].p[0];
    }
}

void vr_outline_morph_free(vr_outline_morph *morph)
{
    vr_spline_free(&morph->ends[VR_SOURCE]);
    vr_spline_free(&morph->ends[VR_DESTINATION]);
}
