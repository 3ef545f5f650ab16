/* What the figures that show text share: their font, and glyphs as forms. */
#pragma once

#include "figure/figure.h"
#include "text/font.h"

typedef struct vr_font_choice {
    const char *family;
    int weight;
} vr_font_choice;

/* A shaped glyph in its place. */
typedef struct vr_set_glyph {
    vr_shaped_glyph shaped; /* its `byte` and `end` count in the whole text */
    vr_vec2 pen;            /* on the baseline, where its advance starts */
    float size;
    uint32_t line, part;
    uint32_t order; /* from left to right, line by line */
} vr_set_glyph;

typedef VR_ARRAY(vr_set_glyph) vr_set_glyphs;

/* Glyphs of one line, face and size, from left to right. */
typedef struct vr_glyph_row {
    const vr_set_glyph *glyphs;
    size_t count;
    const char *text; /* the whole */
    const vr_typeface *typeface;
    bool is_bold, is_italic;
} vr_glyph_row;

/* Warns if the family is not installed, and gives "SANS" in its place. False if nothing can be drawn. */
bool vr_check_font(const vr_figure_job *job, vr_font_choice *font);
/* `to_form` takes the glyphs' places to the form's frame, by a scale and a move. NULL when memory runs out.
 */
vr_form *vr_form_of_row(vr_fonts *fonts, const vr_glyph_row *row, const vr_plane_map *to_form);
/* Adds a mark for the job's stroke around the glyphs of a mark, unless the stroke is clear. `scale` is the
 * part's. */
void vr_stroke_glyphs(const vr_figure_job *job, uint32_t part, const vr_mark *glyphs, float scale);
/* Shapes one line, with the pen starting at the origin. False when memory runs out. */
bool vr_set_plain_line(vr_fonts *fonts, vr_typeface *typeface, const char *utf8, vr_flow flow,
                       vr_set_glyphs *glyphs);

/* The share of an em by which the middle of a line lies above its baseline. */
#define VR_MIDDLE_OF_LINE 0.346f

/* In ems, of a label or a number. */
#define VR_LINE_HEIGHT 1.2f
