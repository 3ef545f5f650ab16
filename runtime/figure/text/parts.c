/* Cuts set text into its parts, and gives each its marks. */
#include "figure/text/rich_text.h"
#include "text/breaks.h"

#include <string.h>
#include <unictype.h>
#include <unistr.h>

typedef struct byte_range {
    uint32_t start, end;
} byte_range;

typedef struct part_maker {
    const vr_text_page *page;
    vr_figure *figure;
    vr_match_by match_by;
    uint32_t key, keyed_part; /* of the [words]{#key} at hand */
    vr_map forms;             /* by their hashes, so that equal words share one */
} part_maker;

static const vr_letter_style *style_at(const vr_text_page *page, size_t byte)
{
    return &page->rich->styles.items[byte];
}

static bool is_space_at(const vr_text_page *page, size_t byte)
{
    ucs4_t code;
    u8_mbtouc(&code, (const uint8_t *)page->rich->text.chars + byte, page->rich->text.length - byte);
    return uc_is_property_white_space(code);
}

static bool starts_part(const part_maker *self, size_t at)
{
    const vr_text_page *page = self->page;
    const vr_letter_style *style = style_at(page, at), *before = style_at(page, at - 1);
    const char *text = page->rich->text.chars;
    if (style->key != before->key || style->formula != before->formula)
        return true;
    if (self->match_by == VR_BY_NOTHING)
        return false;
    if (text[at - 1] == '\n' || style->is_marker != before->is_marker)
        return true;
    if (self->match_by == VR_BY_LINE || (style->is_marker && text[at] != ' ') ||
        !(page->breaks[at] & VR_BREAKS_GRAPHEME))
        return false;
    if (self->match_by == VR_BY_GLYPH || style->is_code != before->is_code)
        return true;
    return style->is_code ? vr_starts_token(text, at) : (page->breaks[at] & VR_BREAKS_WORD) != 0;
}

/* Numbers the part of each byte, and returns how many are no spaces. */
static size_t number_parts(const part_maker *self, uint32_t *parts)
{
    size_t shown = 1;
    parts[0] = 0;
    for (size_t at = 1; at < self->page->rich->text.length; at++) {
        bool starts = starts_part(self, at);
        parts[at] = parts[at - 1] + starts;
        shown += starts && !vr_is_blank(self->page->rich->text.chars[at]);
    }
    return shown;
}

static int by_part(const void *first, const void *second)
{
    const vr_set_glyph *a = first, *b = second;
    return a->part != b->part ? (a->part > b->part) - (a->part < b->part)
                              : (a->order > b->order) - (a->order < b->order);
}

static vr_form *share_form(part_maker *self, vr_form *form)
{
    vr_map_slot *slot = form && !self->figure->failed ? vr_map_add(&self->forms, form->hash | 1) : NULL;
    if (slot && !slot->pointer)
        slot->pointer = form;
    if (!slot || slot->pointer == form)
        return form;
    vr_form_release(form);
    return vr_form_retain(slot->pointer);
}

static bool are_one_row(const vr_text_page *page, const vr_set_glyph *a, const vr_set_glyph *b)
{
    return a->order + 1 == b->order && a->line == b->line && a->size == b->size &&
           !a->shaped.font->has_pictures && !b->shaped.font->has_pictures &&
           page->typefaces[a->shaped.byte] == page->typefaces[b->shaped.byte] &&
           style_at(page, a->shaped.byte)->token == style_at(page, b->shaped.byte)->token;
}

static vr_vec2 turn_of(const vr_text_page *page, const vr_set_glyph *first, const vr_set_glyph *last)
{
    float length = (float)page->rich->text.length - 1;
    return (vr_vec2){(float)vr_min_size(first->shaped.byte, last->shaped.byte) / length,
                     (float)vr_max_size(first->shaped.end, last->shaped.end) / length};
}

static void add_picture(const part_maker *self, const vr_set_glyph *glyph, uint32_t part,
                        const vr_plane_map *to_part)
{
    const vr_figure_job *job = self->page->job;
    vr_picture_glyph *picture = vr_font_picture(job->fonts, glyph->shaped.font, glyph->shaped.number);
    self->figure->failed |= !picture;
    if (!picture || !picture->image.rgba)
        return;
    vr_plane_map place = vr_plane_map_of(glyph->size, glyph->pen);
    place = vr_plane_map_mul(to_part, &place);
    vr_figure_add_mark(
        job, part,
        (vr_mark){.form = vr_form_of_image(&picture->image, false, vr_box_mapped(picture->box, &place)),
                  .color = {1, 1, 1, job->paint.fill.w},
                  .pen = VR_NO_PEN,
                  .turn = turn_of(self->page, glyph, glyph)});
}

static void add_row(part_maker *self, const vr_set_glyph *glyphs, size_t count, uint32_t part,
                    const vr_plane_map *to_part)
{
    const vr_text_page *page = self->page;
    const vr_letter_style *style = style_at(page, glyphs->shaped.byte);
    vr_glyph_row row = {glyphs,
                        count,
                        page->rich->text.chars,
                        page->typefaces[glyphs->shaped.byte],
                        style->is_bold || page->request->weight >= VR_BOLD_WEIGHT,
                        style->is_italic};
    vr_mark mark = {.form = share_form(self, vr_form_of_row(page->job->fonts, &row, to_part)),
                    .color = vr_token_color(style->token, page->job->paint.fill),
                    .pen = VR_NO_PEN,
                    .turn = turn_of(page, glyphs, glyphs + count - 1)};
    vr_figure_add_mark(page->job, part, mark);
    if (!self->figure->failed)
        vr_stroke_glyphs(page->job, part, &mark, 1 / to_part->x.x);
}

