/* Breaks rich text into lines, shapes them and places them. */
#include "figure/text/rich_text.h"
#include "text/breaks.h"

#include <string.h>

/* Its glyphs are first set from 0, and are moved when the width of the whole is known. */
typedef struct set_line {
    size_t first, end;  /* of the glyphs */
    float start, width; /* its indent, and its length after that */
    bool right_to_left;
} set_line;

typedef struct line_setter {
    vr_text_page *page;
    vr_fonts *fonts;
    float *advances;          /* by byte */
    FriBidiParType direction; /* of the block */
    VR_ARRAY(set_line) lines;
} line_setter;

static float size_at(const vr_text_page *page, size_t byte)
{
    static const float headings[] = {1, 1.6f, 1.3f, 1.1f, 1, 1, 1};
    return page->request->size * headings[page->rich->styles.items[byte].heading % VR_COUNT_OF(headings)];
}

static const vr_inline_formula *formula_at(const vr_text_page *page, size_t byte)
{
    uint32_t formula = page->rich->styles.items[byte].formula;
    return formula > 0 ? &page->rich->formulas.items[formula - 1] : NULL;
}

/* Fills the fonts' `shaped`, with bytes that count in the whole text. */
static bool shape_range(const line_setter *self, size_t start, size_t end)
{
    const vr_text_page *page = self->page;
    vr_fonts *fonts = self->fonts;
    bool joins = page->request->match_by != VR_BY_GLYPH && !*page->request->language;
    vr_styled_line line = {{(const unsigned char *)page->rich->text.chars + start, end - start},
                           page->typefaces + start,
                           joins ? VR_FLOW_NATURAL : VR_FLOW_UNJOINED,
                           self->direction};
    fonts->shaped.count = fonts->lines.count = 0;
    if (!vr_shape_styled(fonts, &line))
        return false;
    for (size_t i = 0; i < fonts->shaped.count; i++) {
        vr_shaped_glyph *glyph = &fonts->shaped.items[i];
        glyph->byte += (uint32_t)start;
        glyph->end += (uint32_t)start;
        const vr_inline_formula *formula = formula_at(page, glyph->byte);
        if (formula) {
            glyph->number = 1;
            glyph->advance = formula->box.max.x;
        }
    }
    return true;
}

/* Where the line that starts there ends. A word wider than a line is cut. */
static size_t find_line_end(const line_setter *self, size_t start, size_t end, float room)
{
    const char *text = self->page->rich->text.chars;
    size_t word = start, grapheme = start;
    float width = 0;
    for (size_t at = start; at < end; at++) {
        word = self->page->breaks[at] & VR_BREAKS_LINE ? at : word;
        grapheme = self->page->breaks[at] & VR_BREAKS_GRAPHEME ? at : grapheme;
        width += self->advances[at];
        if (width > room * 1.0001f && text[at] != ' ' && grapheme > start)
            return word > start ? word : grapheme;
    }
    return end;
}

/* Appends the shaped glyphs from that x on, and returns their length. */
static float take_glyphs(const line_setter *self, float x, uint32_t line)
{
    vr_text_page *page = self->page;
    float length = 0;
    vr_warn_of_missing_glyph(self->fonts->shaped.items, self->fonts->shaped.count, page->rich->text.chars,
                             page->job->log, page->job->place);
    for (size_t i = 0; i < self->fonts->shaped.count; i++) {
        vr_shaped_glyph shaped = self->fonts->shaped.items[i];
        vr_set_glyph set = {
            shaped, {x + length, 0}, size_at(page, shaped.byte), line, 0, (uint32_t)page->glyphs.count};
        page->glyphs.items[page->glyphs.count++] = set;
        length += shaped.advance * set.size;
    }
    return length;
}

static bool shape_and_make_room(const line_setter *self, size_t start, size_t end)
{
    return shape_range(self, start, end) &&
           VR_RESERVE(self->page->glyphs, self->page->glyphs.count + self->fonts->shaped.count);
}

