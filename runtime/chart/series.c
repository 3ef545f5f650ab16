/* Lines and areas. */
#include "chart/plot.h"

/* A run with more corners keeps only the highest and the lowest in each of this many slices of the plot. */
enum { MOST_CORNERS = 1500 };

typedef struct series_point {
    uint32_t series, item;
    float along;
} series_point;

typedef VR_ARRAY(vr_vec2) corner_list; /* along, and value */

typedef struct series_maker {
    vr_plot *plot;
    float end; /* along the axis, where the time is */
    corner_list tops, bases;
    vr_spline spline;
} series_maker;

static int compare_series_points(const void *first, const void *second)
{
    const series_point *a = first, *b = second;
    if (a->series != b->series)
        return a->series > b->series ? 1 : -1;
    return a->along != b->along ? (a->along > b->along) - (a->along < b->along)
                                : (a->item > b->item) - (a->item < b->item);
}

static void thin_out(corner_list *corners, float slice)
{
    vr_vec2 *all = corners->items;
    size_t kept = 0, count = corners->count;
    for (size_t first = 0, end; count > MOST_CORNERS && first < count; first = end) {
        size_t low = first, high = first;
        for (end = first + 1; first > 0 && end + 1 < count && all[end].x - all[first].x < slice; end++) {
            low = all[end].y < all[low].y ? end : low;
            high = all[end].y > all[high].y ? end : high;
        }
        vr_vec2 later = all[vr_max_size(low, high)];
        all[kept++] = all[vr_min_size(low, high)];
        if (low != high)
            all[kept++] = later;
        corners->count = kept;
    }
}

/* The shares of a segment between which one of its coordinates lies in a range. */
static vr_vec2 shares_within(float from, float to, float low, float high)
{
    if (from == to)
        return from >= low && from <= high ? (vr_vec2){0, 1} : (vr_vec2){1, 0};
    float a = (low - from) / (to - from), b = (high - from) / (to - from);
    return (vr_vec2){vr_max(0, vr_min(a, b)), vr_min(1, vr_max(a, b))};
}

static void go_to(series_maker *self, vr_vec2 corner, bool is_joined)
{
    float half = self->plot->value.length / 2;
    vr_vec2 point = vr_plot_point(self->plot, corner.x, vr_clamp(corner.y, -half, half));
    if (!is_joined)
        vr_spline_move(&self->spline, point);
    else if (!vr_same2(point, self->spline.pen))
        vr_spline_line(&self->spline, point);
}

/* A line breaks where it leaves the plot, and an area's edge runs along the border. Returns whether the pen
 * is down at the end. */
static bool trace(series_maker *self, const corner_list *corners, bool is_backwards, bool is_down)
{
    const vr_plot *plot = self->plot;
    float slack = 1.00001f, half = slack * plot->value.length / 2;
    bool is_area = plot->data->mark == VR_MARK_AREA;
    for (size_t i = 0; i + 1 < corners->count; i++) {
        size_t at = is_backwards ? corners->count - 1 - i : i;
        vr_vec2 from = corners->items[at], to = corners->items[is_backwards ? at - 1 : at + 1];
        vr_vec2 along = shares_within(from.x, to.x, -slack * plot->along.length / 2, self->end);
        vr_vec2 across = shares_within(from.y, to.y, -half, half);
        vr_vec2 inside = {vr_max(along.x, across.x), vr_min(along.y, across.y)};
        vr_vec2 drawn = is_area ? along : inside;
        if (drawn.x > drawn.y)
            continue;
        const float shares[] = {drawn.x, vr_clamp(inside.x, drawn.x, drawn.y),
                                vr_clamp(inside.y, drawn.x, drawn.y), drawn.y};
        for (size_t k = 0; k < VR_COUNT_OF(shares); k++)
            go_to(self, shares[k] == 1 ? to : vr_lerp2(from, to, shares[k]), is_down || k > 0);
        is_down = is_area || drawn.y == 1;
    }
    return is_down;
}

/* A value between two gaps becomes a dot, or a sliver. */
static void widen(const vr_plot *plot, corner_list *corners)
{
    float half = plot->em * (plot->data->mark == VR_MARK_AREA ? 0.1f : 0.02f);
    vr_vec2 only = corners->items[0];
    corners->items[0].x -= half;
    vr_plot_needs(plot, VR_PUSH(*corners, (vr_vec2){only.x + half, only.y}));
}

