/* The curves and the pictures of glyphs, from their font's file. */
#include "media/packed_media.h"
#include "text/packed_text.h"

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

bool vr_trace_glyph(vr_fonts *fonts, vr_font *font, uint32_t number)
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
    vr_pack_image(fonts->pack, vr_key_of_glyph(font, number), (vr_bytes){(const unsigned char *)bytes, size},
                  result, &made->image);
    hb_blob_destroy(png);
    return result == VR_MEDIA_OUT_OF_MEMORY ? NULL : made;
}
