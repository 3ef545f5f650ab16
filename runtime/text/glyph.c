/* The curves and the triangles of glyphs, made once for each font. */
#include "text/font.h"

#include FT_OUTLINE_H
#include <hb-ot.h>
#include <string.h>

typedef struct pen {
    vr_path *path;
    float unit;
    vr_vec2 at;
} pen;

static vr_vec2 in_ems(const pen *self, const FT_Vector *v)
{
    return (vr_vec2){(float)v->x * self->unit, (float)v->y * self->unit};
}

/* FreeType's callbacks give 0 to go on. */
static int add_glyph_segment(pen *self, vr_path_segment segment)
{
    self->at = segment.points[segment.verb == VR_PATH_CUBIC ? 2 : 0];
    return !VR_PUSH(*self->path, segment);
}

static int close_last_contour(pen *self)
{
    return self->path->count > 0 && add_glyph_segment(self, (vr_path_segment){.verb = VR_PATH_CLOSE});
}

static int move_to(const FT_Vector *to, void *user)
{
    return close_last_contour(user) ||
           add_glyph_segment(user, (vr_path_segment){VR_PATH_MOVE, .points = {in_ems(user, to)}});
}

static int line_to(const FT_Vector *to, void *user)
{
    return add_glyph_segment(user, (vr_path_segment){VR_PATH_LINE, .points = {in_ems(user, to)}});
}

static vr_vec2 two_thirds_towards(vr_vec2 from, vr_vec2 to)
{
    return (vr_vec2){vr_lerp(from.x, to.x, 2.0f / 3), vr_lerp(from.y, to.y, 2.0f / 3)};
}

static int conic_to(const FT_Vector *control, const FT_Vector *to, void *user)
{
    pen *self = user;
    vr_vec2 middle = in_ems(self, control);
    vr_vec2 end = in_ems(self, to);
    return add_glyph_segment(
        self, (vr_path_segment){VR_PATH_CUBIC, .points = {two_thirds_towards(self->at, middle),
                                                          two_thirds_towards(end, middle), end}});
}

static int cubic_to(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to, void *user)
{
    return add_glyph_segment(
        user, (vr_path_segment){VR_PATH_CUBIC,
                                .points = {in_ems(user, first), in_ems(user, second), in_ems(user, to)}});
}

/* A few fonts put their glyphs together with hints, which need a size. The outline is then in 64ths. */
static FT_Error load_outline(FT_Face face, uint32_t number)
{
    if (!FT_IS_TRICKY(face))
        return FT_Load_Glyph(face, number, FT_LOAD_NO_SCALE);
    FT_Error error = FT_Set_Pixel_Sizes(face, 0, face->units_per_EM);
    return error != 0 ? error : FT_Load_Glyph(face, number, FT_LOAD_NO_BITMAP);
}

/* Fills the fonts' `path`, which stays empty for a glyph that cannot be read. False when memory runs out. */
static bool trace_glyph(vr_fonts *fonts, vr_font *font, uint32_t number)
{
    static const FT_Outline_Funcs steps = {
        .move_to = move_to, .line_to = line_to, .conic_to = conic_to, .cubic_to = cubic_to};
    fonts->path.count = 0;
    if (!fonts->freetype && FT_Init_FreeType(&fonts->freetype) != 0)
        return false;
    FT_Error error =
        font->outlines ? 0 : FT_New_Face(fonts->freetype, font->path, font->index, &font->outlines);
    if (error == 0)
        error = load_outline(font->outlines, number);
    if (error != 0 || font->outlines->glyph->format != FT_GLYPH_FORMAT_OUTLINE)
        return error != FT_Err_Out_Of_Memory;

    /* Glyphs of two fonts may overlap, and must not cancel each other when they are filled as one path. */
    FT_Outline *outline = &font->outlines->glyph->outline;
    if (FT_Outline_Get_Orientation(outline) == FT_ORIENTATION_POSTSCRIPT)
        FT_Outline_Reverse(outline);
    pen self = {.path = &fonts->path, .unit = FT_IS_TRICKY(font->outlines) ? font->unit / 64 : font->unit};
    error = FT_Outline_Decompose(outline, &steps, &self);
    if (error == 0)
        error = close_last_contour(&self);
    else
        fonts->path.count = 0;
    return error == 0 || error == FT_Err_Invalid_Outline;
}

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
    if (!trace_glyph(fonts, font, number))
        return NULL;
    size_t count = fonts->path.count;
    vr_path path = {keep(&fonts->memory, fonts->path.items, count * sizeof *path.items), count, count};
    const vr_glyph *coarse = path.items ? make_glyph(fonts, font, number, path, NULL) : NULL;
    slot->pointer = coarse ? make_glyph(fonts, font, number, path, coarse) : NULL;
    return slot->pointer;
}

vr_picture_glyph *vr_font_picture(vr_fonts *fonts, vr_font *font, uint32_t number)
{
    enum { MOST_PIXELS = 1 << 20 };
    vr_map_slot *slot = vr_map_add(&font->pictures, (uint64_t)number + 1);
    if (!slot || slot->pointer)
        return slot ? slot->pointer : NULL;
    vr_picture_glyph *made = slot->pointer = vr_arena_take(&fonts->memory, sizeof *made);
    hb_glyph_extents_t extents;
    if (!made || !hb_font_get_glyph_extents(font->shaper, number, &extents))
        return made;
    vr_vec3 top_left = {(float)extents.x_bearing * font->unit, (float)extents.y_bearing * font->unit, 0};
    made->box = (vr_box){{top_left.x, top_left.y + (float)extents.height * font->unit, 0},
                         {top_left.x + (float)extents.width * font->unit, top_left.y, 0}};
    hb_blob_t *png = hb_ot_color_glyph_reference_png(font->shaper, number);
    unsigned size = 0;
    const char *bytes = hb_blob_get_data(png, &size);
    vr_media_result result =
        vr_image_decode((vr_bytes){(const unsigned char *)bytes, size}, MOST_PIXELS, &made->image);
    hb_blob_destroy(png);
    return result == VR_MEDIA_OUT_OF_MEMORY ? NULL : made;
}
