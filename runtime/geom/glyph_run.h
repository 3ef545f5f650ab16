/* The mesh of a Text has a box but no triangles of its own: it names glyphs, which all Texts share. */
#pragma once

#include "geom/mesh.h"

typedef struct vr_glyph {
    const vr_vec2 *points; /* in ems */
    const uint32_t *triangles;
    uint32_t point_count, index_count;
    const struct vr_glyph *draft; /* the same in fewer triangles, for when it is small */
    const char *file;             /* of its font */
    int index_in_file;
    uint32_t number;
} vr_glyph;

typedef struct vr_letter {
    const vr_glyph *glyph; /* the font store's */
    vr_vec2 origin, scale; /* of its line */
    vr_vec2 at;            /* in the line, in ems */
    float slant;
} vr_letter;

/* One line, for renderers that keep text as text. */
typedef struct vr_text_run {
    char *utf8;
    vr_vec2 origin; /* the left end of its baseline */
    float size;     /* of the em square */
    float width;    /* as drawn, after length and maxExtent */
    float stretch;  /* that over its natural width */
    bool right_to_left;
} vr_text_run;

typedef struct vr_wording {
    VR_ARRAY(vr_letter) letters;
    VR_ARRAY(vr_text_run) runs;
    const char *font_family; /* as CSS writes it; the font store's */
    bool bold, italic;
    float draft_error;  /* how far the outline of the drafts strays */
    float texture_rate; /* repeats in one unit, or 0 for no texture coordinates */
    vr_vec2 texture_origin;
    vr_mesh *spelled; /* made when first asked for */
} vr_wording;

/* Takes NULL. */
void vr_wording_free(vr_wording *wording);
/* What its triangles take once they are asked for. */
uint64_t vr_wording_spelled_bytes(const vr_wording *wording);
/* Appends the triangles of the glyphs' drafts, moved by a matrix. False when memory runs out. */
bool vr_wording_add_drafts(const vr_wording *wording, const vr_mat4 *matrix, vr_mesh *to);

/* Whether the drafts cannot be told from the glyphs, at so many pixels to a unit. */
static inline bool vr_wording_is_small(const vr_wording *wording, float pixels)
{
    return wording->draft_error * pixels < 0.2f;
}

static inline vr_vec3 vr_letter_point(const vr_letter *letter, vr_vec2 p)
{
    return (vr_vec3){letter->origin.x + (letter->at.x + p.x + letter->slant * p.y) * letter->scale.x,
                     letter->origin.y + (letter->at.y + p.y) * letter->scale.y, 0};
}
