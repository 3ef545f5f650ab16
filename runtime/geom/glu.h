/* GLU's tessellator. A web page has a port of it to JavaScript. */
#pragma once

#include "geom/strips.h"

/* Adds to the triangles and the crossings, or sets `out_of_memory` or `refused`. */
void vr_glu_fill(vr_tessellator *self, const vr_rings *rings);
void vr_glu_free(vr_tessellator *self);
