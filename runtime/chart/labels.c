/* A chart's text. Each label's form has a size of 1, so it is the same in any chart, and moves as one thing.
 */
#include "chart/plot.h"

#include "figure/number.h"
#include "figure/number_format.h"
#include "vob/easing.h"

#include <string.h>

#define ELLIPSIS "\xE2\x80\xA6"

enum { MOST_LABEL_BYTES = 400, MOST_CLAIMS = 600 };

typedef struct label_text {
    char chars[MOST_LABEL_BYTES + sizeof ELLIPSIS];
} label_text;

static label_text cut_short(const char *text, size_t most)
{
    label_text label;
    size_t length = strnlen(text, vr_min_size(most, MOST_LABEL_BYTES));
    while (length > 0 && ((unsigned char)text[length] & 0xC0) == 0x80)
        length--;
    for (size_t i = 0; i < length; i++)
        label.chars[i] = (char)((unsigned char)text[i] < ' ' ? ' ' : text[i]);
    memcpy(label.chars + length, text[length] ? ELLIPSIS : "\0\0\0", sizeof ELLIPSIS);
    return label;
}

static vr_typeface *typeface_of(const vr_plot *plot, bool is_bold)
{
    return vr_fonts_typeface(plot->job->fonts, plot->font.family,
                             is_bold ? VR_BOLD_WEIGHT : plot->font.weight, false);
}

/* Leaves its glyphs in the plot. */
static float shape_label(vr_plot *plot, const label_text *text, bool is_bold)
{
    plot->glyphs.count = 0;
    if (!plot->has_font || vr_plot_has_failed(plot))
        return 0;
    vr_typeface *typeface = typeface_of(plot, is_bold);
    vr_plot_needs(plot, typeface && vr_set_plain_line(plot->job->fonts, typeface, text->chars,
                                                      VR_FLOW_FIGURES, &plot->glyphs));
    return plot->glyphs.count > 0 ? VR_LAST(plot->glyphs).pen.x + VR_LAST(plot->glyphs).shaped.advance : 0;
}

float vr_plot_text_width(vr_plot *plot, const char *text, bool is_bold)
{
    label_text whole = cut_short(text, MOST_LABEL_BYTES);
    return shape_label(plot, &whole, is_bold);
}

static vr_plane_map label_frame(const vr_chart_label *label)
{
    vr_vec2 x = {label->size * cosf(label->angle), label->size * sinf(label->angle)};
    return (vr_plane_map){x, vr_left_of(x), label->at};
}

/* Takes the form over. */
static void add_label_form(const vr_plot *plot, const vr_chart_label *label, vr_plane_map frame,
                           vr_form *form, vr_box box)
{
    vr_figure *figure = plot->job->figure;
    uint32_t part = vr_plot_add_shape(plot, label->place, frame, form, vr_faded(plot->ink, label->opacity));
    vr_form_release(form);
    if (figure->failed)
        return;
    figure->parts.items[part].box = box;
    if (label->place.parent != VR_NONE)
        frame = vr_plane_map_mul(&figure->parts.items[label->place.parent].frame, &frame);
    figure->box = vr_box_union(figure->box, vr_box_mapped(box, &frame));
}

void vr_plot_add_text(vr_plot *plot, const vr_chart_label *label, const char *text)
{
    if (!(label->opacity > 0))
        return;
    size_t length = strnlen(text, MOST_LABEL_BYTES);
    label_text shown = cut_short(text, length);
    float width = shape_label(plot, &shown, label->is_bold);
    while (length > 1 && label->most_width > 0 && width * label->size > 1.001f * label->most_width) {
        length = vr_min_size(length - 1, (size_t)((float)length * label->most_width / (width * label->size)));
        shown = cut_short(text, length);
        width = shape_label(plot, &shown, label->is_bold);
    }
    if (plot->glyphs.count == 0 || vr_plot_has_failed(plot))
        return;
    vr_warn_of_missing_glyph(plot->job->fonts->shaped.items, plot->glyphs.count, shown.chars, plot->job->log,
                             plot->job->place);
    vr_plane_map centred = vr_plane_map_of(1, (vr_vec2){-width / 2, -VR_MIDDLE_OF_LINE}),
                 frame = label_frame(label);
    vr_glyph_row row = {plot->glyphs.items, plot->glyphs.count,
                        shown.chars,        typeface_of(plot, label->is_bold),
                        label->is_bold,     false};
    vr_vec2 half = {width / 2, VR_LINE_HEIGHT / 2};
    frame.origin = vr_plane_point(&frame, (vr_vec2){-label->anchor.x * half.x, -label->anchor.y * half.y});
    add_label_form(plot, label, frame, vr_form_of_row(plot->job->fonts, &row, &centred),
                   (vr_box){{-half.x, -half.y, 0}, {half.x, half.y, 0}});
}