/* The part that `[words]{#key}` makes, or VR_NONE outside one. */
static uint32_t keyed_part_of(part_maker *self, uint32_t key, vr_vec2 origin)
{
    if (key != self->key && key > 0) {
        const char *name = self->page->rich->strings.chars + key - 1;
        vr_part part = {.kind = VR_PART_BY_NAME_OUTSIDE,
                        .parent = VR_NONE,
                        .scope = VR_NONE,
                        .origin = origin,
                        .scale = 1,
                        .box = VR_EMPTY_BOX};
        self->keyed_part = vr_figure_add_part(self->figure, part, name, strlen(name));
    }
    self->key = key;
    return key > 0 ? self->keyed_part : VR_NONE;
}

/* Its origin is where its first letter's advance starts, which in a right-to-left word is at the right. */
static vr_part describe_part(part_maker *self, const vr_set_glyph *glyphs, size_t count, byte_range *bytes)
{
    const vr_set_glyph *lead = glyphs;
    *bytes = (byte_range){glyphs->shaped.byte, glyphs->shaped.end};
    for (const vr_set_glyph *glyph = glyphs; glyph < glyphs + count; glyph++) {
        lead = glyph->shaped.byte < lead->shaped.byte ? glyph : lead;
        bytes->end = (uint32_t)vr_max_size(bytes->end, glyph->shaped.end);
    }
    bytes->start = lead->shaped.byte;
    vr_vec2 origin = {lead->pen.x + (lead > glyphs ? lead->shaped.advance * lead->size : 0), lead->pen.y};
    uint32_t parent = keyed_part_of(self, style_at(self->page, bytes->start)->key, origin);
    vr_part part = {.kind = self->match_by == VR_BY_NOTHING ? VR_PART_NAMELESS : VR_PART_BY_DIFF,
                    .parent = parent,
                    .scope = parent,
                    .origin = origin,
                    .scale = lead->size,
                    .box = VR_EMPTY_BOX};
    for (const vr_set_glyph *glyph = glyphs; glyph < glyphs + count; glyph++) {
        vr_vec2 pen = vr_scale2(vr_sub2(glyph->pen, origin), 1 / part.scale);
        part.box = vr_box_add(part.box, (vr_vec3){pen.x, pen.y + VR_MIDDLE_OF_LINE - 0.6f, 0});
        part.box = vr_box_add(part.box, (vr_vec3){pen.x + glyph->shaped.advance * glyph->size / part.scale,
                                                  pen.y + VR_MIDDLE_OF_LINE + 0.6f, 0});
    }
    return part;
}

static void add_part(part_maker *self, const vr_set_glyph *glyphs, size_t count)
{
    const vr_text_page *page = self->page;
    for (; count > 0 && is_space_at(page, glyphs->shaped.byte); count--)
        glyphs++;
    while (count > 0 && is_space_at(page, glyphs[count - 1].shaped.byte))
        count--;
    if (count == 0)
        return;
    byte_range bytes;
    vr_part part = describe_part(self, glyphs, count, &bytes);
    uint32_t formula = style_at(page, bytes.start)->formula;
    if (formula > 0) {
        vr_add_formula(page->job, vr_rich_text_formula(page->rich, formula - 1), &part,
                       turn_of(page, glyphs, glyphs));
        return;
    }
    uint32_t index = vr_figure_add_part(self->figure, part, page->rich->text.chars + bytes.start,
                                        part.kind == VR_PART_NAMELESS ? 0 : bytes.end - bytes.start);
    vr_plane_map to_part = vr_plane_map_of(1 / part.scale, vr_scale2(part.origin, -1 / part.scale));
    for (size_t first = 0, end; first < count && !self->figure->failed; first = end) {
        for (end = first + 1; end < count && are_one_row(page, &glyphs[end - 1], &glyphs[end]);)
            end++;
        if (glyphs[first].shaped.font->has_pictures)
            add_picture(self, &glyphs[first], index, &to_part);
        else
            add_row(self, glyphs + first, end - first, index, &to_part);
    }
}

void vr_add_text_parts(vr_text_page *page)
{
    part_maker self = {.page = page, .figure = page->job->figure, .match_by = page->request->match_by};
    vr_set_glyph *glyphs = page->glyphs.items;
    uint32_t *parts = page->glyphs.count > 0 ? malloc(page->rich->text.length * sizeof *parts) : NULL;
    self.figure->failed |= page->glyphs.count > 0 && !parts;
    if (!parts)
        return;
    if (number_parts(&self, parts) > VR_MOST_PARTS) {
        vr_figure_warn(page->job,
                       "it has more than %d parts, so it cross-fades as a whole; split it, or set matchBy to "
                       "\"line\" or \"none\"",
                       VR_MOST_PARTS);
        self.match_by = VR_BY_NOTHING;
        number_parts(&self, parts);
    }
    for (size_t i = 0; i < page->glyphs.count; i++)
        glyphs[i].part = parts[glyphs[i].shaped.byte];
    free(parts);
    qsort(glyphs, page->glyphs.count, sizeof *glyphs, by_part);
    for (size_t first = 0, end; first < page->glyphs.count && !self.figure->failed; first = end) {
        for (end = first + 1; end < page->glyphs.count && glyphs[end].part == glyphs[first].part;)
            end++;
        add_part(&self, glyphs + first, end - first);
    }
    vr_map_free(&self.forms);
}
