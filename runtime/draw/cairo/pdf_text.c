/* Text in a PDF. Cairo embeds the glyphs that are shown, with the letters that they stand for. */
#include "draw/cairo/painter.h"

#include <cairo-ft.h>
#include <string.h>
#include <unistr.h>

/* In pixels. FreeType takes no size outside these. */
#define SMALLEST_EM 0.01
#define LARGEST_EM 10000.0
#define MOST_STRAY 0.05f

/* From the letter's ems, with y down as Cairo has it, to the picture. False if Cairo would refuse that. */
static bool glyph_matrix(const vr_projection *projection, const vr_placed_glyph *placed,
                         cairo_matrix_t *matrix)
{
    const vr_vec2 ems[] = {{0, 0}, {1, 0}, {0, 1}};
    vr_vec2 at[3];
    for (size_t i = 0; i < VR_COUNT_OF(at); i++) {
        vr_vec3 point = vr_placed_glyph_point(placed, ems[i]);
        if (!vr_projection_find_on_screen(projection, point.x, point.y, &at[i]))
            return false;
    }
    cairo_matrix_init(matrix, at[1].x - at[0].x, at[1].y - at[0].y, at[0].x - at[2].x, at[0].y - at[2].y,
                      at[0].x, at[0].y);
    double longest = fmax(hypot(matrix->xx, matrix->yx), hypot(matrix->xy, matrix->yy));
    return longest < LARGEST_EM && fabs(vr_screen_area(at[0], at[1], at[2])) > SMALLEST_EM * longest &&
           fabsf(at[0].x) + fabsf(at[0].y) < 1e6f;
}

bool vr_text_is_affine(const vr_painter *painter)
{
    for (size_t i = 0; i < painter->glyph_run->glyphs.count; i++) {
        const vr_placed_glyph *placed = &painter->glyph_run->glyphs.items[i];
        vr_vec3 corner = vr_placed_glyph_point(placed, (vr_vec2){1, 1});
        cairo_matrix_t m;
        vr_vec2 seen;
        if (!glyph_matrix(&painter->projection, placed, &m) ||
            !vr_projection_find_on_screen(&painter->projection, corner.x, corner.y, &seen) ||
            !(hypot(m.x0 + m.xx - m.xy - seen.x, m.y0 + m.yx - m.yy - seen.y) < MOST_STRAY))
            return false;
    }
    return true;
}

/* Cairo opens the file itself, since it may keep a face for longer than the world lasts. */
static cairo_font_face_t *face_of(vr_painter *painter, const vr_glyph *glyph)
{
    vr_map_slot *slot = vr_map_add(&painter->fonts, vr_key(glyph->file));
    if (!slot || slot->pointer)
        return slot ? slot->pointer : NULL;
    FcPattern *pattern = FcPatternCreate();
    if (!pattern)
        return NULL;
    if (FcPatternAddString(pattern, FC_FILE, (const FcChar8 *)glyph->file) &&
        FcPatternAddInteger(pattern, FC_INDEX, glyph->index_in_file))
        slot->pointer = cairo_ft_font_face_create_for_pattern(pattern);
    FcPatternDestroy(pattern);
    return slot->pointer;
}

/* Rounding differs from letter to letter, and each new matrix would break the word. */
static bool share_font_and_matrix(const cairo_matrix_t *a, const cairo_matrix_t *b)
{
    double apart = fabs(a->xx - b->xx) + fabs(a->xy - b->xy) + fabs(a->yx - b->yx) + fabs(a->yy - b->yy);
    return apart < 1e-3 * (fabs(a->xx) + fabs(a->yx)) && apart < MOST_STRAY;
}

/* Cairo finds one character for a glyph in the font, which for a ligature is not the letters that one seeks.
 * It refuses Unicode's noncharacters. */
static void show_glyph(cairo_t *cairo, const cairo_glyph_t *glyph, const char *letters)
{
    size_t length = strlen(letters);
    bool is_valid = length > 0 && !u8_check((const uint8_t *)letters, length) &&
                    !strstr(letters, "\xEF\xB7") && !strstr(letters, "\xBF\xBE") &&
                    !strstr(letters, "\xBF\xBF");
    if (is_valid && (unsigned char)letters[0] >= ' ')
        cairo_show_text_glyphs(cairo, letters, (int)length, glyph, 1, &(cairo_text_cluster_t){(int)length, 1},
                               1, 0);
    else
        cairo_show_glyphs(cairo, glyph, 1);
}

bool vr_show_text(vr_painter *painter)
{
    cairo_t *cairo = painter->cairo;
    if (!vr_trace_room_for_text(painter))
        return false;
    if (painter->lighting.around->planes.count > 0)
        cairo_clip(cairo);
    cairo_new_path(cairo);

    cairo_matrix_t in_use = {0};
    for (size_t i = 0; i < painter->glyph_run->glyphs.count; i++) {
        const vr_placed_glyph *placed = &painter->glyph_run->glyphs.items[i];
        cairo_font_face_t *face = face_of(painter, placed->glyph);
        cairo_matrix_t matrix;
        if (!face)
            return false;
        if (!glyph_matrix(&painter->projection, placed, &matrix))
            continue;
        cairo_glyph_t glyph = {placed->glyph->number, matrix.x0, matrix.y0};
        matrix.x0 = matrix.y0 = 0;
        if (!share_font_and_matrix(&in_use, &matrix))
            in_use = matrix;
        cairo_set_font_face(cairo, face);
        cairo_set_font_matrix(cairo, &in_use);
        show_glyph(cairo, &glyph, placed->letters);
    }
    return true;
}

void vr_painter_free_fonts(vr_painter *painter)
{
    for (size_t i = 0; i < painter->fonts.capacity; i++)
        if (painter->fonts.slots[i].key)
            cairo_font_face_destroy(painter->fonts.slots[i].pointer);
    vr_map_free(&painter->fonts);
}
