/* VobText, VobMath and VobNumber. */
#include "base/dedent.h"
#include "codec/url_search.h"
#include "figure/number.h"
#include "figure/text/text.h"
#include "nodes/choice.h"
#include "nodes/vob/figures/figure_node.h"

#include <string.h>

/* clang-format off */
#define SIZED_FIELDS(F)                                                      \
    F(INOUT, SFFloat,  size,   "0.5", .quantity = VR_LENGTH, .range = "[0,)") \
    F(INOUT, SFVec2f,  anchor, "0 0")
#define FONT_FIELDS(F)                                    \
    SIZED_FIELDS(F)                                       \
    F(INOUT, SFString, family, "\"SANS\"")                \
    F(INOUT, SFInt32,  weight, "400", .range = "[1,1000]")
#define TEXT_FIELDS(F)                                                                   \
    VR_FIGURE_FIELDS(F)                                                                  \
    F(INOUT, SFString, string,      "\"\"", .is_content = true)                          \
    F(INOUT, MFString, url,         "[]")                                                \
    FONT_FIELDS(F)                                                                       \
    F(INOUT, SFFloat,  lineSpacing, "1.2",  .range = "[0,)")                             \
    F(INOUT, SFFloat,  width,       "0",    .range = "[0,)", .quantity = VR_LENGTH)      \
    F(INOUT, SFString, align,       "\"start\"")                                         \
    F(INOUT, SFString, markup,      "\"none\"")                                          \
    F(INOUT, SFString, language,    "\"\"")                                              \
    F(INOUT, SFString, matchBy,     "\"word\"")
#define MATH_FIELDS(F)                                  \
    VR_FIGURE_FIELDS(F)                                 \
    F(INOUT, SFString, tex, "\"\"", .is_content = true) \
    SIZED_FIELDS(F)
#define NUMBER_FIELDS(F)               \
    VR_FIGURE_FIELDS(F)                \
    F(INOUT, SFDouble, value,  "0")    \
    F(INOUT, SFString, format, "\"\"") \
    FONT_FIELDS(F)
/* clang-format on */

VR_FIGURE_STRUCT(vob_text, TEXT_FIELDS);
VR_FIGURE_STRUCT(vob_math, MATH_FIELDS);
VR_FIGURE_STRUCT(vob_number, NUMBER_FIELDS);

VR_DECLARE_NODE(VobText);
VR_DECLARE_NODE(VobMath);

static void batch_formulas_of(const vr_node *node, vr_formula_batch *batch, struct vr_answers *answers)
{
    const vob_math *math = node->type == vr_type_VobMath() ? (const vob_math *)node : NULL;
    const vob_text *text = node->type == vr_type_VobText() ? (const vob_text *)node : NULL;
    if (math && *vr_past_blanks(vr_chars(math->tex)))
        vr_formula_batch_add(batch, answers,
                             (vr_formula){vr_chars(math->tex), strlen(vr_chars(math->tex)), false});
    else if (text && vr_same_letters(vr_chars(text->markup), "markdown") &&
             strchr(vr_chars(text->string), '$'))
        vr_batch_formulas_of_markdown(batch, answers, vr_chars(text->string));
}

/* The typesetter is slow to start, so a node that needs it has all the world's formulas set. */
static void typeset_for(const vr_node *node, const vr_figure_job *job)
{
    vr_formula_batch batch = {0};
    const vr_graph *graph = node->graph;
    batch_formulas_of(node, &batch, job->answers);
    for (size_t i = 0; batch.questions.length > 0 && i < graph->nodes.count; i++)
        if (graph->nodes.items[i] && !(graph->nodes.items[i]->flags & (VR_NODE_TEMPLATE | VR_NODE_DEAD)))
            batch_formulas_of(graph->nodes.items[i], &batch, job->answers);
    vr_formula_batch_run(&batch, job->answers);
}

/* Reads L and a number. 0 if there is none. */
static size_t read_line_number(const char **at)
{
    size_t number = 0;
    for (*at += **at == 'L'; vr_is_digit(**at); ++*at)
        number = vr_min_size(10 * number + (size_t)(**at - '0'), UINT32_MAX / 10);
    return number;
}

