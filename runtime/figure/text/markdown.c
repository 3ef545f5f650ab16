/* CommonMark, through md4c. It knows no [words]{#key}, so each is handed to it as a link. */
#include "figure/text/rich_text.h"

#include <md4c.h>
#include <stdio.h>
#include <string.h>

/* What stands around a key in place of ]{# and }. The character after the < is a noncharacter. */
#define KEY_MARK "\xEF\xB7\x90"
#define KEY_OPENING "](<" KEY_MARK
#define KEY_CLOSING ">)"
#define FLAGS (MD_FLAG_LATEXMATHSPANS | MD_FLAG_NOHTML)

enum { DEEPEST_LIST = 16, LONGEST_KEY = 200 };
#define INDENT 1.4f
#define PARAGRAPH_SPACE 0.6f
#define ITEM_SPACE 0.35f

typedef struct open_list {
    bool is_ordered;
    unsigned next;
} open_list;

typedef struct markdown_reader {
    const vr_figure_job *job;
    vr_rich_text *rich;
    vr_formula_batch *batch; /* if set, the formulas go there, and nothing else is read */
    struct vr_answers *answers;
    vr_letter_style style;
    int bold, italic;
    open_list lists[DEEPEST_LIST];
    unsigned list_depth, quote_depth;
    bool needs_marker, is_verbatim;
    float space;
    vr_buffer verbatim; /* of a formula or a block of code */
} markdown_reader;

static void rewrite_keys(const char *markdown, vr_buffer *out)
{
    for (const char *at = markdown; *at;) {
        const char *found = strstr(at, "]{#");
        size_t plain = found ? (size_t)(found - at) : strlen(at), length = 0;
        while (found && length < LONGEST_KEY && !strchr("{}<>\\\r\n", found[3 + length]))
            length++;
        bool is_key = length > 0 && found[3 + length] == '}';
        vr_buffer_add_bytes(out, at, plain + (found && !is_key));
        if (is_key)
            vr_buffer_format(out, KEY_OPENING "%.*s" KEY_CLOSING, (int)length, found + 3);
        at += plain + (is_key ? length + 4 : found != NULL);
    }
}

/* For what md4c did not take as a link, as in code. */
static void restore_keys(const char *text, size_t length, vr_buffer *out)
{
    bool is_in_key = false;
    for (size_t at = 0; at < length;) {
        const char *sought = is_in_key ? KEY_CLOSING : KEY_OPENING;
        bool is_found = length - at >= strlen(sought) && memcmp(text + at, sought, strlen(sought)) == 0;
        if (is_found)
            vr_buffer_add(out, is_in_key ? "}" : "]{#");
        else
            vr_buffer_add_bytes(out, text + at, 1);
        at += is_found ? strlen(sought) : 1;
        is_in_key ^= is_found;
    }
}

static float indent_of(const markdown_reader *self)
{
    return INDENT * (float)vr_min_size(self->list_depth + self->quote_depth, DEEPEST_LIST);
}

static void need_block(markdown_reader *self)
{
    static const char *const bullets[] = {"\xE2\x80\xA2 ", "\xE2\x80\x93 "};
    vr_rich_text *rich = self->rich;
    if (rich->is_in_block)
        return;
    vr_rich_text_begin_block(rich, indent_of(self), self->space);
    self->space = 0;
    if (!self->needs_marker || rich->failed)
        return;
    open_list *list = &self->lists[(self->list_depth - 1) % DEEPEST_LIST];
    char number[16];
    snprintf(number, sizeof number, "%u. ", list->next++);
    const char *marker = list->is_ordered ? number : bullets[(self->list_depth - 1) % 2];
    vr_rich_text_add(rich, marker, strlen(marker), (vr_letter_style){.is_marker = true});
    VR_LAST(rich->blocks).body = (uint32_t)rich->text.length;
    self->needs_marker = false;
}

static void add_inline_text(markdown_reader *self, const char *text, size_t length)
{
    vr_letter_style style = self->style;
    style.is_bold = self->bold > 0 || style.heading > 0;
    style.is_italic = self->italic > 0 || self->quote_depth > 0;
    need_block(self);
    vr_rich_text_add(self->rich, text, length, style);
}

static void separate_blocks(markdown_reader *self, MD_BLOCKTYPE type)
{
    vr_rich_text_end_block(self->rich);
    self->space =
        vr_max(self->space, self->list_depth > 0 && type != MD_BLOCK_H ? ITEM_SPACE : PARAGRAPH_SPACE);
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *user)
{
    markdown_reader *self = user;
    separate_blocks(self, type);
    if (type == MD_BLOCK_UL || type == MD_BLOCK_OL)
        self->lists[self->list_depth++ % DEEPEST_LIST] =
            (open_list){type == MD_BLOCK_OL, type == MD_BLOCK_OL ? ((MD_BLOCK_OL_DETAIL *)detail)->start : 0};
    if (type == MD_BLOCK_H)
        self->style.heading = (uint8_t)((MD_BLOCK_H_DETAIL *)detail)->level;
    self->quote_depth += type == MD_BLOCK_QUOTE;
    self->needs_marker |= type == MD_BLOCK_LI;
    self->is_verbatim = type == MD_BLOCK_CODE;
    return 0;
}

