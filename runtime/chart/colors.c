/* Gives each name its colour. */
#include "chart/plot.h"
#include "field/css_color.h"
#include "figure/blend.h"

#include <string.h>

/* The ten of M. A. Petroff, "Accessible Color Sequences for Data Visualization" (2021). */
static const uint32_t usual_palette[] = {0x3F90DA, 0xFFA90E, 0xBD1F01, 0x94A4A2, 0x832DB6,
                                         0xA96B59, 0xE76300, 0xB9AC70, 0x717581, 0x92DADD};
/* Its lightness rises steadily, and both ends show on black and on white. */
static const uint32_t usual_ramp[] = {0x5A3CA8, 0x2F7FB8, 0x2BAE8E, 0x93C94A, 0xF2C12E};

enum { MOST_REMEMBERED_NAMES = 1 << 17, MOST_COUNTED_COLORS = 64 };

static vr_vec4 color_at(const vr_plot *plot, const uint32_t *usual, size_t index)
{
    if (plot->look->palette_count > 0) {
        vr_vec3 own = plot->look->palette[index];
        return (vr_vec4){vr_clamp(own.x, 0, 1), vr_clamp(own.y, 0, 1), vr_clamp(own.z, 0, 1), 1};
    }
    return vr_color_of_rgb(usual[index], 1);
}

static size_t palette_size(const vr_plot *plot)
{
    return plot->look->palette_count > 0 ? plot->look->palette_count : VR_COUNT_OF(usual_palette);
}

vr_vec4 vr_plot_ramp_color(const vr_plot *plot, float share)
{
    size_t last = (plot->look->palette_count > 0 ? plot->look->palette_count : VR_COUNT_OF(usual_ramp)) - 1;
    float at = vr_clamp(share, 0, 1) * (float)last;
    size_t index = vr_min_size((size_t)at, last);
    return vr_blend_paints(color_at(plot, usual_ramp, index),
                           color_at(plot, usual_ramp, vr_min_size(index + 1, last)), at - (float)index);
}

static uint64_t key_of_name(const char *name)
{
    return vr_hash_string(0, name) | 1;
}

/* A new name takes its column's next colour, or a later one that fewer names of this chart have. Slots count
 * from 1. */
static size_t slot_for(const vr_plot *plot, const char *name, size_t *uses)
{
    vr_map *slots = plot->look->color_slots;
    const char *column = vr_chart_caption_of(plot->data, plot->colored->column);
    const vr_map_slot *known = vr_map_find(slots, key_of_name(name));
    if (known)
        return known->number;
    vr_map_slot *next = vr_map_add(slots, key_of_name(column) << 1);
    size_t count = vr_min_size(palette_size(plot), MOST_COUNTED_COLORS), best = next ? next->number : 0;
    for (size_t slot = best, end = best + count; slot < end; slot++)
        best = uses[slot % count] < uses[best % count] ? slot : best;
    if (next)
        next->number = best + 1;
    uses[best % count]++;
    vr_map_slot *added = vr_map_add(slots, key_of_name(name));
    vr_plot_needs(plot, next && added);
    if (added)
        added->number = best + 1;
    return best + 1;
}

static const vr_vec4 gap_color = {0.55f, 0.55f, 0.55f, 1};

static void color_names(const vr_plot *plot)
{
    const vr_levels *levels = plot->colored;
    size_t uses[MOST_COUNTED_COLORS] = {0};
    if (plot->look->color_slots->count > MOST_REMEMBERED_NAMES)
        vr_map_clear(plot->look->color_slots);
    for (size_t i = 0; i < levels->rows.count; i++) {
        const vr_map_slot *known = vr_map_find(
            plot->look->color_slots, key_of_name(vr_name_in(levels->column, levels->rows.items[i])));
        if (known)
            uses[(known->number - 1) % vr_min_size(palette_size(plot), MOST_COUNTED_COLORS)]++;
    }
    for (size_t i = 0; i < levels->rows.count; i++) {
        const char *name = vr_name_in(levels->column, levels->rows.items[i]);
        plot->colors.items[i] =
            *name ? color_at(plot, usual_palette, (slot_for(plot, name, uses) - 1) % palette_size(plot))
                  : gap_color;
    }
}

static void color_numbers(vr_plot *plot)
{
    const vr_rows *rows = &plot->colored->rows;
    const double *values = plot->colored->column->values;
    for (size_t i = 0; i < rows->count; i++)
        plot->ramp = vr_span_add(plot->ramp, values[rows->items[i]]);
    for (size_t i = 0; i < rows->count; i++) {
        double share =
            (values[rows->items[i]] / 2 - plot->ramp.low / 2) / (plot->ramp.high / 2 - plot->ramp.low / 2);
        plot->colors.items[i] = isfinite(share) ? vr_plot_ramp_color(plot, (float)share) : gap_color;
    }
}

/* With no `color`, slices and racing bars have their bands' colours, and several lines their own. */
void vr_plot_choose_colors(vr_plot *plot)
{
    const vr_chart_data *data = plot->data;
    bool tells_bands = data->mark == VR_MARK_PIE || (data->mark == VR_MARK_BAR && vr_chart_races(data));
    plot->ramp = VR_EMPTY_SPAN;
    plot->colored = data->colors.column                 ? &data->colors
                    : plot->job->paint.fill.w > 0       ? NULL
                    : data->series.column               ? &data->series
                    : tells_bands && data->bands.column ? &data->bands
                                                        : NULL;
    if (!plot->colored)
        return;
    const vr_column *column = plot->colored->column;
    plot->needs_legend = column != data->bands.column;
    vr_plot_needs(plot, VR_RESIZE(plot->colors, plot->colored->rows.count));
    if (vr_plot_has_failed(plot))
        return;
    if (column->values && column->misfits == 0 && plot->colors.count > VR_COUNT_OF(usual_palette) &&
        data->colors.column)
        color_numbers(plot);
    else
        color_names(plot);
}

uint32_t vr_plot_level_of(const vr_plot *plot, const vr_chart_item *item)
{
    return plot->colored == &plot->data->colors  ? item->color
           : plot->colored == &plot->data->bands ? item->band
                                                 : item->series;
}

vr_vec4 vr_plot_color_of(const vr_plot *plot, const vr_chart_item *item)
{
    const vr_chart_data *data = plot->data;
    if (plot->colored)
        return plot->colors.items[vr_plot_level_of(plot, item)];
    if (plot->job->paint.fill.w > 0)
        return plot->job->paint.fill;
    return color_at(plot, usual_palette, data->mark == VR_MARK_PIE ? item->band % palette_size(plot) : 0);
}

vr_vec4 vr_plot_color_under(const vr_plot *plot, size_t first)
{
    const vr_chart_item *items = plot->data->items.items;
    const vr_item_state *states = plot->moment.items.items;
    size_t largest = first;
    for (size_t i = first; i < plot->data->items.count && items[i].band == items[first].band; i++)
        largest = fabs(states[i].top - states[i].base) > fabs(states[largest].top - states[largest].base)
                      ? i
                      : largest;
    return vr_faded(vr_plot_color_of(plot, &items[largest]), !vr_chart_races(plot->data));
}
