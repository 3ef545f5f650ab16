/* In place of GLU's tessellator: libtess.js, its port. */
#include "geom/glu.h"

#include "web/page.h"

static vr_tessellator *filling;

VR_EXPORT(addCorner) void add_corner(uint32_t point)
{
    filling->out_of_memory |= !VR_PUSH(filling->triangles, point);
}

/* Returns the new point. */
VR_EXPORT(addCrossing)
uint32_t add_crossing(float x, float y, uint32_t a, uint32_t b, uint32_t c, uint32_t d, float weight_a,
                      float weight_b, float weight_c, float weight_d)
{
    vr_crossing crossing = {{a, b, c, d}, {weight_a, weight_b, weight_c, weight_d}};
    filling->out_of_memory |=
        !VR_PUSH(filling->crossings, crossing) || !VR_PUSH(filling->contours.points, (vr_vec2){x, y});
    return (uint32_t)filling->contours.points.count - 1;
}

void vr_glu_fill(vr_tessellator *self, const vr_rings *rings)
{
    filling = self;
    self->refused |= !vr_page_tessellate(self->contours.points.items, rings->corners.items, rings->ends.items,
                                         rings->ends.count, self->is_even_odd);
}

void vr_glu_free(vr_tessellator *self)
{
    (void)self;
}
