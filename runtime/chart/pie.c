/* Pies. Slices go clockwise from the top.
 */
#include "chart/plot.h"

typedef struct pie_band {
    double starts[2]; /* in each of the two orders */
    float start, sweep;
} pie_band;

static double weight_of_band(const vr_group_state *group)
{
    return isfinite(group->total) ? group->total * group->opacity : 0;
}

/* Returns the angle for a value of 1. */
static double deal_angles(const vr_plot *plot, pie_band *bands, uint32_t *order)
{
    const vr_group_state *groups = plot->moment.groups.items;
    size_t count = plot->data->group_count;
    double sum = 0;
    for (size_t side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < count; i++)
            order[groups[i].ranks[side]] = i;
        sum = 0;
        for (size_t rank = 0; rank < count; rank++) {
            bands[order[rank]].starts[side] = sum;
            sum += weight_of_band(&groups[order[rank]]);
        }
    }
    double rate = isnormal(sum) && isnormal(2 * VR_PI / sum) ? 2 * VR_PI / sum : 0;
    for (size_t i = 0; rate > 0 && i < count; i++) {
        bands[i].start = vr_lerp((float)(bands[i].starts[0] * rate), (float)(bands[i].starts[1] * rate),
                                 plot->moment.between);
        bands[i].sweep = (float)(weight_of_band(&groups[i]) * rate);
    }
    return rate;
}

static float pie_radius(const vr_plot *plot)
{
    return vr_min(plot->half.x, plot->half.y);
}

static uint32_t add_slice(const vr_plot *plot, const char *key, float start, float sweep, vr_vec4 color)
{
    vr_form *form = vr_form_of_sector((vr_vec2){VR_PI_F / 2 - start - sweep, sweep}, NULL);
    vr_plane_map pie = vr_plane_map_of(pie_radius(plot), (vr_vec2){0, 0});
    uint32_t part = vr_plot_add_shape(plot, VR_TOP_PART(key),
                                      form ? vr_plane_map_mul(&pie, &form->to_circle) : pie, form, color);
    vr_form_release(form);
    return part;
}

static void add_slices(vr_plot *plot, const pie_band *bands, double rate)
{
    const vr_chart_data *data = plot->data;
    bool is_split = vr_chart_splits_bands(data);
    for (size_t i = 0; i < data->items.count && !vr_plot_has_failed(plot); i++) {
        const vr_chart_item *item = &data->items.items[i];
        const vr_item_state *state = &plot->moment.items.items[i];
        const pie_band *band = &bands[item->band];
        double own_rate = rate * plot->moment.groups.items[item->band].opacity;
        uint32_t *owner = &plot->band_parts.items[item->band];
        if (state->presence == 0 || own_rate == 0 || !isfinite(state->top))
            continue;
        if (is_split && *owner == VR_NONE)
            *owner = add_slice(plot, vr_name_in(data->bands.column, item->row), band->start, band->sweep,
                               vr_plot_color_under(plot, i));
        size_t mark = plot->job->figure->marks.count;
        uint32_t part =
            add_slice(plot, vr_plot_key_of(plot, item), band->start + (float)(state->base * own_rate),
                      (float)((state->top - state->base) * own_rate), vr_plot_color_of(plot, item));
        vr_plot_end_mark(plot, part, mark, 1);
        *owner = *owner == VR_NONE ? part : *owner;
    }
}

/* The name and the value stand in one line beside the slice. Returns whether they are shown. */
static bool label_slice(vr_plot *plot, uint32_t index, const pie_band *band)
{
    const vr_levels *names = &plot->data->bands;
    const vr_group_state *group = &plot->moment.groups.items[index];
    const char *name = vr_name_in(names->column, names->rows.items[names->column ? index : 0]);
    float angle = band->start + band->sweep / 2, em = plot->em, space = *name ? 0.5f * em : 0;
    vr_vec2 way = {sinf(angle), cosf(angle)};
    float value_width = vr_plot_value_width(plot, group->total) * 0.92f * em;
    float most = vr_max(plot->half.x - pie_radius(plot) + 6 * em - value_width - space, 4 * em);
    float name_width = vr_min(vr_plot_text_width(plot, name, false) * em, most);
    vr_vec2 size = {name_width + space + value_width, 1.1f * em};
    vr_vec2 anchor = {vr_clamp(-6 * way.x, -1, 1), -way.y}, at = vr_scale2(way, pie_radius(plot) + 0.5f * em);
    vr_vec2 left = {at.x - (anchor.x + 1) * size.x / 2, at.y - anchor.y * size.y / 2};
    vr_chart_label label = {
        .place = {VR_NONE, plot->band_parts.items[index], "name"},
        .at = left,
        .anchor = {-1, 0},
        .size = em,
        .opacity = vr_plot_claim_room(plot, at, anchor, (vr_vec2){size.x + em / 2, size.y}, group->opacity),
        .most_width = most};
    vr_plot_add_text(plot, &label, name);
    label.place.key = "label";
    label.at.x += name_width + space;
    label.size *= 0.92f;
    label.opacity *= 0.8f;
    vr_plot_add_value(plot, &label, group->total);
    return label.opacity > 0;
}

/* The larger slices come first, unless that order changes with the time. */
static void label_slices(vr_plot *plot, const pie_band *bands, vr_sort_key *order)
{
    enum { MOST_LABELS = 200 };
    size_t count = 0;
    for (uint32_t i = 0; i < plot->data->group_count; i++)
        if (plot->band_parts.items[i] != VR_NONE)
            order[count++] = (vr_sort_key){plot->data->is_timed ? 0 : bands[i].sweep, NULL, i};
    vr_sort_keys(order, count, VR_DESCENDING);
    bool has_all = !plot->data->is_timed && count <= MOST_LABELS;
    for (size_t i = 0; i < vr_min_size(count, MOST_LABELS); i++)
        has_all &= label_slice(plot, order[i].index, &bands[order[i].index]);
    plot->needs_legend |= plot->colored && !has_all;
    plot->top = vr_max(plot->top, pie_radius(plot) + 1.7f * plot->em);
}

void vr_plot_add_pie(vr_plot *plot)
{
    size_t count = plot->data->group_count + 1;
    pie_band *bands = calloc(count, sizeof *bands);
    uint32_t *order = calloc(count, sizeof *order);
    vr_sort_key *entries = malloc(count * sizeof *entries);
    vr_plot_needs(plot, bands && order && entries);
    if (bands && order && entries) {
        add_slices(plot, bands, deal_angles(plot, bands, order));
        label_slices(plot, bands, entries);
    }
    free(bands);
    free(order);
    free(entries);
}