void vr_plot_add_caption(vr_plot *plot, vr_chart_label label, const char *text)
{
    if (!*text)
        return;
    label.place = (vr_part_place){
        VR_NONE, vr_plot_add_part(plot, label.place, vr_plane_map_of(1, (vr_vec2){0, 0})), text};
    vr_plot_add_text(plot, &label, text);
}

void vr_plot_add_value(vr_plot *plot, const vr_chart_label *label, double value)
{
    if (!plot->has_font || !(label->opacity > 0) || vr_plot_has_failed(plot))
        return;
    vr_number number = {
        value, vr_buffer_chars(&plot->value_format), plot->font.family, plot->font.weight, 1, label->anchor};
    vr_box box = VR_EMPTY_BOX;
    vr_form *form = vr_form_of_number(plot->job->fonts, &number, &box);
    add_label_form(plot, label, label_frame(label), form, box);
}

float vr_plot_value_width(vr_plot *plot, double value)
{
    const float for_the_minus_sign = 0.5f;
    vr_buffer_clear(&plot->text);
    vr_format_number(&plot->text, vr_buffer_chars(&plot->value_format), value, vr_decimals_of(value));
    return vr_plot_text_width(plot, vr_buffer_chars(&plot->text), false) +
           (value < 0 ? for_the_minus_sign : 0);
}

/* In a chart that plays, a label fades before it touches another, and keeps its claim so that no third one
 * jumps in. */
float vr_plot_claim_room(vr_plot *plot, vr_vec2 at, vr_vec2 anchor, vr_vec2 size, float opacity)
{
    const float unseen = 0.125f; /* one that fades in has taken its room before it shows */
    if (plot->claimed.count == MOST_CLAIMS || !(opacity > 0))
        return 0;
    vr_vec2 center = {at.x - anchor.x * size.x / 2, at.y - anchor.y * size.y / 2};
    vr_box box = vr_box_padded((vr_box){vr_in_plane(center), vr_in_plane(center)}, vr_scale2(size, 0.5f));
    float free_share = 1, fading = vr_min(size.x, size.y) / 4;
    if (plot->data->has_bands && plot->data->mark != VR_MARK_PIE)
        fading =
            vr_max(fading, vr_min(2 * fading,
                                  (vr_band_step(plot) - (plot->data->is_horizontal ? size.y : size.x)) / 2));
    for (size_t i = 0; i < plot->claimed.count; i++) {
        const vr_claimed_room *other = &plot->claimed.items[i];
        float gap = vr_max(vr_max(other->box.min.x - box.max.x, box.min.x - other->box.max.x),
                           vr_max(other->box.min.y - box.max.y, box.min.y - other->box.max.y));
        float share = plot->data->is_timed ? vr_smooth_step(vr_clamp(gap / fading, 0, 1)) : (float)(gap >= 0);
        free_share = vr_min(free_share, vr_lerp(1, share, vr_min(1, other->opacity / unseen)));
    }
    if (plot->data->is_timed || free_share > 0)
        vr_plot_needs(plot, VR_PUSH(plot->claimed, (vr_claimed_room){box, opacity}));
    return vr_max(0, (opacity - unseen) / (1 - unseen)) * free_share;
}

void vr_write_number_format(vr_buffer *out, const vr_column *column, int decimals, const char *suffix)
{
    const char *currency = column ? column->unit.currency : "";
    bool is_dollar = strcmp(currency, "$") == 0;
    vr_buffer_format(out, "%s{%s%s.%d%s}%s", is_dollar ? "" : currency, is_dollar ? "$" : "",
                     column && column->is_years ? "" : ",", decimals,
                     column && column->unit.is_percent ? "%" : "f", suffix);
}
