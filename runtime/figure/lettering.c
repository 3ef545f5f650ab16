#include "figure/lettering.h"

#include <string.h>

bool vr_check_font(const vr_figure_job *job, vr_font_choice *font)
{
    bool has = false;
    font->weight = (int)vr_clamp((float)font->weight, 1, 1000);
    job->figure->failed |= !vr_fonts_has_family(job->fonts, font->family, &has);
    if (!has) {
        vr_figure_warn(job,
                       "the family \"%.100s\" is not installed, so \"SANS\" is used; install it, or use "
                       "\"SANS\", \"SERIF\" or \"TYPEWRITER\"",
                       font->family);
        font->family = "SANS";
    }
    const vr_typeface *typeface = vr_fonts_typeface(job->fonts, font->family, font->weight, false);
    job->figure->failed |= !typeface;
    if (typeface && !typeface->font)
        vr_figure_warn(job, "no font is installed, so it is not drawn; install fonts-dejavu-core");
    return !job->figure->failed && typeface && typeface->font;
}

static bool add_row_glyph(vr_fonts *fonts, const vr_glyph_row *row, size_t i, const vr_plane_map *to_form,
                          vr_glyph_run *run)
{
    const vr_set_glyph *set = &row->glyphs[i];
    const vr_shaped_glyph *shaped = &set->shaped;
    float size = set->size * to_form->x.x;
    vr_placed_glyph placed = {.glyph = vr_font_glyph(fonts, shaped->font, shaped->number),
                              .origin = vr_plane_point(to_form, set->pen),
                              .scale = {size, size},
                              .at = shaped->at,
                              .slant = row->is_italic && !shaped->font->is_slanted ? VR_SLANT : 0};
    bool is_alone = (i == 0 || set[-1].shaped.byte != shaped->byte) &&
                    (i + 1 == row->count || set[1].shaped.byte != shaped->byte);
    if (is_alone && shaped->end - shaped->byte < sizeof placed.letters)
        memcpy(placed.letters, row->text + shaped->byte, shaped->end - shaped->byte);
    return placed.glyph && VR_PUSH(run->glyphs, placed);
}

vr_form *vr_form_of_row(vr_fonts *fonts, const vr_glyph_row *row, const vr_plane_map *to_form)
{
    vr_glyph_run *run = calloc(1, sizeof *run);
    if (!run || row->count == 0)
        return vr_form_of_glyphs(run);
    const vr_set_glyph *first = row->glyphs, *last = first + row->count - 1;
    float scale = to_form->x.x;
    *run = (vr_glyph_run){.font_family = row->typeface->family,
                          .bold = row->is_bold,
                          .italic = row->is_italic,
                          .coarse_error = VR_COARSE_GLYPH_ERROR * first->size * scale};
    bool ok = true;
    size_t start = first->shaped.byte, end = first->shaped.end;
    for (size_t i = 0; ok && i < row->count; i++) {
        ok = add_row_glyph(fonts, row, i, to_form, run);
        start = vr_min_size(start, row->glyphs[i].shaped.byte);
        end = vr_max_size(end, row->glyphs[i].shaped.end);
    }
    vr_text_line line = {.origin = vr_plane_point(to_form, first->pen),
                         .size = first->size * scale,
                         .width = (last->pen.x + last->shaped.advance * last->size - first->pen.x) * scale,
                         .stretch = 1,
                         .right_to_left = last->shaped.byte < first->shaped.byte};
    if (ok && vr_glyph_run_add_line(run, row->text + start, end - start, line))
        return vr_form_of_glyphs(run);
    vr_glyph_run_free(run);
    return NULL;
}

void vr_stroke_glyphs(const vr_figure_job *job, uint32_t part, const vr_mark *glyphs, float scale)
{
    if (job->paint.stroke_color.w == 0)
        return;
    vr_form *form = vr_form_create(VR_FORM_STROKE);
    if (form) {
        form->family = VR_LETTER_OUTLINE;
        form->keeps_start = true;
        form->is_translucent = job->paint.stroke_color.w < 1;
        form->stroke = vr_stroke_scaled(job->paint.stroke, 1 / scale);
        vr_glyph_run_add_curves(glyphs->form->mesh.outline->glyph_run, &form->spline);
    }
    vr_figure_add_mark(job, part,
                       (vr_mark){.form = vr_form_finish(form),
                                 .color = job->paint.stroke_color,
                                 .pen = VR_NO_PEN,
                                 .turn = glyphs->turn});
}

bool vr_set_plain_line(vr_fonts *fonts, vr_typeface *typeface, const char *utf8, vr_flow flow,
                       vr_set_glyphs *glyphs)
{
    fonts->shaped.count = fonts->lines.count = 0;
    if (!vr_shape_line(fonts, typeface, utf8, "", flow) || !VR_RESIZE(*glyphs, fonts->shaped.count))
        return false;
    float pen = 0;
    for (size_t i = 0; i < glyphs->count; i++) {
        glyphs->items[i] = (vr_set_glyph){.shaped = fonts->shaped.items[i], .pen = {pen, 0}, .size = 1};
        glyphs->items[i].shaped.at.x -= pen;
        pen += fonts->shaped.items[i].advance;
    }
    return true;
}