static void end_run(series_maker *self)
{
    if (self->tops.count == 1) {
        widen(self->plot, &self->tops);
        widen(self->plot, &self->bases);
    }
    float slice = 2 * self->plot->along.length / MOST_CORNERS;
    thin_out(&self->tops, slice);
    thin_out(&self->bases, slice);
    bool is_down = trace(self, &self->tops, false, false);
    if (is_down && self->plot->data->mark == VR_MARK_AREA) {
        trace(self, &self->bases, true, true);
        vr_spline_close(&self->spline);
    }
    self->tops.count = self->bases.count = 0;
}

static void add_corner(series_maker *self, float along, double base, double top)
{
    const vr_axis *axis = &self->plot->value;
    vr_plot_needs(self->plot, VR_PUSH(self->tops, (vr_vec2){along, vr_axis_position(axis, top)}) &&
                                  VR_PUSH(self->bases, (vr_vec2){along, vr_axis_position(axis, base)}));
}

static void paint_series(series_maker *self, const vr_chart_item *item, float opacity)
{
    vr_plot *plot = self->plot;
    vr_paint paint = plot->job->paint;
    vr_vec4 color = vr_plot_color_of(plot, item);
    if (plot->data->mark == VR_MARK_LINE && (plot->colored || paint.stroke_color.w == 0))
        paint.stroke_color = color;
    paint.stroke_color.w *= opacity;
    paint.fill = vr_faded(color, plot->data->mark == VR_MARK_AREA ? opacity : 0);
    vr_figure *figure = plot->job->figure;
    size_t mark = figure->marks.count;
    uint32_t part =
        vr_plot_add_part(plot, VR_TOP_PART(vr_plot_key_of(plot, item)), vr_plane_map_of(1, (vr_vec2){0, 0}));
    vr_box box = vr_figure_add_outline(plot->job, part, &self->spline, &paint);
    vr_plot_needs(plot, !self->spline.failed);
    if (!figure->failed)
        figure->parts.items[part].box = box;
    vr_plot_end_mark(plot, part, mark, opacity);
}

static void add_one_series(series_maker *self, const series_point *points, size_t count)
{
    const vr_plot *plot = self->plot;
    float opacity = 0;
    for (size_t i = 0; i < count && !vr_plot_has_failed(plot); i++) {
        const vr_item_state *state = &plot->moment.items.items[points[i].item];
        opacity =
            vr_max(opacity,
                   state->presence *
                       plot->moment.groups.items[plot->data->items.items[points[i].item].rank_group].opacity);
        if (state->presence > 0)
            add_corner(self, points[i].along, state->base, state->top);
        if (state->presence == 0 || i + 1 == count)
            end_run(self);
    }
    if (self->spline.cubics.count > 0 || self->spline.failed)
        paint_series(self, &plot->data->items.items[points[0].item], opacity);
    vr_spline_free(&self->spline);
}

static float end_of_lines(const vr_plot *plot)
{
    float end = 1.00001f * plot->along.length / 2;
    if (!plot->data->reveals || plot->look->fraction >= 1)
        return end;
    return vr_min(end, plot->data->has_bands ? vr_band_position(plot, (float)plot->moment.time)
                                             : vr_axis_position(&plot->along, plot->moment.time));
}

void vr_plot_add_series(vr_plot *plot)
{
    const vr_chart_data *data = plot->data;
    series_point *points = malloc((data->items.count + 1) * sizeof *points);
    vr_plot_needs(plot, points != NULL);
    size_t count = 0;
    for (uint32_t i = 0; points && i < data->items.count; i++) {
        const vr_chart_item *item = &data->items.items[i];
        const vr_group_state *group = &plot->moment.groups.items[item->rank_group];
        if (group->opacity > 0)
            points[count++] = (series_point){
                item->series, i,
                data->has_bands ? vr_band_position(plot, group->place)
                                : vr_axis_position(&plot->along, data->along ? data->along->values[item->row]
                                                                             : item->row + 1)};
    }
    if (count > 1)
        qsort(points, count, sizeof *points, compare_series_points);
    series_maker self = {.plot = plot, .end = end_of_lines(plot)};
    for (size_t first = 0, end = 0; first < count && !vr_plot_has_failed(plot); first = end) {
        while (end < count && points[end].series == points[first].series)
            end++;
        add_one_series(&self, points + first, end - first);
    }
    VR_FREE(self.tops);
    VR_FREE(self.bases);
    free(points);
}
