/* Formulas in TeX, set by MathJax under Node.js. */
#pragma once

#include "figure/figure.h"

/* Characters in one formula. */
enum { VR_LONGEST_FORMULA = 10000 };

typedef struct vr_formula {
    const char *tex;
    size_t length;
    bool is_inline;
} vr_formula;

/* Formulas that are to be set in one run of the program. All zeroes is an empty one. */
typedef struct vr_formula_batch {
    vr_buffer questions; /* each ends in a NUL */
    vr_map asked;
} vr_formula_batch;

/* Leaves out one that has been set before. */
void vr_formula_batch_add(vr_formula_batch *batch, struct vr_answers *answers, vr_formula formula);
/* Runs the program unless the batch is empty, and frees the batch. */
void vr_formula_batch_run(vr_formula_batch *batch, struct vr_answers *answers);

/* The box of a formula, in ems from the start of its baseline. False, after a warning, if it cannot be set.
 */
bool vr_measure_formula(const vr_figure_job *job, vr_formula formula, vr_box *box);
/* Adds the glyphs and rules of one that can be set. Their parts are like `model`, which gives the start of
 * the baseline and the em. */
void vr_add_formula(const vr_figure_job *job, vr_formula formula, const vr_part *model, vr_vec2 turn);
/* The source stands in for one that cannot be set. */
void vr_make_formula(const vr_figure_job *job, const char *tex, float size, vr_vec2 anchor);
