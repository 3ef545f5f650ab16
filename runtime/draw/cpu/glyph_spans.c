#include "draw/cpu/glyph_spans.h"

#include "text/font.h"

#include <string.h>

enum { FEWEST_ROWS_IN_EM = 64, ROWS_IN_PIXEL = 8, MOST_EMS = 16 };

unsigned vr_span_level(float pixels_in_em)
{
    unsigned level = 0;
    while ((float)(FEWEST_ROWS_IN_EM << level) < ROWS_IN_PIXEL * vr_min(pixels_in_em, VR_LARGEST_SPANNED_EM))
        level++;
    return level;
}

static int compare_crossings(const void *a, const void *b)
{
    float first = ((const vr_edge_crossing *)a)->x, second = ((const vr_edge_crossing *)b)->x;
    return (first > second) - (first < second);
}

static bool find_crossings(vr_span_cache *cache, float y)
{
    const vr_vec2 *points = cache->contours.points.items;
    cache->crossings.count = 0;
    for (uint32_t contour = 0, at = 0; contour < cache->contours.ends.count; contour++) {
        uint32_t end = cache->contours.ends.items[contour];
        for (uint32_t last = end - 1; at < end; last = at++) {
            vr_vec2 a = points[last], b = points[at];
            if ((a.y < y) != (b.y < y) &&
                !VR_PUSH(cache->crossings,
                         (vr_edge_crossing){vr_lerp(a.x, b.x, (y - a.y) / (b.y - a.y)), a.y < y ? 1 : -1}))
                return false;
        }
    }
    if (cache->crossings.count > 0)
        qsort(cache->crossings.items, cache->crossings.count, sizeof(vr_edge_crossing), compare_crossings);
    return true;
}

/* By the nonzero rule. */
static bool add_row(vr_span_cache *cache, float y)
{
    if (!find_crossings(cache, y))
        return false;
    int winding = 0;
    for (size_t i = 0; i < cache->crossings.count; i++) {
        vr_edge_crossing crossing = cache->crossings.items[i];
        if (winding == 0 && !VR_PUSH(cache->spans, (vr_vec2){crossing.x, crossing.x}))
            return false;
        VR_LAST(cache->spans).y = crossing.x;
        winding += crossing.turn;
    }
    return true;
}

static void *take_span_memory(vr_span_cache *cache, size_t size)
{
    cache->bytes += size;
    return vr_arena_take(&cache->memory, size);
}

static vr_glyph_spans *make_spans(vr_span_cache *cache, const vr_glyph *glyph, unsigned level)
{
    if (!vr_path_flatten(&glyph->path, VR_PATH_FILL, VR_GLYPH_ERROR, &cache->contours))
        return NULL;
    float bottom = INFINITY, top = -INFINITY;
    for (size_t i = 0; i < cache->contours.points.count; i++) {
        bottom = vr_min(bottom, cache->contours.points.items[i].y);
        top = vr_max(top, cache->contours.points.items[i].y);
    }
    if (!(top > bottom))
        bottom = top = 0;
    if (!(top - bottom <= MOST_EMS))
        return NULL;
    uint32_t rows = (uint32_t)((top - bottom) * (float)(FEWEST_ROWS_IN_EM << level)) + 1;
    vr_glyph_spans *made = take_span_memory(cache, sizeof *made);
    uint32_t *starts = take_span_memory(cache, (rows + 1) * sizeof *starts);
    if (!made || !starts)
        return NULL;
    cache->spans.count = starts[0] = 0;
    for (uint32_t row = 0; row < rows; row++) {
        if (!add_row(cache, vr_lerp(bottom, top, ((float)row + 0.5f) / (float)rows)))
            return NULL;
        starts[row + 1] = (uint32_t)cache->spans.count;
    }
    vr_vec2 *spans = take_span_memory(cache, (cache->spans.count + 1) * sizeof *spans);
    if (!spans)
        return NULL;
    if (cache->spans.count > 0)
        memcpy(spans, cache->spans.items, cache->spans.count * sizeof *spans);
    *made =
        (vr_glyph_spans){bottom, top, top > bottom ? (float)rows / (top - bottom) : 0, rows, starts, spans};
    return made;
}

const vr_glyph_spans *vr_span_cache_get(vr_span_cache *cache, const vr_glyph *glyph, unsigned level)
{
    /* No level reaches the size of a glyph. */
    uint64_t key = vr_key(glyph) + level;
    const vr_map_slot *known = vr_map_find(&cache->known, key);
    if (known)
        return known->pointer;
    vr_glyph_spans *made = make_spans(cache, glyph, level);
    vr_map_slot *slot = made ? vr_map_add(&cache->known, key) : NULL;
    if (!slot)
        return NULL;
    slot->pointer = made;
    return made;
}

void vr_span_cache_free(vr_span_cache *cache)
{
    vr_map_free(&cache->known);
    vr_arena_free(&cache->memory);
    vr_contours_free(&cache->contours);
    VR_FREE(cache->crossings);
    VR_FREE(cache->spans);
    *cache = (vr_span_cache){0};
}
