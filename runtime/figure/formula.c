#include "figure/formula.h"

#include "figure/answers.h"
#include "figure/lettering.h"
#include "figure/svg/plain_svg.h"
#include "figure/text/text.h"
#include "io/program.h"

#include <string.h>
#include <uninorm.h>
#include <unistr.h>

/* The build makes the string JS_typeset of typeset.js. */
#include "runtime/figure/typeset.inc"

/* An answer that starts with one of these is a message: of a mistake in the TeX, or of trouble with the
 * program. */
enum { MISTAKE = '!', TROUBLE = '?' };
enum { MOST_SECONDS = 60, MOST_BYTES = 256 << 20 };
#define MATHJAX_EM 1000.f
/* TeX's letters are smaller for their em than those of most text. */
#define ENLARGEMENT 1.15f

/* The script's hash keeps the answers of another version apart. */
static void write_question(vr_buffer *out, vr_formula formula)
{
    vr_buffer_format(out, "%s %llx\n", formula.is_inline ? "inline" : "display",
                     (unsigned long long)vr_hash_bytes(0, JS_typeset, sizeof JS_typeset));
    vr_buffer_add_bytes(out, formula.tex, formula.length);
}

void vr_formula_batch_add(vr_formula_batch *batch, vr_answers *answers, vr_formula formula)
{
    vr_buffer question = {0};
    write_question(&question, formula);
    vr_map_slot *slot =
        formula.length > VR_LONGEST_FORMULA || question.failed || vr_answers_get(answers, question.chars)
            ? NULL
            : vr_map_add(&batch->asked, vr_hash_bytes(0, question.chars, question.length) | 1);
    if (slot && slot->number++ == 0)
        vr_buffer_add_bytes(&batch->questions, question.chars, question.length + 1);
    vr_buffer_free(&question);
}

void vr_formula_batch_run(vr_formula_batch *batch, vr_answers *answers)
{
    static const char *const troubles[] = {
        [VR_PROGRAM_SUCCEEDED] = "?MathJax gave no answer; install version 3 with: npm install -g mathjax@3",
        [VR_PROGRAM_MISSING] = ("?formulas need Node.js and MathJax; install the package nodejs, and run: "
                                "npm install -g mathjax@3"),
        [VR_PROGRAM_FAILED] = "?MathJax failed; install version 3 with: npm install -g mathjax@3",
        [VR_PROGRAM_STOPPED] =
            "?MathJax took more than a minute over the scene's formulas; use fewer or simpler ones"};
    const vr_buffer *questions = &batch->questions;
    if (questions->length > 0 && !questions->failed) {
        const char *const arguments[] = {
            "node", "-e", JS_typeset, "--", vr_buffer_chars(&answers->data_folder), NULL};
        vr_buffer output = {0};
        vr_program_result result = vr_run_program(
            &(vr_program_call){arguments, vr_buffer_bytes(questions), MOST_SECONDS, MOST_BYTES}, &output);
        size_t read = 0;
        for (const char *question = questions->chars; question < questions->chars + questions->length;
             question += strlen(question) + 1) {
            const char *answer = vr_buffer_chars(&output) + vr_min_size(read, output.length);
            read += strlen(answer) + 1;
            vr_answers_put(answers, question, read <= output.length ? answer : troubles[result],
                           read <= output.length);
        }
        vr_buffer_free(&output);
    }
    vr_buffer_free(&batch->questions);
    vr_map_free(&batch->asked);
}

/* NULL when memory runs out. */
static const char *answer_for(const vr_figure_job *job, vr_formula formula)
{
    if (formula.length > VR_LONGEST_FORMULA)
        return "?a formula may have at most 10,000 characters; split it";
    vr_formula_batch batch = {0};
    vr_formula_batch_add(&batch, job->answers, formula);
    vr_formula_batch_run(&batch, job->answers);
    vr_buffer question = {0};
    write_question(&question, formula);
    const char *answer = question.failed ? NULL : vr_answers_get(job->answers, question.chars);
    vr_buffer_free(&question);
    job->figure->failed |= !answer;
    return answer;
}

static vr_plain_svg_result read_answer(const char *answer, vr_svg_visitor *visit, void *user,
                                       vr_box *view_box)
{
    return vr_read_plain_svg(vr_string_bytes(answer), visit, user, view_box);
}

static void pass_over(const vr_svg_shape *shape, void *user)
{
    (void)shape;
    (void)user;
}

