/* The outline of a Text: placed glyphs, whose curves and triangles all Texts share. */
#pragma once

#include "geom/flat/spline.h"
#include "geom/mesh.h"

typedef struct vr_glyph {
    vr_path path; /* in ems, as are the points; outer contours run clockwise */
    const vr_vec2 *points;
    const uint32_t *triangles;
    uint32_t point_count, index_count;
    const struct vr_glyph *coarse; /* the same in fewer triangles, for when it is small */
    const char *file;              /* of its font */
    int index_in_file;
    uint32_t number;
} vr_glyph;

typedef struct vr_placed_glyph {
    const vr_glyph *glyph; /* the font store's */
    vr_vec2 origin, scale; /* of its line */
    vr_vec2 at;            /* in the line, in ems */
    float slant;
    char letters[12]; /* what it stands for, in UTF-8; "" if it shares that with other glyphs */
} vr_placed_glyph;

/* One line, for renderers that keep text as text. */
typedef struct vr_text_line {
    char *utf8;
    vr_vec2 origin; /* the left end of its baseline */
    float size;     /* of the em square */
    float width;    /* as drawn, after length and maxExtent */
    float stretch;  /* that over its natural width */
    bool right_to_left;
    bool is_forced; /* all its characters run that way, whatever their script */
} vr_text_line;

typedef struct vr_glyph_run {
    VR_ARRAY(vr_placed_glyph) glyphs;
    VR_ARRAY(vr_text_line) lines;
    const char *font_family; /* as CSS writes it; the font store's */
    bool bold, italic;
    float coarse_error; /* how far the coarse glyphs stray from their curves */
} vr_glyph_run;

/* Takes NULL. */
void vr_glyph_run_free(vr_glyph_run *glyph_run);
/* A run of these glyphs of another, with no lines. NULL when memory runs out. */
vr_glyph_run *vr_glyph_run_part(const vr_glyph_run *whole, size_t first, size_t count);
/* Adds a line, with a copy of its text. False when memory runs out. */
bool vr_glyph_run_add_line(vr_glyph_run *glyph_run, const char *bytes, size_t length, vr_text_line line);
/* These append the triangles of the glyphs, or of their coarse forms moved by a matrix. False when memory
 * runs out. */
bool vr_glyph_run_add_triangles(const vr_glyph_run *glyph_run, vr_mesh *to);
bool vr_glyph_run_add_coarse(const vr_glyph_run *glyph_run, const vr_mat4 *matrix, vr_mesh *to);

void vr_glyph_run_add_curves(const vr_glyph_run *glyph_run, vr_spline *to);

/* Whether the coarse glyphs cannot be told from the full ones, at so many pixels to a unit. */
static inline bool vr_glyph_run_is_small(const vr_glyph_run *glyph_run, float pixels)
{
    return glyph_run->coarse_error * pixels < 0.2f;
}

static inline vr_vec3 vr_placed_glyph_point(const vr_placed_glyph *placed, vr_vec2 p)
{
    return (vr_vec3){placed->origin.x + (placed->at.x + p.x + placed->slant * p.y) * placed->scale.x,
                     placed->origin.y + (placed->at.y + p.y) * placed->scale.y, 0};
}
