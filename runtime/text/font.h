/* The private state of a world's fonts: font files, the choice among them, and shaping. Lengths are in ems.
 */
#pragma once

#include "base/log.h"
#include "geom/flat/glyph_run.h"
#include "geom/tessellate.h"
#include "media/image.h"
#include "text/fonts.h"

#include <fontconfig/fontconfig.h>
#include <fribidi.h>
#include <ft2build.h>
#include <hb.h>
#include FT_FREETYPE_H

/* How far the straight edges of a glyph stray from its curves, in its full and its coarse form. */
#define VR_GLYPH_ERROR 0.0012f
#define VR_COARSE_GLYPH_ERROR 0.025f

#define VR_SLANT 0.2f /* of an upright font that stands in for an italic one */

enum { VR_REGULAR_WEIGHT = 400, VR_BOLD_WEIGHT = 700 };

/* A glyph of a font of colour bitmaps. */
typedef struct vr_picture_glyph {
    vr_image image; /* with no pixels if it has none */
    vr_box box;
} vr_picture_glyph;

typedef struct vr_font {
    uint32_t key; /* in a pack; never 0 */
    hb_font_t *shaper;
    FT_Face outlines; /* opened for the first glyph */
    const char *path;
    int index; /* in the file */
    float unit;
    float ascent; /* the part of a line's height that lies above its baseline */
    bool is_slanted;
    bool has_pictures;
    vr_map glyphs, pictures; /* by 1 + their number */
} vr_font;

/* A family in one style, and the fonts that stand in where it lacks a character. */
typedef struct vr_typeface {
    uint64_t key;       /* of its name and style */
    const char *family; /* as a CSS font-family */
    FcPattern *pattern;
    vr_font *font; /* NULL if the machine has none */
    FcFontSet *fallbacks;
    vr_map fallback_of; /* by 1 + the character */
} vr_typeface;

typedef struct vr_shaped_glyph {
    vr_font *font;
    uint32_t number;
    uint32_t byte, end; /* where its characters start and stop in the line */
    vr_vec2 at;
    float advance;
} vr_shaped_glyph;

typedef struct vr_character {
    uint32_t byte;
    vr_font *font;
    hb_script_t script;
} vr_character;

typedef struct vr_shaped_line {
    size_t first, count; /* in `shaped` */
    float length;
    bool right_to_left;
    float stretch, start, offset; /* the layout's */
} vr_shaped_line;

typedef enum vr_family_state { VR_FAMILY_UNKNOWN, VR_FAMILY_ABSENT, VR_FAMILY_PRESENT } vr_family_state;

struct vr_fonts {
    struct vr_pack *pack; /* that an export writes; else NULL */
    FcConfig *config;
    FT_Library freetype;
    hb_buffer_t *buffer;
    vr_map files, typefaces, installed; /* by hashes of their names */
    vr_font *emoji;                     /* NULL if the machine has no such font */
    bool has_sought_emoji;
    vr_arena memory;
    vr_path path;
    vr_tessellator tessellator;

    /* Scratch space for the text that is being laid out. */
    VR_ARRAY(uint32_t) codes;
    VR_ARRAY(vr_character) characters;
    VR_ARRAY(FriBidiLevel) levels; /* odd where a character runs from right to left */
    VR_ARRAY(FriBidiCharType) bidi_types;
    VR_ARRAY(FriBidiBracketType) brackets;
    VR_ARRAY(FriBidiStrIndex) visual_order; /* the characters from left to right */
    VR_ARRAY(vr_shaped_glyph) shaped;
    VR_ARRAY(vr_shaped_line) lines;
};

typedef enum vr_flow {
    VR_FLOW_NATURAL,  /* each script in its own direction */
    VR_FLOW_LEFTWARD, /* all from right to left */
    VR_FLOW_UNJOINED, /* natural, with no optional ligatures */
    VR_FLOW_FIGURES,  /* natural, with digits of equal width */
    VR_FLOW_STACKED   /* in order, with no kerning or ligatures, for a column */
} vr_flow;

static inline uint64_t vr_key_of_name(const char *name, uint64_t variant)
{
    return vr_hash_string(variant, name) | 1U;
}

static inline uint64_t vr_style_number(int weight, bool italic)
{
    return 2 * (uint64_t)weight + italic;
}

/* All of these are false or NULL when memory runs out. */
bool vr_fonts_has_family(vr_fonts *fonts, const char *name, bool *has);
/* `name` is a family that it has. */
vr_typeface *vr_fonts_typeface(vr_fonts *fonts, const char *name, int weight, bool italic);
/* Sets `emoji`. */
bool vr_fonts_seek_emoji(vr_fonts *fonts);
/* The typeface must have a font, which also serves for a character that no font has. */
vr_font *vr_typeface_font_for(vr_fonts *fonts, vr_typeface *typeface, uint32_t character);
/* Fills the fonts' `path`, which stays empty for a glyph that cannot be read. */
bool vr_trace_glyph(vr_fonts *fonts, vr_font *font, uint32_t number);
const vr_glyph *vr_font_glyph(vr_fonts *fonts, vr_font *font, uint32_t number);
vr_picture_glyph *vr_font_picture(vr_fonts *fonts, vr_font *font, uint32_t number);
/* Appends to `shaped`, from left to right along the baseline, and to `lines`. */
bool vr_shape_line(vr_fonts *fonts, vr_typeface *typeface, const char *utf8, const char *language,
                   vr_flow flow);

/* A line in several typefaces, with colour emoji. */
typedef struct vr_styled_line {
    vr_bytes utf8;
    vr_typeface *const *typefaces; /* one for each byte */
    vr_flow flow;
    FriBidiParType direction; /* of its paragraph; FRIBIDI_PAR_ON for that of its first letter */
} vr_styled_line;

/* As vr_shape_line, but each glyph's `at` counts from its own place in the line. */
bool vr_shape_styled(vr_fonts *fonts, const vr_styled_line *line);
/* Warns if a glyph is a font's sign for a character that it lacks. `utf8` is the glyphs' line. */
void vr_warn_of_missing_glyph(const vr_shaped_glyph *glyphs, size_t count, const char *utf8, vr_log *log,
                              vr_place place);

/* What is left to free when the libraries have closed theirs. */
void vr_font_free_glyphs(vr_font *font);
void vr_fonts_free_memory(vr_fonts *fonts);
