#include "geom/strips.h"

enum { LARGE_OUTLINE = 4096, SMALL_STRIP = 1024, SAMPLES = 63, DEEPEST_CUT = 32 };

typedef struct cut_line {
    bool is_level; /* y is constant along it, and not x */
    float at;
} cut_line;

static float across(const vr_tessellator *self, cut_line line, uint32_t point)
{
    return line.is_level ? self->contours.points.items[point].y : self->contours.points.items[point].x;
}

static int by_size(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static cut_line median_line(const vr_tessellator *self, const vr_rings *rings, bool is_level)
{
    float samples[SAMPLES];
    cut_line line = {is_level, 0};
    for (size_t i = 0; i < SAMPLES; i++)
        samples[i] = across(self, line, rings->corners.items[i * (rings->corners.count / SAMPLES)]);
    qsort(samples, SAMPLES, sizeof *samples, by_size);
    line.at = samples[SAMPLES / 2];
    return line;
}

/* Nearly: it joins each ring to the next, and not to its own start. */
static size_t edges_cut_by(const vr_tessellator *self, const vr_rings *rings, cut_line line)
{
    size_t count = 0;
    for (size_t i = 1; i < rings->corners.count; i++)
        count += (across(self, line, rings->corners.items[i - 1]) < line.at) !=
                 (across(self, line, rings->corners.items[i]) < line.at);
    return count;
}

/* Where the edge meets the line: at `high`, or at a new point. */
static bool cut_edge(vr_tessellator *self, cut_line line, uint32_t low, uint32_t high, uint32_t *point)
{
    double start = across(self, line, low), end = across(self, line, high);
    *point = high;
    if (end == line.at)
        return true;
    double t = (line.at - start) / (end - start);
    vr_vec2 a = self->contours.points.items[low], b = self->contours.points.items[high];
    vr_vec2 at = {(float)(a.x + t * ((double)b.x - a.x)), (float)(a.y + t * ((double)b.y - a.y))};
    *(line.is_level ? &at.y : &at.x) = line.at;
    *point = (uint32_t)self->contours.points.count;
    return VR_PUSH(self->contours.points, at) &&
           VR_PUSH(self->crossings, (vr_crossing){{low, high, low, low}, {(float)(1 - t), (float)t, 0, 0}});
}

/* Sutherland and Hodgman's clipping, to both sides at once. It keeps every winding number. */
static bool split_rings(vr_tessellator *self, const vr_rings *rings, cut_line line, vr_rings sides[2])
{
    for (size_t ring = 0, first = 0; ring < rings->ends.count; first = rings->ends.items[ring++]) {
        size_t end = rings->ends.items[ring];
        for (size_t i = first; i < end; i++) {
            uint32_t here = rings->corners.items[i], next = rings->corners.items[i + 1 < end ? i + 1 : first],
                     cut = 0;
            bool is_high = across(self, line, here) >= line.at;
            if (!VR_PUSH(sides[is_high].corners, here))
                return false;
            if (is_high != (across(self, line, next) >= line.at) &&
                !(cut_edge(self, line, is_high ? next : here, is_high ? here : next, &cut) &&
                  VR_PUSH(sides[0].corners, cut) && VR_PUSH(sides[1].corners, cut)))
                return false;
        }
        for (vr_rings *side = sides; side < sides + 2; side++)
            if (side->corners.count > (side->ends.count > 0 ? VR_LAST(side->ends) : 0) &&
                !VR_PUSH(side->ends, (uint32_t)side->corners.count))
                return false;
    }
    return true;
}

static void free_rings(vr_rings *rings)
{
    VR_FREE(rings->corners);
    VR_FREE(rings->ends);
}

/* All cuts are parallel, so that none ends in the middle of another, where a crack could show. */
static vr_tessellation fill_strip(vr_tessellator *self, const vr_rings *rings, bool is_level, unsigned depth,
                                  vr_strip_filler *fill)
{
    size_t count = rings->corners.count;
    if (count <= SMALL_STRIP || depth == DEEPEST_CUT)
        return fill(self, rings);
    cut_line line = median_line(self, rings, is_level);
    if (edges_cut_by(self, rings, line) > count / 8)
        return fill(self, rings);

    vr_rings sides[2] = {0};
    vr_tessellation result =
        split_rings(self, rings, line, sides) ? VR_TESSELLATED : VR_TESSELLATION_OUT_OF_MEMORY;
    for (vr_rings *side = sides; side < sides + 2; side++) {
        if (result == VR_TESSELLATED)
            result = side->corners.count < count - count / 16
                         ? fill_strip(self, side, is_level, depth + 1, fill)
                         : fill(self, side);
        free_rings(side);
    }
    return result;
}

vr_tessellation vr_fill_in_strips(vr_tessellator *self, vr_strip_filler *fill)
{
    vr_rings all = {0};
    vr_tessellation result = VR_TESSELLATION_OUT_OF_MEMORY;
    if (VR_RESIZE(all.corners, self->contours.points.count) &&
        VR_RESIZE(all.ends, self->contours.ends.count)) {
        for (uint32_t i = 0; i < all.corners.count; i++)
            all.corners.items[i] = i;
        for (size_t i = 0; i < all.ends.count; i++)
            all.ends.items[i] = self->contours.ends.items[i];
        if (all.corners.count <= LARGE_OUTLINE)
            result = fill(self, &all);
        else
            result = fill_strip(self, &all,
                                edges_cut_by(self, &all, median_line(self, &all, true)) <
                                    edges_cut_by(self, &all, median_line(self, &all, false)),
                                0, fill);
    }
    free_rings(&all);
    return result;
}
