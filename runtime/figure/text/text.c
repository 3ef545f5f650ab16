#include "figure/text/rich_text.h"
#include "text/breaks.h"

#include <string.h>
#include <unistr.h>

static void read_text(const vr_figure_job *job, const vr_text_request *request, vr_rich_text *rich)
{
    bool is_code = *request->language != '\0';
    if (request->is_markdown && !is_code) {
        vr_read_markdown(job, request->string, rich);
        return;
    }
    vr_rich_text_add_lines(rich, request->string, strlen(request->string), (vr_text_block){0},
                           (vr_letter_style){.is_code = is_code});
    if (is_code)
        vr_color_code(job, rich, 0, request->language);
}

/* With its formulas as TeX, and without the markers of lists. */
static void write_reading(const vr_rich_text *rich, vr_buffer *out)
{
    vr_buffer_add(out, "");
    for (size_t at = 0; at + 1 < rich->text.length; at++) {
        const vr_letter_style *style = &rich->styles.items[at];
        if (style->formula > 0 && (at == 0 || style[-1].formula != style->formula))
            vr_buffer_add(out, vr_rich_text_formula(rich, style->formula - 1).tex);
        else if (style->formula == 0 && !style->is_marker)
            vr_buffer_add_bytes(out, rich->text.chars + at, 1);
    }
}

static bool choose_typefaces(const vr_text_page *page, vr_font_choice font)
{
    vr_typeface *chosen[2][2][2] = {{{NULL}}};
    /* Code keeps a family that was asked for by name. */
    const char *code_family =
        *page->request->language && !vr_same_letters(font.family, "SANS") ? font.family : "TYPEWRITER";
    for (size_t at = 0; at < page->rich->text.length; at++) {
        const vr_letter_style *style = &page->rich->styles.items[at];
        vr_typeface **typeface = &chosen[style->is_code][style->is_bold][style->is_italic];
        int weight = style->is_bold && font.weight < VR_BOLD_WEIGHT ? VR_BOLD_WEIGHT : font.weight;
        if (!*typeface)
            *typeface = vr_fonts_typeface(page->job->fonts, style->is_code ? code_family : font.family,
                                          weight, style->is_italic);
        if (!*typeface || !(*typeface)->font)
            return false;
        page->typefaces[at] = *typeface;
    }
    return true;
}

static void set_text(const vr_figure_job *job, const vr_text_request *request, const vr_rich_text *rich)
{
    vr_figure *figure = job->figure;
    vr_font_choice font = {request->family, request->weight};
    if (rich->blocks.count == 0 || !(request->size > 0 && request->size < 1e15f) ||
        !vr_check_font(job, &font))
        return;
    vr_text_page page = {.job = job,
                         .request = request,
                         .rich = rich,
                         .breaks = malloc(rich->text.length),
                         .typefaces = calloc(rich->text.length, sizeof(vr_typeface *))};
    figure->failed = !page.breaks || !page.typefaces ||
                     !vr_find_breaks(vr_buffer_bytes(&rich->text), page.breaks) ||
                     !choose_typefaces(&page, font) || !vr_set_lines(&page);
    if (!figure->failed && job->pack)
        vr_pack_put(job->pack, VR_RECORD_BREAKS, vr_hash_bytes(0, rich->text.chars, rich->text.length),
                    (vr_bytes){page.breaks, rich->text.length});
    if (!figure->failed)
        vr_add_text_parts(&page);
    figure->box = (vr_box){{0, -page.size.y, 0}, {page.size.x, 0, 0}};
    vr_figure_anchor(figure, request->anchor);
    free(page.breaks);
    free(page.typefaces);
    VR_FREE(page.glyphs);
}

void vr_make_text(const vr_figure_job *job, const vr_text_request *request)
{
    vr_figure *figure = job->figure;
    size_t characters = u8_mbsnlen((const uint8_t *)request->string, strlen(request->string));
    figure->failed |= !vr_within(figure->quotas, VR_QUOTA_TEXT, characters, job->log, job->place);
    vr_rich_text rich = {0};
    if (!figure->failed)
        read_text(job, request, &rich);
    figure->failed |= rich.failed;
    if (!figure->failed) {
        write_reading(&rich, &figure->text);
        set_text(job, request, &rich);
    }
    vr_rich_text_free(&rich);
}
