/* The triangles of glyphs, made once for each font. */
#include "text/font.h"

#include <string.h>

static bool chord_fits(vr_vec2 from, vr_vec2 to, const vr_vec2 *points, size_t count)
{
    vr_vec3 chord = {to.x - from.x, to.y - from.y, 0};
    for (size_t i = 0; i < count; i++) {
        vr_vec3 p = {points[i].x - from.x, points[i].y - from.y, 0};
        vr_vec3 nearest = vr_scale(chord, vr_clamp(vr_dot(p, chord) / vr_dot(chord, chord), 0, 1));
        if (vr_length(vr_sub(p, nearest)) > VR_COARSE_GLYPH_ERROR)
            return false;
    }
    return true;
}

/* Drops each point that an edge can skip. */
static void simplify(vr_tessellator *outline)
{
    vr_vec2 *points = outline->contours.points.items;
    uint32_t kept = 0;
    uint32_t at = 0;
    for (size_t contour = 0; contour < outline->contours.ends.count; contour++) {
        uint32_t start = kept;
        for (uint32_t end = outline->contours.ends.items[contour], next; at < end; at = next) {
            vr_vec2 from = points[kept++] = points[at];
            for (next = at + 1; next < end; next++)
                if (!chord_fits(from, points[next + 1 < end ? next + 1 : start], points + at + 1, next - at))
                    break;
        }
        outline->contours.ends.items[contour] = kept;
    }
    outline->contours.points.count = kept;
}

static void *keep(vr_arena *memory, const void *items, size_t size)
{
    void *copy = vr_arena_take(memory, vr_max_size(size, 1));
    return copy && size > 0 ? memcpy(copy, items, size) : copy;
}

/* With `coarse` NULL, it makes the coarse form. */
static vr_glyph *make_glyph(vr_fonts *fonts, vr_font *font, uint32_t number, vr_path path,
                            const vr_glyph *coarse)
{
    vr_tessellator *outline = &fonts->tessellator;
    if (!vr_path_flatten(&path, VR_PATH_FILL, VR_GLYPH_ERROR, &outline->contours))
        return NULL;
    if (!coarse)
        simplify(outline);
    if (vr_tessellate(outline) == VR_TESSELLATION_OUT_OF_MEMORY)
        return NULL;
    vr_glyph glyph = {.path = path,
                      .points = keep(&fonts->memory, outline->contours.points.items,
                                     outline->contours.points.count * sizeof(vr_vec2)),
                      .triangles = keep(&fonts->memory, outline->triangles.items,
                                        outline->triangles.count * sizeof(uint32_t)),
                      .point_count = (uint32_t)outline->contours.points.count,
                      .index_count = (uint32_t)outline->triangles.count,
                      .coarse = coarse,
                      .file = font->path,
                      .index_in_file = font->index,
                      .number = number};
    return glyph.points && glyph.triangles ? keep(&fonts->memory, &glyph, sizeof glyph) : NULL;
}

const vr_glyph *vr_font_glyph(vr_fonts *fonts, vr_font *font, uint32_t number)
{
    vr_map_slot *slot = vr_map_add(&font->glyphs, (uint64_t)number + 1);
    if (!slot || slot->pointer)
        return slot ? slot->pointer : NULL;
    if (!vr_trace_glyph(fonts, font, number))
        return NULL;
    size_t count = fonts->path.count;
    vr_path path = {keep(&fonts->memory, fonts->path.items, count * sizeof *path.items), count, count};
    const vr_glyph *coarse = path.items ? make_glyph(fonts, font, number, path, NULL) : NULL;
    slot->pointer = coarse ? make_glyph(fonts, font, number, path, coarse) : NULL;
    return slot->pointer;
}

void vr_font_free_glyphs(vr_font *font)
{
    vr_map_free(&font->glyphs);
    for (size_t i = 0; i < font->pictures.capacity; i++)
        if (font->pictures.slots[i].key && font->pictures.slots[i].pointer)
            free(((vr_picture_glyph *)font->pictures.slots[i].pointer)->image.rgba);
    vr_map_free(&font->pictures);
}

void vr_fonts_free_memory(vr_fonts *fonts)
{
    vr_map_free(&fonts->files);
    vr_map_free(&fonts->typefaces);
    vr_map_free(&fonts->installed);
    vr_arena_free(&fonts->memory);
    VR_FREE(fonts->path);
    vr_tessellator_free(&fonts->tessellator);
    VR_FREE(fonts->codes);
    VR_FREE(fonts->characters);
    VR_FREE(fonts->levels);
    VR_FREE(fonts->bidi_types);
    VR_FREE(fonts->brackets);
    VR_FREE(fonts->visual_order);
    VR_FREE(fonts->shaped);
    VR_FREE(fonts->lines);
    free(fonts);
}
