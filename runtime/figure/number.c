#include "figure/number.h"

#include "figure/lettering.h"
#include "figure/number_format.h"

#include <string.h>

struct vr_counter {
    double value;
    int decimals;
    vr_buffer format, text;
    vr_typeface *typeface;
    bool is_bold;
    float size;
    vr_vec2 anchor;
    vr_box box; /* of its line */
};

void vr_counter_free(vr_counter *counter)
{
    if (!counter)
        return;
    vr_buffer_free(&counter->format);
    vr_buffer_free(&counter->text);
    free(counter);
}

const char *vr_counter_text(const vr_counter *counter)
{
    return vr_buffer_chars(&counter->text);
}

static vr_form *form_of_counter(vr_fonts *fonts, vr_counter *counter)
{
    vr_buffer shown = {0};
    vr_set_glyphs glyphs = {0};
    vr_form *form = NULL;
    vr_write_with_minus_signs(&shown, vr_buffer_chars(&counter->format), counter->value, counter->decimals);
    if (!shown.failed &&
        vr_set_plain_line(fonts, counter->typeface, vr_buffer_chars(&shown), VR_FLOW_FIGURES, &glyphs)) {
        vr_vec2 half = vr_scale2((vr_vec2){VR_LAST(fonts->lines).length, VR_LINE_HEIGHT}, counter->size / 2);
        vr_vec2 center = {-counter->anchor.x * half.x, -counter->anchor.y * half.y};
        counter->box = (vr_box){vr_in_plane(vr_sub2(center, half)), vr_in_plane(vr_add2(center, half))};
        vr_plane_map place = vr_plane_map_of(
            counter->size, (vr_vec2){center.x - half.x, center.y - VR_MIDDLE_OF_LINE * counter->size});
        form = vr_form_of_row(fonts,
                              &(vr_glyph_row){glyphs.items, glyphs.count, shown.chars, counter->typeface,
                                              counter->is_bold, false},
                              &place);
    }
    vr_buffer_free(&shown);
    VR_FREE(glyphs);
    return form;
}

/* `settings` has all but the texts. */
static vr_form *make_counter(vr_fonts *fonts, const vr_counter *settings, const char *format)
{
    vr_counter *counter = malloc(sizeof *counter);
    if (!counter)
        return NULL;
    *counter = *settings;
    counter->format = counter->text = (vr_buffer){0};
    vr_buffer_add(&counter->format, format);
    vr_format_number(&counter->text, format, counter->value, counter->decimals);
    vr_form *form = counter->format.failed || counter->text.failed ? NULL : form_of_counter(fonts, counter);
    if (!form) {
        vr_counter_free(counter);
        return NULL;
    }
    form->counter = counter;
    form->hash = vr_hash_bytes(form->hash, &counter->value, sizeof counter->value);
    return form;
}

vr_form *vr_counter_blend(vr_fonts *fonts, const vr_counter *from, const vr_counter *to, float f)
{
    vr_counter between = f < 0.5f ? *from : *to;
    between.value = from->value + f * (to->value - from->value);
    between.decimals = from->decimals > to->decimals ? from->decimals : to->decimals;
    between.size = vr_lerp(from->size, to->size, f);
    between.anchor = vr_lerp2(from->anchor, to->anchor, f);
    return make_counter(fonts, &between, vr_buffer_chars(&between.format));
}

vr_form *vr_form_of_number(vr_fonts *fonts, const vr_number *number, vr_box *box)
{
    vr_counter settings = {.value = number->value,
                           .decimals = vr_decimals_of(number->value),
                           .typeface = vr_fonts_typeface(fonts, number->family, number->weight, false),
                           .is_bold = number->weight >= VR_BOLD_WEIGHT,
                           .size = number->size,
                           .anchor = number->anchor};
    vr_form *form = settings.typeface ? make_counter(fonts, &settings, number->format) : NULL;
    if (form)
        *box = form->counter->box;
    return form;
}

void vr_make_number(const vr_figure_job *job, const vr_number *number)
{
    enum { LONGEST_FORMAT = 1000 };
    vr_figure *figure = job->figure;
    const char *format = strlen(number->format) <= LONGEST_FORMAT ? number->format : "?";
    vr_font_choice font = {number->family, number->weight};
    if (!vr_format_number(&figure->text, format, number->value, vr_decimals_of(number->value)))
        vr_warn_of_number_format(job, number->format);
    if (!vr_check_font(job, &font))
        return;
    vr_form *form = vr_form_of_number(
        job->fonts,
        &(vr_number){number->value, format, font.family, font.weight, number->size, number->anchor},
        &figure->box);
    vr_figure_add_mark(job, VR_NONE,
                       (vr_mark){.form = form, .color = job->paint.fill, .pen = VR_NO_PEN, .turn = {0, 1}});
    if (!figure->failed)
        vr_stroke_glyphs(job, VR_NONE, &VR_LAST(figure->marks).mark, 1);
}