static void end_code_block(markdown_reader *self, const MD_ATTRIBUTE *language)
{
    char name[32] = "";
    size_t start = self->rich->text.length;
    snprintf(name, sizeof name, "%.*s", (int)vr_min_size(language->size, sizeof name),
             language->text ? language->text : "");
    vr_rich_text_add_lines(self->rich, vr_buffer_chars(&self->verbatim), self->verbatim.length,
                           (vr_text_block){.indent = indent_of(self), .space = self->space},
                           (vr_letter_style){.is_code = true});
    if (*name && !self->batch)
        vr_color_code(self->job, self->rich, start, name);
    vr_buffer_clear(&self->verbatim);
    self->is_verbatim = false;
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *user)
{
    markdown_reader *self = user;
    if (type == MD_BLOCK_CODE)
        end_code_block(self, &((MD_BLOCK_CODE_DETAIL *)detail)->lang);
    if (type == MD_BLOCK_LI && self->needs_marker)
        need_block(self);
    self->list_depth -= type == MD_BLOCK_UL || type == MD_BLOCK_OL;
    self->quote_depth -= type == MD_BLOCK_QUOTE;
    self->style.heading = 0;
    separate_blocks(self, type);
    return 0;
}

/* Returns 1 + where it starts. */
static uint32_t keep_string(vr_rich_text *rich, const char *text, size_t length)
{
    uint32_t start = (uint32_t)rich->strings.length;
    vr_buffer_add_bytes(&rich->strings, text, length);
    vr_buffer_add_bytes(&rich->strings, "", 1);
    rich->failed |= rich->strings.failed;
    return start + 1;
}

static bool is_formula(MD_SPANTYPE type)
{
    return type == MD_SPAN_LATEXMATH || type == MD_SPAN_LATEXMATH_DISPLAY;
}

static int enter_span(MD_SPANTYPE type, void *detail, void *user)
{
    markdown_reader *self = user;
    const size_t mark = strlen(KEY_MARK);
    const MD_ATTRIBUTE *href = type == MD_SPAN_A ? &((MD_SPAN_A_DETAIL *)detail)->href : NULL;
    if (href && href->size > mark && memcmp(href->text, KEY_MARK, mark) == 0)
        self->style.key = keep_string(self->rich, href->text + mark, href->size - mark);
    self->bold += type == MD_SPAN_STRONG;
    self->italic += type == MD_SPAN_EM;
    self->style.is_code = type == MD_SPAN_CODE;
    self->is_verbatim = is_formula(type);
    return 0;
}

static void end_formula(markdown_reader *self, bool is_inline)
{
    vr_rich_text *rich = self->rich;
    vr_formula formula = {vr_buffer_chars(&self->verbatim), self->verbatim.length, is_inline};
    vr_inline_formula made = {.is_inline = is_inline};
    if (self->batch) {
        vr_formula_batch_add(self->batch, self->answers, formula);
    } else if (vr_measure_formula(self->job, formula, &made.box)) {
        made.tex = keep_string(rich, formula.tex, formula.length) - 1;
        rich->failed = rich->failed || !VR_PUSH(rich->formulas, made);
        self->style.formula = (uint32_t)rich->formulas.count;
        add_inline_text(self, "\xEF\xBF\xBC", 3);
    } else {
        self->style.is_code = true;
        add_inline_text(self, formula.tex, formula.length);
    }
    self->style.formula = 0;
    vr_buffer_clear(&self->verbatim);
    self->is_verbatim = false;
}

static int leave_span(MD_SPANTYPE type, void *detail, void *user)
{
    markdown_reader *self = user;
    (void)detail;
    if (is_formula(type))
        end_formula(self, type == MD_SPAN_LATEXMATH);
    self->style.key = type == MD_SPAN_A ? 0 : self->style.key;
    self->bold -= type == MD_SPAN_STRONG;
    self->italic -= type == MD_SPAN_EM;
    self->style.is_code = false;
    return 0;
}

static int take_markdown_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE length, void *user)
{
    markdown_reader *self = user;
    if (type == MD_TEXT_BR) {
        vr_rich_text_end_block(self->rich);
        return 0;
    }
    restore_keys(text, length, &self->verbatim);
    self->rich->failed |= self->verbatim.failed;
    if (!self->is_verbatim) {
        add_inline_text(self, vr_buffer_chars(&self->verbatim), self->verbatim.length);
        vr_buffer_clear(&self->verbatim);
    }
    return 0;
}

static void parse_markdown(markdown_reader *self, const char *markdown)
{
    const MD_PARSER parser = {.flags = FLAGS,
                              .enter_block = enter_block,
                              .leave_block = leave_block,
                              .enter_span = enter_span,
                              .leave_span = leave_span,
                              .text = take_markdown_text};
    vr_buffer linked = {0};
    rewrite_keys(markdown, &linked);
    if (linked.failed || md_parse(vr_buffer_chars(&linked), (MD_SIZE)linked.length, &parser, self) != 0)
        self->rich->failed = true;
    vr_rich_text_end_block(self->rich);
    vr_buffer_free(&linked);
    vr_buffer_free(&self->verbatim);
}

void vr_read_markdown(const vr_figure_job *job, const char *markdown, vr_rich_text *rich)
{
    parse_markdown(&(markdown_reader){.job = job, .rich = rich}, markdown);
    if (!job->pack || rich->failed)
        return;
    vr_pack_record record = {0};
    vr_transfer_rich_text(&record, rich);
    vr_pack_store(job->pack, VR_RECORD_MARKDOWN, vr_hash_string(0, markdown), &record);
}

void vr_batch_formulas_of_markdown(vr_formula_batch *batch, struct vr_answers *answers, const char *markdown)
{
    vr_rich_text unused = {0};
    if (strchr(markdown, '$'))
        parse_markdown(&(markdown_reader){.rich = &unused, .batch = batch, .answers = answers}, markdown);
    vr_rich_text_free(&unused);
}
