#include "chart/plot.h"

#include "figure/number_format.h"

#include <string.h>

static const char *sound_format(const vr_plot *plot)
{
    enum { LONGEST = 100 };
    const char *format = plot->look->format;
    vr_buffer tried = {0};
    bool is_sound = strlen(format) <= LONGEST && vr_format_number(&tried, format, 1, 0);
    vr_buffer_free(&tried);
    if (!is_sound)
        vr_warn_of_number_format(plot->job, format);
    return is_sound ? format : "";
}

/* A chart that plays keeps one range for all times, but for a race, whose leader fills the plot. */
static void set_axes(vr_plot *plot)
{
    const vr_chart_data *data = plot->data;
    const vr_chart_look *look = plot->look;
    bool is_horizontal = data->is_horizontal;
    plot->along = (vr_axis){.column = data->along,
                            .format = "",
                            .length = is_horizontal ? look->size.y : look->size.x,
                            .is_vertical = is_horizontal};
    plot->value = (vr_axis){.column = data->value,
                            .format = sound_format(plot),
                            .length = is_horizontal ? look->size.x : look->size.y,
                            .is_vertical = !is_horizontal,
                            .runs = data->mark == VR_MARK_BAR && vr_chart_races(data)};
    vr_span values = plot->moment.values, all = data->extents[VR_CHANNEL_VALUE];
    if (data->is_timed && !plot->value.runs)
        values = vr_span_add(vr_span_add(values, all.low), all.high);
    vr_axis_set_range(&plot->value, is_horizontal ? look->x_range : look->y_range,
                      vr_chart_stacks(data) ? vr_span_add(values, 0) : values, plot->em);
    if (!data->has_bands)
        vr_axis_set_range(&plot->along, look->x_range,
                          data->is_timed ? data->extents[VR_CHANNEL_ALONG] : plot->moment.along, plot->em);
    if (*plot->value.format)
        vr_buffer_add(&plot->value_format, plot->value.format);
    else
        vr_write_number_format(&plot->value_format, data->value, data->decimals, "");
}

static vr_form *unit_form(bool is_round)
{
    vr_form *form = vr_form_create(VR_FORM_FILL);
    if (form && is_round) {
        vr_plane_map circle = vr_plane_map_of(1, (vr_vec2){0, 0});
        vr_spline_move(&form->spline, circle.x);
        vr_spline_arc(&form->spline, &circle, 0, 2 * VR_PI_F);
        vr_spline_close(&form->spline);
    } else if (form) {
        form->family = VR_BOX_OUTLINE;
        vr_spline_add_box(&form->spline, (vr_box){{-1, -1, 0}, {1, 1, 0}}, 0);
    }
    return vr_form_finish(form);
}

static bool begin_plot(vr_plot *plot)
{
    const vr_chart_data *data = plot->data;
    const vr_chart_look *look = plot->look;
    double first = data->steps.items[0], last = VR_LAST(data->steps);
    float fraction = vr_clamp(look->fraction, 0, 1);
    plot->square = unit_form(false);
    plot->circle = unit_form(true);
    plot->has_font = vr_check_font(plot->job, &plot->font);
    vr_plot_needs(plot, plot->square && plot->circle &&
                            VR_RESIZE(plot->band_parts, data->has_bands ? data->group_count : 0) &&
                            vr_chart_moment_at(&plot->moment, data,
                                               fraction == 1 ? last : first + fraction * (last - first)));
    if (vr_plot_has_failed(plot))
        return false;
    for (size_t i = 0; i < plot->band_parts.count; i++)
        plot->band_parts.items[i] = VR_NONE;
    set_axes(plot);
    vr_plot_choose_colors(plot);
    return !vr_plot_has_failed(plot);
}

static void add_all(vr_plot *plot)
{
    const vr_chart_data *data = plot->data;
    if (data->mark == VR_MARK_PIE) {
        vr_plot_add_pie(plot);
        return;
    }
    vr_plot_add_axis(plot, &plot->value);
    if (!data->has_bands)
        vr_plot_add_axis(plot, &plot->along);
    (data->mark == VR_MARK_BAR     ? vr_plot_add_bars
     : data->mark == VR_MARK_POINT ? vr_plot_add_points
                                   : vr_plot_add_series)(plot);
    if (data->has_bands)
        vr_plot_add_band_names(plot);
    else
        vr_plot_add_axis_title(plot, &plot->along);
    vr_plot_add_axis_title(plot, &plot->value);
}

void vr_make_chart(const vr_figure_job *job, const vr_chart_data *data, const vr_chart_look *look)
{
    const vr_vec4 dark = {0.13f, 0.14f, 0.16f, 1}, light = {0.9f, 0.91f, 0.93f, 1};
    const float side_margin = 6, bottom_margin = 3;
    vr_vec2 half = vr_scale2(look->size, 0.5f);
    job->figure->box = (vr_box){{-half.x, -half.y, 0}, {half.x, half.y, 0}};
    vr_plot plot = {.job = job,
                    .data = data,
                    .look = look,
                    .half = half,
                    .em =
                        look->label_size > 0 ? look->label_size : 0.035f * sqrtf(look->size.x * look->size.y),
                    .top = half.y,
                    .ink = look->label_color.w > 0 ? look->label_color
                           : look->is_on_light     ? dark
                                                   : light,
                    .font = {look->family, 400}};
    if (data && half.x > 0 && half.y > 0 && isnormal(plot.em * plot.em) && begin_plot(&plot)) {
        add_all(&plot);
        vr_plot_add_heading(&plot);
        /* Labels that come and go must not shake a layout. */
        if (data->is_timed)
            job->figure->box =
                (vr_box){{-half.x - side_margin * plot.em, -half.y - bottom_margin * plot.em, 0},
                         {half.x + side_margin * plot.em, plot.top, 0}};
    }
    vr_plot_needs(&plot, !plot.key.failed && !plot.text.failed && !plot.value_format.failed);
    vr_chart_moment_free(&plot.moment);
    vr_form_release(plot.square);
    vr_form_release(plot.circle);
    VR_FREE(plot.colors);
    VR_FREE(plot.claimed);
    VR_FREE(plot.band_parts);
    VR_FREE(plot.glyphs);
    vr_buffer_free(&plot.key);
    vr_buffer_free(&plot.text);
    vr_buffer_free(&plot.value_format);
}