static const char *skip_lines(const char *text, size_t count)
{
    for (; count > 0 && *text; count--) {
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    return text;
}

static void add_chosen_lines(const vr_url_search *search, vr_buffer *text)
{
    const char *start = vr_buffer_chars(&search->bytes), *end = start + strlen(start), *at = search->fragment;
    size_t first = read_line_number(&at), last = first;
    if (*at == '-') {
        at++;
        last = read_line_number(&at);
    }
    if (*search->fragment && (*at || first == 0 || last < first)) {
        vr_node_warn(search->node, "#%s names no lines, so all of %s is shown; write #L10-L30, or #L10",
                     search->fragment, vr_url_found_name(search));
    } else if (first > 0) {
        start = skip_lines(start, first - 1);
        end = skip_lines(start, last - first + 1);
        if (!*start)
            vr_node_warn(search->node, "%s has no line %zu, so nothing is shown; name earlier lines",
                         vr_url_found_name(search), first);
    }
    vr_buffer_add_dedented(text, start, (size_t)(end - start));
}

static bool read_text_file(const vob_text *self, vr_buffer *text)
{
    vr_url_search search = vr_url_begin(&self->base, &self->url, VR_TEXT_FILE);
    bool is_read = false;
    while (!is_read && self->url.count > 0 && vr_url_next(&search))
        is_read = vr_url_read_decoded(&search, true);
    if (is_read)
        add_chosen_lines(&search, text);
    vr_url_end(&search);
    return is_read;
}

static void make_text(vr_node *node, const vr_figure_job *job, vr_box around)
{
    (void)around;
    static const char *const aligns[] = {
        [VR_ALIGN_START] = "start", [VR_ALIGN_CENTER] = "center", [VR_ALIGN_END] = "end", NULL};
    static const char *const markups[] = {"none", "markdown", NULL};
    static const char *const units[] = {[VR_BY_WORD] = "word",
                                        [VR_BY_GLYPH] = "glyph",
                                        [VR_BY_LINE] = "line",
                                        [VR_BY_NOTHING] = "none",
                                        NULL};
    const vob_text *self = (const vob_text *)node;
    vr_buffer file = {0};
    bool has_file = read_text_file(self, &file);
    job->figure->failed |= file.failed;
    typeset_for(node, job);
    vr_make_text(job, &(vr_text_request){.string = has_file ? vr_buffer_chars(&file) : vr_chars(self->string),
                                         .family = vr_chars(self->family),
                                         .language = vr_chars(self->language),
                                         .weight = self->weight,
                                         .size = self->size,
                                         .line_spacing = self->lineSpacing,
                                         .width = self->width,
                                         .align = (vr_text_align)VR_CHOOSE(self, align, aligns),
                                         .anchor = self->anchor,
                                         .is_markdown = VR_CHOOSE(self, markup, markups) == 1,
                                         .match_by = (vr_match_by)VR_CHOOSE(self, matchBy, units)});
    vr_buffer_free(&file);
}

static void make_math(vr_node *node, const vr_figure_job *job, vr_box around)
{
    (void)around;
    const vob_math *self = (const vob_math *)node;
    typeset_for(node, job);
    vr_make_formula(job, vr_chars(self->tex), self->size, self->anchor);
}

static void make_number(vr_node *node, const vr_figure_job *job, vr_box around)
{
    (void)around;
    const vob_number *self = (const vob_number *)node;
    vr_make_number(job, &(vr_number){self->value, vr_chars(self->format), vr_chars(self->family),
                                     self->weight, self->size, self->anchor});
}

VR_FIGURE_ROLE(vob_text, make_text);
VR_FIGURE_ROLE(vob_math, make_math);
VR_FIGURE_ROLE(vob_number, make_number);

VR_NODE_TYPE(VobText, vob_text, TEXT_FIELDS, VR_FIGURE_NODE, .role = &vob_text_role);
VR_NODE_TYPE(VobMath, vob_math, MATH_FIELDS, VR_FIGURE_NODE, .role = &vob_math_role);
VR_NODE_TYPE(VobNumber, vob_number, NUMBER_FIELDS, VR_FIGURE_NODE, .role = &vob_number_role);
