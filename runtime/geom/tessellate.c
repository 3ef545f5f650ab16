#include "geom/tessellate.h"

#include "geom/glu.h"

/* GLU cannot be stopped once it runs, and its work grows with the square of a tangle, so that is measured
 * first. */
enum { ALWAYS_TAME = 32, MOST_CROSSINGS_PER_EDGE = 4, MOST_PAIRS = 100000000, MORE_PAIRS_PER_EDGE = 256 };

typedef struct edge {
    vr_vec2 left, right;
} edge;

static double orientation_of(vr_vec2 a, vr_vec2 b, vr_vec2 c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

bool vr_polygon_is_convex(const vr_vec2 *points, size_t count)
{
    bool left = false;
    bool right = false;
    int reversals = 0;
    float heading = 0;
    vr_vec2 before = points[count - 1];
    for (size_t i = 0; i < count; i++) {
        vr_vec2 here = points[i];
        vr_vec2 after = points[i + 1 < count ? i + 1 : 0];
        if (here.x == after.x && here.y == after.y)
            continue;
        double side = orientation_of(before, here, after);
        left |= side > 0;
        right |= side < 0;
        if (after.x != here.x) {
            reversals += (after.x - here.x) * heading < 0;
            heading = after.x > here.x ? 1 : -1;
        }
        before = here;
    }
    return !(left && right) && reversals <= 2;
}

static int by_left_end(const void *a, const void *b)
{
    float first = ((const edge *)a)->left.x;
    float second = ((const edge *)b)->left.x;
    return (first > second) - (first < second);
}

static bool edges_cross(edge a, edge b)
{
    return orientation_of(a.left, a.right, b.left) * orientation_of(a.left, a.right, b.right) < 0 &&
           orientation_of(b.left, b.right, a.left) * orientation_of(b.left, b.right, a.right) < 0;
}

static bool are_tangled(vr_tessellator *self, edge *edges, size_t count)
{
    qsort(edges, count, sizeof *edges, by_left_end);
    for (size_t i = 0; i < count; i++) {
        size_t pairs = 0, crossings = 0;
        for (size_t j = i + 1; j < count && edges[j].left.x < edges[i].right.x; j++, pairs++)
            crossings += edges_cross(edges[i], edges[j]);
        if (pairs > self->spare_pairs || crossings > self->spare_crossings)
            return true;
        self->spare_pairs -= pairs;
        self->spare_crossings -= crossings;
    }
    return false;
}

static vr_tessellation check_rings(vr_tessellator *self, const vr_rings *rings)
{
    if (rings->corners.count <= ALWAYS_TAME)
        return VR_TESSELLATED;
    edge *edges = malloc(rings->corners.count * sizeof *edges);
    if (!edges)
        return VR_TESSELLATION_OUT_OF_MEMORY;
    const vr_vec2 *points = self->contours.points.items;
    size_t count = 0;
    for (size_t ring = 0; ring < rings->ends.count; ring++) {
        size_t first = count;
        for (size_t end = rings->ends.items[ring]; count < end; count++) {
            vr_vec2 a = points[rings->corners.items[count]];
            vr_vec2 b = points[rings->corners.items[count + 1 < end ? count + 1 : first]];
            edges[count] = a.x < b.x ? (edge){a, b} : (edge){b, a};
        }
    }
    bool tangled = are_tangled(self, edges, count);
    free(edges);
    return tangled ? VR_TOO_TANGLED : VR_TESSELLATED;
}

static vr_tessellation fill_rings(vr_tessellator *self, const vr_rings *rings)
{
    vr_tessellation verdict = check_rings(self, rings);
    if (verdict != VR_TESSELLATED || rings->corners.count < 3)
        return verdict;
    vr_glu_fill(self, rings);
    return self->out_of_memory ? VR_TESSELLATION_OUT_OF_MEMORY
           : self->refused     ? VR_TOO_TANGLED
                               : VR_TESSELLATED;
}

vr_tessellation vr_tessellate(vr_tessellator *self)
{
    size_t count = self->contours.points.count;
    self->triangles.count = self->crossings.count = 0;
    self->out_of_memory = self->refused = false;
    self->spare_pairs = MOST_PAIRS + (uint64_t)MORE_PAIRS_PER_EDGE * count;
    self->spare_crossings = (uint64_t)MOST_CROSSINGS_PER_EDGE * count;
    for (size_t i = 0; i < count; i++)
        if (!isfinite(self->contours.points.items[i].x) || !isfinite(self->contours.points.items[i].y))
            return VR_TOO_TANGLED;
    if (count < 3)
        return VR_TESSELLATED;

    vr_tessellation result = vr_fill_in_strips(self, fill_rings);
    if (result != VR_TESSELLATED) {
        self->triangles.count = self->crossings.count = 0;
        self->contours.points.count = count;
    }
    return result;
}

void vr_tessellator_free(vr_tessellator *self)
{
    vr_glu_free(self);
    vr_contours_free(&self->contours);
    VR_FREE(self->triangles);
    VR_FREE(self->crossings);
}
