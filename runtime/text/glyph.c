/* Glyph outlines as triangles, made once for each font. */
#include "text/font.h"

#include FT_OUTLINE_H
#include <string.h>

enum { MOST_STEPS = 32 };

typedef struct pen {
    vr_tessellator *outline;
    float unit;
} pen;

static vr_vec3 in_ems(const pen *self, const FT_Vector *v)
{
    return (vr_vec3){(float)v->x * self->unit, (float)v->y * self->unit, 0};
}

static vr_vec3 pen_position(const pen *self)
{
    vr_vec2 last = VR_LAST(self->outline->points);
    return (vr_vec3){last.x, last.y, 0};
}

/* FreeType returns to the start of each contour, which the tessellator does for itself. */
static void close_contour(vr_tessellator *outline)
{
    if (outline->contour_ends.count > 0)
        VR_LAST(outline->contour_ends) = (uint32_t)--outline->points.count;
}

/* FreeType's callbacks give 0 to go on. */
static int line_to(const FT_Vector *to, void *user)
{
    pen *self = user;
    vr_vec3 p = in_ems(self, to);
    return !VR_PUSH(self->outline->points, (vr_vec2){p.x, p.y});
}

static int move_to(const FT_Vector *to, void *user)
{
    pen *self = user;
    close_contour(self->outline);
    return !VR_PUSH(self->outline->contour_ends, 0) || line_to(to, user);
}

static float curvature(vr_vec3 a, vr_vec3 b, vr_vec3 c)
{
    return vr_length(vr_add(vr_sub(a, b), vr_sub(c, b)));
}

static int add_curve(pen *self, vr_vec3 b, vr_vec3 c, vr_vec3 d)
{
    vr_vec3 a = pen_position(self);
    float stray = 0.75f * vr_max(curvature(a, b, c), curvature(b, c, d));
    int steps = (int)vr_clamp(ceilf(sqrtf(stray / VR_GLYPH_ERROR)), 1, MOST_STEPS);
    for (int i = 1; i <= steps; i++) {
        float t = (float)i / (float)steps;
        vr_vec3 middle = vr_lerp3(b, c, t);
        vr_vec3 p =
            vr_lerp3(vr_lerp3(vr_lerp3(a, b, t), middle, t), vr_lerp3(middle, vr_lerp3(c, d, t), t), t);
        if (!VR_PUSH(self->outline->points, i < steps ? (vr_vec2){p.x, p.y} : (vr_vec2){d.x, d.y}))
            return 1;
    }
    return 0;
}

static int conic_to(const FT_Vector *control, const FT_Vector *to, void *user)
{
    pen *self = user;
    vr_vec3 middle = in_ems(self, control);
    vr_vec3 end = in_ems(self, to);
    return add_curve(self, vr_lerp3(pen_position(self), middle, 2.0f / 3), vr_lerp3(end, middle, 2.0f / 3),
                     end);
}

static int cubic_to(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to, void *user)
{
    pen *self = user;
    return add_curve(self, in_ems(self, first), in_ems(self, second), in_ems(self, to));
}

/* A few fonts put their glyphs together with hints, which need a size. The outline is then in 64ths. */
static FT_Error load_outline(FT_Face face, uint32_t number)
{
    if (!FT_IS_TRICKY(face))
        return FT_Load_Glyph(face, number, FT_LOAD_NO_SCALE);
    FT_Error error = FT_Set_Pixel_Sizes(face, 0, face->units_per_EM);
    return error != 0 ? error : FT_Load_Glyph(face, number, FT_LOAD_NO_BITMAP);
}

/* A glyph that cannot be read has no outline. */
static bool trace_glyph(vr_fonts *fonts, vr_font *font, uint32_t number)
{
    static const FT_Outline_Funcs steps = {
        .move_to = move_to, .line_to = line_to, .conic_to = conic_to, .cubic_to = cubic_to};
    vr_tessellator *outline = &fonts->tessellator;
    outline->points.count = outline->contour_ends.count = 0;
    if (!fonts->freetype && FT_Init_FreeType(&fonts->freetype) != 0)
        return false;
    FT_Error error =
        font->outlines ? 0 : FT_New_Face(fonts->freetype, font->path, font->index, &font->outlines);
    if (error == 0)
        error = load_outline(font->outlines, number);
    if (error != 0 || font->outlines->glyph->format != FT_GLYPH_FORMAT_OUTLINE)
        return error != FT_Err_Out_Of_Memory;

    pen self = {outline, FT_IS_TRICKY(font->outlines) ? font->unit / 64 : font->unit};
    error = FT_Outline_Decompose(&font->outlines->glyph->outline, &steps, &self);
    if (error == 0)
        close_contour(outline);
    else
        outline->points.count = outline->contour_ends.count = 0;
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
    vr_vec2 *points = outline->points.items;
    uint32_t kept = 0;
    uint32_t at = 0;
    for (size_t contour = 0; contour < outline->contour_ends.count; contour++) {
        uint32_t start = kept;
        for (uint32_t end = outline->contour_ends.items[contour], next; at < end; at = next) {
            vr_vec2 from = points[kept++] = points[at];
            for (next = at + 1; next < end; next++)
                if (!chord_fits(from, points[next + 1 < end ? next + 1 : start], points + at + 1, next - at))
                    break;
        }
        outline->contour_ends.items[contour] = kept;
    }
    outline->points.count = kept;
}

static void *keep(vr_arena *memory, const void *items, size_t size)
{
    void *copy = vr_arena_take(memory, vr_max_size(size, 1));
    return copy && size > 0 ? memcpy(copy, items, size) : copy;
}

/* Without a draft, it makes one. */
static vr_glyph *make_glyph(vr_fonts *fonts, vr_font *font, uint32_t number, const vr_glyph *coarse)
{
    vr_tessellator *outline = &fonts->tessellator;
    if (!trace_glyph(fonts, font, number))
        return NULL;
    if (!coarse)
        simplify(outline);
    if (vr_tessellate(outline) == VR_TESSELLATION_OUT_OF_MEMORY)
        return NULL;
    vr_glyph glyph = {
        .points = keep(&fonts->memory, outline->points.items, outline->points.count * sizeof(vr_vec2)),
        .triangles =
            keep(&fonts->memory, outline->triangles.items, outline->triangles.count * sizeof(uint32_t)),
        .point_count = (uint32_t)outline->points.count,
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
    const vr_glyph *coarse = make_glyph(fonts, font, number, NULL);
    slot->pointer = coarse ? make_glyph(fonts, font, number, coarse) : NULL;
    return slot->pointer;
}
