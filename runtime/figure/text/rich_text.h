/* Private to this folder: text with its styles, on its way from a string to a figure. */
#pragma once

#include "base/pack.h"
#include "figure/lettering.h"
#include "figure/text/text.h"

typedef enum vr_token_kind {
    VR_TOKEN_PLAIN,
    VR_TOKEN_KEYWORD,
    VR_TOKEN_TYPE,
    VR_TOKEN_NAME,
    VR_TOKEN_NUMBER,
    VR_TOKEN_STRING,
    VR_TOKEN_COMMENT,
    VR_TOKEN_DIRECTIVE,
    VR_TOKEN_KIND_COUNT
} vr_token_kind;

/* All zeroes is plain text. */
typedef struct vr_letter_style {
    bool is_bold, is_italic, is_code;
    bool is_marker;   /* of a list's item */
    uint8_t heading;  /* its level, or 0 */
    uint8_t token;    /* a vr_token_kind */
    uint32_t key;     /* 1 + where the key of its [words]{#key} starts in `strings` */
    uint32_t formula; /* 1 + its index; its text is then U+FFFC */
} vr_letter_style;

/* Text that starts on a new line. A line feed follows it. */
typedef struct vr_text_block {
    uint32_t start, end;
    uint32_t body;       /* where it starts after its marker, which hangs in its indent */
    float indent, space; /* in ems: before its lines, and above it */
} vr_text_block;

typedef struct vr_inline_formula {
    uint32_t tex; /* where it starts in `strings` */
    bool is_inline;
    vr_box box; /* in ems */
} vr_inline_formula;

/* Once memory runs out, `failed` stays set. */
typedef struct vr_rich_text {
    vr_buffer text, strings;
    VR_ARRAY(vr_letter_style) styles; /* by byte */
    VR_ARRAY(vr_text_block) blocks;
    VR_ARRAY(vr_inline_formula) formulas;
    bool is_in_block, failed;
} vr_rich_text;

/* rich_text.c */
void vr_rich_text_begin_block(vr_rich_text *rich, float indent, float space);
/* Does nothing outside a block. */
void vr_rich_text_end_block(vr_rich_text *rich);
/* Adds to the block. Tabs become spaces, and what is no UTF-8 becomes U+FFFD. */
void vr_rich_text_add(vr_rich_text *rich, const char *text, size_t length, vr_letter_style style);
/* Adds a block for each line, the first like `model`. */
void vr_rich_text_add_lines(vr_rich_text *rich, const char *text, size_t length, vr_text_block model,
                            vr_letter_style style);
void vr_rich_text_free(vr_rich_text *rich);
vr_formula vr_rich_text_formula(const vr_rich_text *rich, uint32_t index);
void vr_transfer_rich_text(vr_pack_record *record, vr_rich_text *rich);

/* markdown.c */
void vr_read_markdown(const vr_figure_job *job, const char *markdown, vr_rich_text *rich);

/* code.c */
/* Sets the tokens of the text from `start` on. */
void vr_color_code(const vr_figure_job *job, vr_rich_text *rich, size_t start, const char *language);
/* One that stands out as the plain colour does, on a dark or a light ground. */
vr_vec4 vr_token_color(vr_token_kind token, vr_vec4 plain);
/* Whether a token of code starts at that byte. */
bool vr_starts_token(const char *text, size_t at);

/* Rich text in lines, with y down from 0 at its top. */
typedef struct vr_text_page {
    const vr_figure_job *job;
    const vr_text_request *request;
    const vr_rich_text *rich;
    uint8_t *breaks;         /* by byte */
    vr_typeface **typefaces; /* by byte */
    vr_set_glyphs glyphs;
    vr_vec2 size;
} vr_text_page;

/* lines.c: fills in the last two. False when memory runs out. */
bool vr_set_lines(vr_text_page *page);
/* parts.c: adds the glyphs to the figure. */
void vr_add_text_parts(vr_text_page *page);