bool vr_measure_formula(const vr_figure_job *job, vr_formula formula, vr_box *box)
{
    const char *answer = answer_for(job, formula);
    if (!answer)
        return false;
    vr_box view = VR_EMPTY_BOX;
    if (*answer == MISTAKE)
        vr_figure_warn(job, "the TeX \"%.*s\" has a mistake, so its source is drawn: %.200s",
                       (int)vr_min_size(formula.length, 60), formula.tex, answer + 1);
    else if (*answer == TROUBLE)
        vr_figure_warn(job, "the source of its TeX is drawn, as %s", answer + 1);
    else if (read_answer(answer, pass_over, NULL, &view) != VR_SVG_IS_PLAIN || vr_box_is_empty(view))
        vr_figure_warn(
            job,
            "the source of its TeX is drawn, as the formula is too deep, or has a \\tag; make it simpler");
    else {
        const float scale = ENLARGEMENT / MATHJAX_EM;
        *box = vr_box_mapped(view, &(vr_plane_map){{scale, 0}, {0, -scale}, {0, 0}});
        return true;
    }
    return false;
}

typedef struct formula_maker {
    const vr_figure_job *job;
    const vr_part *model;
    vr_plane_map to_figure;
    vr_map groups; /* 1 + their parts, by the hash of their key */
} formula_maker;

/* The part of the \key that a shape lies in. It starts where the first of its shapes does. */
static uint32_t group_of(formula_maker *self, const vr_svg_shape *shape, vr_vec2 origin)
{
    vr_figure *figure = self->job->figure;
    if (!shape->group || self->model->kind == VR_PART_NAMELESS)
        return self->model->parent;
    vr_map_slot *slot = vr_map_add(&self->groups, vr_hash_string(0, shape->group) | 1);
    figure->failed |= !slot;
    vr_part group = {.kind = VR_PART_BY_NAME,
                     .parent = self->model->parent,
                     .scope = self->model->scope,
                     .origin = origin,
                     .scale = 1,
                     .box = VR_EMPTY_BOX};
    if (slot && slot->number == 0)
        slot->number = (size_t)vr_figure_add_part(figure, group, shape->group, strlen(shape->group)) + 1;
    return slot ? (uint32_t)slot->number - 1 : VR_NONE;
}

/* An italic a is named "a", and a minus sign "-". */
static void name_shape(const vr_svg_shape *shape, vr_buffer *name)
{
    enum { MINUS_SIGN = 0x2212 };
    unsigned long code = shape->name ? strtoul(shape->name, NULL, 16) : 0;
    uint8_t utf8[8], plain[64];
    size_t length = sizeof plain;
    int size = code > ' ' ? u8_uctomb(utf8, code == MINUS_SIGN ? '-' : (ucs4_t)code, sizeof utf8) : 0;
    uint8_t *normal = size > 0 ? u8_normalize(UNINORM_NFKC, utf8, (size_t)size, plain, &length) : NULL;
    if (normal)
        vr_buffer_add_bytes(name, (const char *)normal, length);
    else
        vr_buffer_add(name, shape->text ? shape->text : "rule");
    if (normal != plain)
        free(normal);
}

/* For a character that TeX's fonts lack, which MathJax sets at 884 to its em. */
static void trace_text(const vr_figure_job *job, const char *text, vr_spline *spline)
{
    vr_typeface *typeface = vr_fonts_typeface(job->fonts, "SERIF", VR_REGULAR_WEIGHT, false);
    vr_set_glyphs glyphs = {0};
    vr_form *form = NULL;
    if (typeface && typeface->font &&
        vr_set_plain_line(job->fonts, typeface, text, VR_FLOW_NATURAL, &glyphs)) {
        vr_warn_of_missing_glyph(job->fonts->shaped.items, glyphs.count, text, job->log, job->place);
        vr_plane_map place = vr_plane_map_of(884, (vr_vec2){0, 0});
        form = vr_form_of_row(
            job->fonts, &(vr_glyph_row){glyphs.items, glyphs.count, text, typeface, false, false}, &place);
    }
    if (form)
        vr_glyph_run_add_curves(form->mesh.outline->glyph_run, spline);
    vr_form_release(form);
    VR_FREE(glyphs);
}

/* What MathJax clips is the straight middle of a brace or an arrow, so moving its points in does as well. */
static void clamp_spline(vr_spline *spline, vr_box box)
{
    for (size_t i = 0; i < spline->cubics.count; i++)
        for (vr_vec2 *p = spline->cubics.items[i].p; p < spline->cubics.items[i].p + 4; p++)
            *p = (vr_vec2){vr_clamp(p->x, box.min.x, box.max.x), vr_clamp(p->y, box.min.y, box.max.y)};
}

