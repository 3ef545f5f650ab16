#include "geom/glu.h"

#include <GL/glu.h>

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

void vr_glu_fill(vr_tessellator *self, const vr_rings *rings)
{
    if (!self->glu)
        self->glu = create_glu();
    vr_arena_reset(&self->labels);
    glu_point *given = vr_arena_take(&self->labels, rings->corners.count * sizeof *given);
    if (!given || !self->glu) {
        self->out_of_memory = true;
        return;
    }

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
}

void vr_glu_free(vr_tessellator *self)
{
    if (self->glu)
        gluDeleteTess(self->glu);
    self->glu = NULL;
    vr_arena_free(&self->labels);
}
