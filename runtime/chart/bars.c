/* Bars, stacks, and the values at their ends. */
#include "chart/plot.h"

#define BAR_SHARE 0.8f

static float value_position(const vr_plot *plot, double value)
{
    return vr_clamp(vr_axis_position(&plot->value, value), -plot->value.length / 2, plot->value.length / 2);
}

static vr_plane_map bar_frame(const vr_plot *plot, const vr_group_state *group, double from, double to)
{
    float middle = vr_band_position(plot, group->place), half = BAR_SHARE * vr_band_step(plot) / 2;
    return vr_frame_of_box(vr_plot_point(plot, middle - half, value_position(plot, from)),
                           vr_plot_point(plot, middle + half, value_position(plot, to)));
}

static vr_plane_map frame_within(const vr_plane_map *outer, const vr_plane_map *frame)
{
    vr_vec2 offset = vr_sub2(frame->origin, outer->origin);
    return (vr_plane_map){{frame->x.x / outer->x.x, 0},
                          {0, frame->y.y / outer->y.y},
                          {offset.x / outer->x.x, offset.y / outer->y.y}};
}

/* A stack lies on a bar with its band's key, so a plain bar of that name splits into it. */
static void add_band(vr_plot *plot, size_t first, size_t end)
{
    const vr_chart_data *data = plot->data;
    const vr_chart_item *items = data->items.items;
    const vr_group_state *group = &plot->moment.groups.items[items[first].band];
    if (isnan(group->total))
        return;
    bool is_split = vr_chart_splits_bands(data);
    vr_plane_map whole = bar_frame(plot, group, group->stack.low, group->stack.high);
    uint32_t *owner = &plot->band_parts.items[items[first].band];
    if (is_split)
        *owner = vr_plot_add_shape(plot, VR_TOP_PART(vr_name_in(data->bands.column, items[first].row)), whole,
                                   plot->square, vr_plot_color_under(plot, first));
    for (size_t i = first; i < end && !vr_plot_has_failed(plot); i++) {
        const vr_item_state *state = &plot->moment.items.items[i];
        if (state->presence == 0)
            continue;
        vr_plane_map frame = bar_frame(plot, group, state->base, state->top);
        float opacity =
            end - first == 1 && !vr_chart_races(data) ? group->opacity * state->presence : group->opacity;
        size_t mark = plot->job->figure->marks.count;
        uint32_t part = vr_plot_add_shape(
            plot, (vr_part_place){is_split ? *owner : VR_NONE, VR_NONE, vr_plot_key_of(plot, &items[i])},
            is_split ? frame_within(&whole, &frame) : frame, plot->square,
            vr_faded(vr_plot_color_of(plot, &items[i]), opacity));
        vr_plot_end_mark(plot, part, mark, opacity);
        *owner = !is_split && end - first == 1 ? part : *owner;
    }
}

/* 0 if they do not fit. */
static float size_of_values(vr_plot *plot)
{
    vr_span all = plot->data->is_timed ? plot->data->extents[VR_CHANNEL_VALUE] : plot->moment.values;
    if (!(all.low <= all.high) || (plot->data->value && plot->data->value->kind == VR_COLUMN_OF_DATES))
        return 0;
    float widest = vr_max(vr_plot_value_width(plot, all.low), vr_plot_value_width(plot, all.high)),
          least = 0.68f * plot->em;
    float size =
        vr_min(0.92f * plot->em, vr_band_step(plot) / (plot->data->is_horizontal ? 1.3f : widest + 0.5f));
    /* Long ones shrink, to stay within the view. */
    if (plot->data->is_horizontal && plot->look->label_size == 0)
        size = vr_min(size, vr_max(6.2f * plot->em / widest, least));
    return size >= least ? size : 0;
}

/* The value of a bar below 0 stands across the base line, where it meets no name. */
static void add_values(vr_plot *plot)
{
    float size = size_of_values(plot), gap = (plot->data->is_horizontal ? 0.35f : 0.1f) * plot->em;
    bool rises = plot->value.range.high > plot->value.range.low;
    for (size_t i = plot->data->group_count; size > 0 && i-- > 0 && !vr_plot_has_failed(plot);) {
        const vr_group_state *group = &plot->moment.groups.items[i];
        if (isnan(group->total) || plot->band_parts.items[i] == VR_NONE)
            continue;
        vr_chart_label label = {
            .place = {VR_NONE, plot->band_parts.items[i], "label"},
            .at = vr_plot_point(plot, vr_band_position(plot, group->place),
                                value_position(plot, rises ? group->stack.high : group->stack.low) + gap),
            .anchor = vr_plot_point(plot, 0, -1),
            .size = size};
        label.opacity = vr_plot_claim_room(plot, label.at, label.anchor,
                                           (vr_vec2){vr_plot_value_width(plot, group->total) * size, size},
                                           group->opacity);
        vr_plot_add_value(plot, &label, group->total);
    }
    if (size > 0 && !plot->data->is_horizontal)
        plot->top = vr_max(plot->top, plot->half.y + 1.3f * plot->em);
}

void vr_plot_add_bars(vr_plot *plot)
{
    const vr_chart_data *data = plot->data;
    for (size_t first = 0, end = 0; first < data->items.count && !vr_plot_has_failed(plot); first = end) {
        while (end < data->items.count && data->items.items[end].band == data->items.items[first].band)
            end++;
        add_band(plot, first, end);
    }
    add_values(plot);
}
