#include "geom/tessellate.h"

#include "geom/strips.h"

#include <GL/glu.h>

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

/* GLU knows each point by the address of a label that holds its number. */
static void on_vertex(void *label, void *user)
{
    vr_tessellator *self = user;
    if (!VR_PUSH(self->triangles, *(const uint32_t *)label))
        self->out_of_memory = true;
}

static void on_crossing(const GLdouble at[3], void *labels[4], const GLfloat weights[4], void **made,
                        void *user)
{
    vr_tessellator *self = user;
    *made = labels[0];
    if (!labels[0] || !labels[2])
        return; /* two points that coincide */

    vr_crossing crossing;
    for (size_t i = 0; i < 4; i++) {
        crossing.from[i] = *(const uint32_t *)(labels[i] ? labels[i] : labels[0]);
        crossing.weight[i] = labels[i] ? weights[i] : 0;
    }
    uint32_t *label = vr_arena_take(&self->labels, sizeof *label);
    if (!label || !VR_PUSH(self->crossings, crossing) ||
        !VR_PUSH(self->contours.points, (vr_vec2){(float)at[0], (float)at[1]})) {
        self->out_of_memory = true;
        return;
    }
    *label = (uint32_t)self->contours.points.count - 1;
    *made = label;
}

/* With this callback set, GLU gives separate triangles and no fans or strips. */
static void on_edge_flag(GLboolean flag)
{
    (void)flag;
}

static void on_glu_error(GLenum error, void *user)
{
    vr_tessellator *self = user;
    if (error == GLU_OUT_OF_MEMORY)
        self->out_of_memory = true;
    else
        self->refused = true;
}

static GLUtesselator *create_glu(void)
{
    GLUtesselator *glu = gluNewTess();
    if (!glu)
        return NULL;
    gluTessCallback(glu, GLU_TESS_VERTEX_DATA, (_GLUfuncptr)on_vertex);
    gluTessCallback(glu, GLU_TESS_COMBINE_DATA, (_GLUfuncptr)on_crossing);
    gluTessCallback(glu, GLU_TESS_EDGE_FLAG, (_GLUfuncptr)on_edge_flag);
    gluTessCallback(glu, GLU_TESS_ERROR_DATA, (_GLUfuncptr)on_glu_error);
    gluTessNormal(glu, 0, 0, 1);
    return glu;
}

/* GLU may read a point's place as late as the polygon's end. */
typedef struct glu_point {
    GLdouble at[3];
    uint32_t label;
} glu_point;

static vr_tessellation run_glu(vr_tessellator *self, const vr_rings *rings)
{
    vr_tessellation verdict = check_rings(self, rings);
    if (verdict != VR_TESSELLATED || rings->corners.count < 3)
        return verdict;
    vr_arena_reset(&self->labels);
    glu_point *given = vr_arena_take(&self->labels, rings->corners.count * sizeof *given);
    if (!given)
        return VR_TESSELLATION_OUT_OF_MEMORY;

    gluTessProperty(self->glu, GLU_TESS_WINDING_RULE,
                    self->is_even_odd ? GLU_TESS_WINDING_ODD : GLU_TESS_WINDING_NONZERO);
    gluTessBeginPolygon(self->glu, self);
    for (size_t ring = 0, next = 0; ring < rings->ends.count; ring++) {
        gluTessBeginContour(self->glu);
        for (; next < rings->ends.items[ring]; next++) {
            vr_vec2 point = self->contours.points.items[rings->corners.items[next]];
            given[next] = (glu_point){{point.x, point.y, 0}, rings->corners.items[next]};
            gluTessVertex(self->glu, given[next].at, &given[next].label);
        }
        gluTessEndContour(self->glu);
    }
    gluTessEndPolygon(self->glu);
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

    if (!self->glu)
        self->glu = create_glu();
    vr_tessellation result = self->glu ? vr_fill_in_strips(self, run_glu) : VR_TESSELLATION_OUT_OF_MEMORY;
    if (result != VR_TESSELLATED) {
        self->triangles.count = self->crossings.count = 0;
        self->contours.points.count = count;
    }
    return result;
}

void vr_tessellator_free(vr_tessellator *self)
{
    if (self->glu)
        gluDeleteTess(self->glu);
    self->glu = NULL;
    vr_arena_free(&self->labels);
    vr_contours_free(&self->contours);
    VR_FREE(self->triangles);
    VR_FREE(self->crossings);
}
