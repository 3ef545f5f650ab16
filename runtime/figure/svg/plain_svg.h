/* Reads the outlines of the plain SVG that Cairo and MathJax write. It is no reader of SVG at large. */
#pragma once

#include "figure/figure.h"

/* Its pointers last until the visitor returns. */
typedef struct vr_svg_shape {
    const vr_spline *spline; /* empty for text */
    const char *text;        /* NULL unless it is a text element */
    vr_plane_map map;        /* to the document's frame */
    vr_box clip;             /* in that frame */
    vr_paint paint;          /* its family tells a glyph that Cairo has written */
    bool has_own_color;      /* and not the current one */
    const char *group;       /* the id of the innermost group that has one, or NULL */
    const char *name;        /* MathJax's data-c, or NULL */
} vr_svg_shape;

typedef void vr_svg_visitor(const vr_svg_shape *shape, void *user);

typedef enum vr_plain_svg_result {
    VR_SVG_IS_PLAIN,
    VR_SVG_IS_RICH, /* it has a gradient, an image, a filter, or a mask or clip that is no rectangle; or it is
                       damaged */
    VR_SVG_OUT_OF_MEMORY
} vr_plain_svg_result;

/* Visits the shapes, bottom first, up to what is rich. `view_box` gets the root's, if it has one. */
vr_plain_svg_result vr_read_plain_svg(vr_bytes svg, vr_svg_visitor *visit, void *user, vr_box *view_box);
