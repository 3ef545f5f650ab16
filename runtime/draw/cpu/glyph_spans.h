/* Glyphs as the spans of evenly spaced rows. An upright glyph is painted from those at a fraction of the cost
 * of its many thin triangles. */
#pragma once

#include "base/arena.h"
#include "base/map.h"
#include "geom/flat/glyph_run.h"

/* Larger glyphs are drawn as triangles. */
#define VR_LARGEST_SPANNED_EM 128.0f

/* All in ems. */
typedef struct vr_glyph_spans {
    float bottom, top;
    float rate; /* rows in an em */
    uint32_t row_count;
    const uint32_t *starts; /* of each row in `spans`, and one more */
    const vr_vec2 *spans;   /* from x to y */
} vr_glyph_spans;

/* All zeroes is an empty one. */
typedef struct vr_span_cache {
    vr_map known;
    vr_arena memory;
    size_t bytes;
    VR_ARRAY(vr_vec2) spans;
} vr_span_cache;

/* The level of detail at which rows are an eighth of a pixel apart or less. */
unsigned vr_span_level(float pixels_in_em);
/* NULL when memory runs out, and for a glyph that is absurdly tall. */
const vr_glyph_spans *vr_span_cache_get(vr_span_cache *cache, const vr_glyph *glyph, unsigned level);
/* Leaves it empty. */
void vr_span_cache_free(vr_span_cache *cache);