static void stack_line(vr_text_page *page, const set_line *line)
{
    float size = page->request->size, above = 0, below = 0;
    for (size_t i = line->first; i < line->end; i++) {
        const vr_set_glyph *glyph = &page->glyphs.items[i];
        const vr_inline_formula *formula = formula_at(page, glyph->shaped.byte);
        size = vr_max(size, glyph->size);
        above = vr_max(above, formula ? (formula->box.max.y + 0.1f) * glyph->size : 0);
        below = vr_max(below, formula ? (0.1f - formula->box.min.y) * glyph->size : 0);
    }
    float half = page->request->line_spacing / 2;
    page->size.y += vr_max(above, size * (half + VR_MIDDLE_OF_LINE));
    for (size_t i = line->first; i < line->end; i++)
        page->glyphs.items[i].pen.y = -page->size.y;
    page->size.y +=
        below > 0 ? vr_max(below, size * (half - VR_MIDDLE_OF_LINE)) : size * (half - VR_MIDDLE_OF_LINE);
}

static bool add_line(line_setter *self, const vr_text_block *block, size_t start, size_t end)
{
    vr_text_page *page = self->page;
    uint32_t number = (uint32_t)self->lines.count;
    set_line line = {.first = page->glyphs.count,
                     .start = block->indent * page->request->size,
                     .right_to_left = FRIBIDI_IS_RTL(self->direction)};
    while (end > start && page->rich->text.chars[end - 1] == ' ')
        end--;
    if (!shape_and_make_room(self, start, end))
        return false;
    line.width = take_glyphs(self, 0, number);
    if (start == block->body && block->body > block->start) {
        size_t first = page->glyphs.count;
        if (!shape_and_make_room(self, block->start, block->body))
            return false;
        float length = take_glyphs(self, line.right_to_left ? line.width : 0, number);
        for (size_t i = first; !line.right_to_left && i < page->glyphs.count; i++)
            page->glyphs.items[i].pen.x -= length;
    }
    line.end = page->glyphs.count;
    stack_line(page, &line);
    page->size.x = vr_max(page->size.x, line.start + line.width);
    return VR_PUSH(self->lines, line);
}

static bool set_block(line_setter *self, const vr_text_block *block)
{
    vr_text_page *page = self->page;
    const vr_text_request *request = page->request;
    page->size.y += block->space * request->size;
    self->direction = page->rich->styles.items[block->body].is_code && *request->language ? FRIBIDI_PAR_LTR
                                                                                          : FRIBIDI_PAR_ON;
    if (!shape_range(self, block->body, block->end))
        return false;
    self->direction = VR_LAST(self->fonts->lines).right_to_left ? FRIBIDI_PAR_RTL : FRIBIDI_PAR_LTR;
    for (size_t i = 0; i < self->fonts->shaped.count; i++) {
        const vr_shaped_glyph *glyph = &self->fonts->shaped.items[i];
        self->advances[glyph->byte] += glyph->advance * size_at(page, glyph->byte);
    }
    float room = request->width > 0 ? request->width - block->indent * request->size : INFINITY;
    size_t start = block->body;
    do {
        size_t end = find_line_end(self, start, block->end, room);
        if (!add_line(self, block, start, end))
            return false;
        start = end;
    } while (start < block->end);
    return true;
}

/* A line that runs from right to left starts at the right. */
static void align_line(const vr_text_page *page, const set_line *line)
{
    float spare = page->size.x - line->start - line->width;
    float from_start = line->start + spare * (float)page->request->align / VR_ALIGN_END;
    float left = line->right_to_left ? page->size.x - from_start - line->width : from_start;
    for (size_t i = line->first; i < line->end; i++)
        page->glyphs.items[i].pen.x += left;
}

bool vr_set_lines(vr_text_page *page)
{
    line_setter self = {.page = page,
                        .fonts = page->job->fonts,
                        .advances = calloc(page->rich->text.length + 1, sizeof(float))};
    bool ok = self.advances != NULL;
    for (size_t i = 0; ok && i < page->rich->blocks.count; i++)
        ok = set_block(&self, &page->rich->blocks.items[i]);
    page->size.x = page->request->width > 0 ? page->request->width : page->size.x;
    for (size_t i = 0; ok && i < self.lines.count; i++)
        align_line(page, &self.lines.items[i]);
    free(self.advances);
    VR_FREE(self.lines);
    return ok;
}
