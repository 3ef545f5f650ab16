/* Scatter plots. */
#include "chart/plot.h"

enum { MOST_NAMED_POINTS = 40 };

typedef struct placed_point {
    uint32_t part, item;
    vr_vec2 at;
    float radius, opacity;
} placed_point;

/* A point's area stands for its value. The more there are, the smaller they get. */
static float radius_of(const vr_plot *plot, const vr_item_state *state)
{
    const vr_chart_data *data = plot->data;
    float count = (float)(data->has_bands ? data->items.count : data->shown_count);
    float usual = plot->em * vr_clamp(0.9f * powf(count, -0.22f), 0.07f, 0.42f);
    if (!data->radius)
        return usual;
    double largest = data->is_timed ? data->extents[VR_CHANNEL_RADIUS].high : plot->moment.radii.high;
    double share = state->values[VR_CHANNEL_RADIUS] / largest;
    return state->values[VR_CHANNEL_RADIUS] > 0 && share <= 1 ? usual * vr_max(5 * (float)sqrt(share), 0.3f)
                                                              : 0;
}

static bool place_point(const vr_plot *plot, uint32_t index, placed_point *point)
{
    const vr_item_state *state = &plot->moment.items.items[index];
    const vr_group_state *group = &plot->moment.groups.items[plot->data->items.items[index].rank_group];
    double along = state->values[VR_CHANNEL_ALONG], value = state->values[VR_CHANNEL_VALUE];
    if (state->presence * group->opacity == 0 || !vr_axis_holds(&plot->value, value) ||
        (!plot->data->has_bands && !vr_axis_holds(&plot->along, along)))
        return false;
    *point = (placed_point){.item = index,
                            .at = vr_plot_point(plot,
                                                plot->data->has_bands ? vr_band_position(plot, group->place)
                                                                      : vr_axis_position(&plot->along, along),
                                                vr_axis_position(&plot->value, value)),
                            .radius = radius_of(plot, state),
                            .opacity = state->presence * group->opacity};
    return point->radius > 0;
}

static int compare_sizes(const void *first, const void *second)
{
    const placed_point *a = first, *b = second;
    return a->radius != b->radius ? (a->radius < b->radius) - (a->radius > b->radius)
                                  : (a->item > b->item) - (a->item < b->item);
}

static void name_points(vr_plot *plot, const placed_point *points, size_t count)
{
    bool has_all = !plot->data->is_timed;
    for (size_t i = 0; i < count; i++) {
        const char *name = vr_name_in(plot->data->id, plot->data->items.items[points[i].item].row);
        vr_chart_label label = {.place = {VR_NONE, points[i].part, "name"},
                                .at = {points[i].at.x + points[i].radius + 0.2f * plot->em, points[i].at.y},
                                .anchor = {-1, 0},
                                .size = 0.85f * plot->em,
                                .most_width = 6 * plot->em};
        vr_vec2 size = {vr_min(vr_plot_text_width(plot, name, false) * label.size, label.most_width),
                        label.size};
        label.opacity = vr_plot_claim_room(plot, label.at, label.anchor, size, points[i].opacity);
        vr_plot_add_text(plot, &label, name);
        has_all &= label.opacity > 0;
    }
    plot->needs_legend &= !has_all || plot->data->colors.column != plot->data->id;
}

/* Small points lie on large ones, unless their sizes change with the time. */
void vr_plot_add_points(vr_plot *plot)
{
    const vr_chart_data *data = plot->data;
    placed_point *points = malloc((data->items.count + 1) * sizeof *points);
    vr_plot_needs(plot, points != NULL);
    size_t count = 0;
    for (uint32_t i = 0; points && i < data->items.count; i++)
        count += place_point(plot, i, &points[count]);
    if (count > 1 && data->radius && !data->is_timed)
        qsort(points, count, sizeof *points, compare_sizes);
    float strength = data->radius || data->items.count > MOST_NAMED_POINTS ? 0.78f : 1;
    for (placed_point *point = points; point < points + count && !vr_plot_has_failed(plot); point++) {
        const vr_chart_item *item = &data->items.items[point->item];
        size_t mark = plot->job->figure->marks.count;
        point->part = vr_plot_add_shape(plot, VR_TOP_PART(vr_plot_key_of(plot, item)),
                                        vr_plane_map_of(point->radius, point->at), plot->circle,
                                        vr_faded(vr_plot_color_of(plot, item), strength * point->opacity));
        vr_plot_end_mark(plot, point->part, mark, point->opacity);
        if (data->has_bands && data->items.count == data->group_count)
            plot->band_parts.items[item->band] = point->part;
    }
    if (data->id && !data->has_bands && data->shown_count <= MOST_NAMED_POINTS && !vr_plot_has_failed(plot))
        name_points(plot, points, count);
    free(points);
}