static vr_paint paint_of_shape(const formula_maker *self, const vr_svg_shape *shape, float scale)
{
    const vr_paint *own = &shape->paint;
    vr_paint paint = self->job->paint;
    vr_vec4 color = !shape->has_own_color ? paint.fill : own->fill.w > 0 ? own->fill : own->stroke_color;
    paint.family = shape->name || shape->text ? VR_LETTER_OUTLINE : VR_BOX_OUTLINE;
    paint.fill = own->fill.w > 0 ? color : (vr_vec4){0};
    paint.stroke = vr_stroke_scaled(paint.stroke, 1 / scale);
    if (own->stroke_color.w > 0) {
        paint.stroke = vr_stroke_scaled(own->stroke, 1 / MATHJAX_EM);
        paint.stroke_color = color;
    } else if (paint.stroke_color.w == 0) {
        paint.stroke.width = 0.025f; /* for drawing it on */
    }
    return paint;
}

static void add_shape(const vr_svg_shape *shape, void *user)
{
    formula_maker *self = user;
    vr_figure *figure = self->job->figure;
    vr_plane_map map = vr_plane_map_mul(&self->to_figure, &shape->map);
    if (shape->text)
        map.y = vr_scale2(map.y, -1);
    float scale = MATHJAX_EM * vr_min(vr_length2(map.x), vr_length2(map.y));
    if (!(scale > 0) || figure->failed)
        return;
    /* An even scale leaves a glyph's own numbers, so that it is the same form wherever it stands. */
    bool is_even = map.x.y == 0 && map.y.x == 0 && map.x.x == map.y.y && map.x.x > 0;
    vr_plane_map to_part =
        is_even ? vr_plane_map_of(1 / MATHJAX_EM, (vr_vec2){0, 0})
                : (vr_plane_map){vr_scale2(map.x, 1 / scale), vr_scale2(map.y, 1 / scale), {0, 0}};
    vr_spline traced = {0}, spline = {0};
    if (shape->text)
        trace_text(self->job, shape->text, &traced);
    vr_spline_add_spline(&spline, shape->text ? &traced : shape->spline, &to_part);
    if (isfinite(shape->clip.min.x)) {
        vr_plane_map from_figure = vr_plane_map_of(1 / scale, vr_scale2(map.origin, -1 / scale));
        clamp_spline(&spline, vr_box_mapped(vr_box_mapped(shape->clip, &self->to_figure), &from_figure));
    }

    uint32_t group = group_of(self, shape, map.origin);
    vr_part part = {.kind = self->model->kind,
                    .parent = group,
                    .scope = group == self->model->parent ? self->model->scope : group,
                    .origin = map.origin,
                    .scale = scale,
                    .box = vr_spline_bounds(&spline)};
    vr_buffer name = {0};
    name_shape(shape, &name);
    vr_paint paint = paint_of_shape(self, shape, scale);
    vr_figure_add_outline(self->job, vr_figure_add_part(figure, part, vr_buffer_chars(&name), name.length),
                          &spline, &paint);
    figure->failed |= name.failed;
    vr_buffer_free(&name);
    vr_spline_free(&traced);
    vr_spline_free(&spline);
}

void vr_add_formula(const vr_figure_job *job, vr_formula formula, const vr_part *model, vr_vec2 turn)
{
    vr_figure *figure = job->figure;
    const char *answer = answer_for(job, formula);
    float scale = model->scale * ENLARGEMENT / MATHJAX_EM;
    formula_maker self = {job, model, {{scale, 0}, {0, -scale}, model->origin}, {0}};
    size_t first = figure->marks.count;
    figure->failed |= !answer || read_answer(answer, add_shape, &self, &(vr_box){0}) == VR_SVG_OUT_OF_MEMORY;
    vr_map_free(&self.groups);
    vr_figure_deal_turns(figure, first, turn);
}

void vr_make_formula(const vr_figure_job *job, const char *tex, float size, vr_vec2 anchor)
{
    vr_figure *figure = job->figure;
    vr_formula formula = {tex, strlen(tex), false};
    vr_box box;
    if (!*vr_past_blanks(tex))
        return;
    if (!vr_measure_formula(job, formula, &box)) {
        vr_make_text(job, &(vr_text_request){.string = tex,
                                             .family = "TYPEWRITER",
                                             .weight = VR_REGULAR_WEIGHT,
                                             .size = size,
                                             .line_spacing = 1.2f,
                                             .anchor = anchor,
                                             .language = ""});
        return;
    }
    vr_add_formula(job, formula,
                   &(vr_part){.kind = VR_PART_BY_DIFF, .parent = VR_NONE, .scope = VR_NONE, .scale = size},
                   (vr_vec2){0, 1});
    vr_buffer_add(&figure->text, tex);
    figure->box = (vr_box){vr_scale(box.min, size), vr_scale(box.max, size)};
    vr_figure_anchor(figure, anchor);
}
