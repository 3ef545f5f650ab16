/* Paragraphs, Markdown and code as a figure. */
#pragma once

#include "figure/formula.h"

typedef enum vr_text_align { VR_ALIGN_START, VR_ALIGN_CENTER, VR_ALIGN_END } vr_text_align;
typedef enum vr_match_by { VR_BY_WORD, VR_BY_GLYPH, VR_BY_LINE, VR_BY_NOTHING } vr_match_by;

typedef struct vr_text_request {
    const char *string, *family;
    const char *language; /* "" unless it is code */
    int weight;
    float size, line_spacing, width;
    vr_text_align align;
    vr_vec2 anchor;
    bool is_markdown;
    vr_match_by match_by;
} vr_text_request;

void vr_make_text(const vr_figure_job *job, const vr_text_request *request);
void vr_batch_formulas_of_markdown(vr_formula_batch *batch, struct vr_answers *answers, const char *markdown);
