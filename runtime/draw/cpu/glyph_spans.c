#include "draw/cpu/glyph_spans.h"

#include <string.h>

enum { FEWEST_ROWS_IN_EM = 64, ROWS_IN_PIXEL = 8, MOST_EMS = 16 };

unsigned vr_span_level(float pixels_in_em)
{
    unsigned level = 0;
    while ((float)(FEWEST_ROWS_IN_EM << level) < ROWS_IN_PIXEL * vr_min(pixels_in_em, VR_LARGEST_SPANNED_EM))
        level++;
    return level;
}

static int compare_spans(const void *a, const void *b)
{
    float first = ((const vr_vec2 *)a)->x, second = ((const vr_vec2 *)b)->x;
    return (first > second) - (first < second);
}

/* Each edge is followed from its lower end, so the spans of two triangles that share it meet. */
static vr_vec2 span_of_triangle(const vr_vec2 corners[3], float y)
{
    vr_vec2 span = {INFINITY, -INFINITY};
    for (size_t i = 0; i < 3; i++) {
        vr_vec2 a = corners[i], b = corners[(i + 1) % 3], low = a.y < b.y ? a : b, high = a.y < b.y ? b : a;
        if (low.y < y && y <= high.y) {
            float x = vr_lerp(low.x, high.x, (y - low.y) / (high.y - low.y));
            span = (vr_vec2){vr_min(span.x, x), vr_max(span.y, x)};
        }
    }
    return span;
}

static bool add_row(vr_span_cache *cache, const vr_glyph *glyph, float y)
{
    size_t first = cache->spans.count, kept = first;
    for (const uint32_t *at = glyph->triangles; at < glyph->triangles + glyph->index_count; at += 3) {
        const vr_vec2 corners[] = {glyph->points[at[0]], glyph->points[at[1]], glyph->points[at[2]]};
        int below = (corners[0].y < y) + (corners[1].y < y) + (corners[2].y < y);
        if (below > 0 && below < 3 && !VR_PUSH(cache->spans, span_of_triangle(corners, y)))
            return false;
    }
    if (cache->spans.count == first)
        return true;
    vr_vec2 *spans = cache->spans.items;
    qsort(spans + first, cache->spans.count - first, sizeof *spans, compare_spans);
    for (size_t i = first + 1; i < cache->spans.count; i++) {
        if (spans[i].x <= spans[kept].y)
            spans[kept].y = vr_max(spans[kept].y, spans[i].y);
        else
            spans[++kept] = spans[i];
    }
    cache->spans.count = kept + 1;
    return true;
}

static void *take_span_memory(vr_span_cache *cache, size_t size)
{
    cache->bytes += size;
    return vr_arena_take(&cache->memory, size);
}

static vr_glyph_spans *make_spans(vr_span_cache *cache, const vr_glyph *glyph, unsigned level)
{
    float bottom = INFINITY, top = -INFINITY;
    for (size_t i = 0; i < glyph->point_count; i++) {
        bottom = vr_min(bottom, glyph->points[i].y);
        top = vr_max(top, glyph->points[i].y);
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
        if (!add_row(cache, glyph, vr_lerp(bottom, top, ((float)row + 0.5f) / (float)rows)))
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
    VR_FREE(cache->spans);
    *cache = (vr_span_cache){0};
}
