/* What stands above a plot: the legend, the title and the time. */
#include "chart/plot.h"

#include "figure/number_format.h"

enum { MOST_LEGEND_ROWS = 3, MOST_LEGEND_ENTRIES = 40, RAMP_STEPS = 24 };

#define ROW_HEIGHT 1.35f

static void write_value(vr_plot *plot, const vr_column *column, double value, bool is_exact)
{
    static const char *const patterns[] = {
        [VR_SECOND] = "H:M:S", [VR_MINUTE] = "b d H:M", [VR_HOUR] = "b d H:M",
        [VR_DAY] = "b d, Y",   [VR_MONTH] = "b Y",      [VR_YEAR] = "Y"};
    vr_buffer_clear(&plot->text);
    if (column->kind == VR_COLUMN_OF_DATES) {
        vr_write_date(&plot->text, value, patterns[column->grain]);
        return;
    }
    double shown = fabs(value) * (column->unit.is_percent ? 100 : 1);
    int most = shown >= 100 ? 0 : shown >= 1 ? 2 : 4, needed = is_exact ? vr_decimals_of(shown) : 2;
    vr_buffer format = {0};
    vr_write_number_format(&format, column,
                           column->is_whole && !column->unit.is_percent ? 0
                           : needed < most                              ? needed
                                                                        : most,
                           "");
    vr_write_with_minus_signs(&plot->text, vr_buffer_chars(&format), value, 0);
    vr_buffer_free(&format);
}

static vr_chart_label legend_label(const vr_plot *plot, vr_part_place place, vr_vec2 at)
{
    return (vr_chart_label){.place = place,
                            .at = at,
                            .anchor = {-1, 0},
                            .size = 0.92f * plot->em,
                            .opacity = 1,
                            .most_width = plot->half.x};
}

/* Returns where it ends. */
static float add_legend_text(vr_plot *plot, vr_part_place place, vr_vec2 at, const char *text)
{
    vr_chart_label label = legend_label(plot, place, at);
    float width = vr_min(vr_plot_text_width(plot, text, false) * label.size, label.most_width);
    vr_plot_add_text(plot, &label, text);
    return at.x + width;
}

static void add_ramp(vr_plot *plot, uint32_t legend)
{
    const vr_column *column = plot->colored->column;
    float em = plot->em, y = plot->top + ROW_HEIGHT * em / 2, step = 8 * em / RAMP_STEPS;
    float x = add_legend_text(plot, (vr_part_place){VR_NONE, legend, "title"}, (vr_vec2){-plot->half.x, y},
                              vr_chart_caption_of(plot->data, column));
    write_value(plot, column, plot->ramp.low, true);
    x = add_legend_text(plot, (vr_part_place){VR_NONE, legend, "least"}, (vr_vec2){x + 1.2f * em, y},
                        vr_buffer_chars(&plot->text)) +
        0.4f * em;
    /* Each step runs to the end, under the next, so that no seam shows. */
    for (int i = 0; i < RAMP_STEPS; i++)
        vr_plot_add_shape(plot, (vr_part_place){VR_NONE, legend, "ramp"},
                          vr_frame_of_box((vr_vec2){x + step * (float)i, y - 0.35f * em},
                                          (vr_vec2){x + 8 * em, y + 0.35f * em}),
                          plot->square, vr_plot_ramp_color(plot, (float)i / (RAMP_STEPS - 1)));
    write_value(plot, column, plot->ramp.high, true);
    add_legend_text(plot, (vr_part_place){VR_NONE, legend, "most"}, (vr_vec2){x + 8.4f * em, y},
                    vr_buffer_chars(&plot->text));
    plot->top += ROW_HEIGHT * em;
}

typedef struct legend_entry {
    uint32_t level, row;
    float x;
} legend_entry;

static const char *name_of_level(const vr_plot *plot, uint32_t level)
{
    const char *name = vr_name_in(plot->colored->column, plot->colored->rows.items[level]);
    return *name ? name : "(empty)";
}

/* Marks the colours that are on show; in a chart that plays, all are. */
static bool *find_used_colors(const vr_plot *plot)
{
    const vr_chart_data *data = plot->data;
    bool *is_used = calloc(plot->colors.count + 1, sizeof *is_used);
    for (size_t i = 0; is_used && i < data->items.count; i++)
        is_used[vr_plot_level_of(plot, &data->items.items[i])] |=
            data->items.items[i].count > 0 &&
            (data->is_timed || plot->moment.groups.items[data->items.items[i].rank_group].opacity > 0);
    return is_used;
}

/* Returns how many have room, and counts the rest in `left_out`. `next` is where one more would start. */
static size_t lay_out_legend(vr_plot *plot, legend_entry *entries, size_t *left_out, legend_entry *next)
{
    bool *is_used = find_used_colors(plot);
    size_t count = 0;
    vr_plot_needs(plot, is_used != NULL);
    for (uint32_t level = 0; is_used && level < plot->colors.count; level++) {
        if (!is_used[level] || *left_out > 0) {
            *left_out += is_used[level];
            continue;
        }
        float width = 1.1f * plot->em +
                      vr_min(0.92f * plot->em * vr_plot_text_width(plot, name_of_level(plot, level), false),
                             plot->half.x);
        bool wraps = next->x > -plot->half.x && next->x + width > plot->half.x;
        if (count == MOST_LEGEND_ENTRIES || (wraps && next->row + 1 == MOST_LEGEND_ROWS)) {
            ++*left_out;
            continue;
        }
        entries[count] = (legend_entry){level, next->row + wraps, wraps ? -plot->half.x : next->x};
        *next = (legend_entry){0, entries[count].row, entries[count].x + width + plot->em};
        count++;
    }
    free(is_used);
    return count;
}

static void add_swatches(vr_plot *plot, uint32_t legend)
{
    legend_entry entries[MOST_LEGEND_ENTRIES], next = {.x = -plot->half.x};
    size_t left_out = 0, count = lay_out_legend(plot, entries, &left_out, &next);
    float em = plot->em, bottom = plot->top + ROW_HEIGHT * em / 2;
    for (size_t i = 0; i < count; i++) {
        const char *name = name_of_level(plot, entries[i].level);
        vr_vec2 at = {entries[i].x + 0.38f * em,
                      bottom + ROW_HEIGHT * em * (float)(next.row - entries[i].row)};
        uint32_t swatch =
            vr_plot_add_shape(plot, (vr_part_place){VR_NONE, legend, name}, vr_plane_map_of(0.38f * em, at),
                              plot->data->mark == VR_MARK_POINT ? plot->circle : plot->square,
                              plot->colors.items[entries[i].level]);
        add_legend_text(plot, (vr_part_place){VR_NONE, swatch, "label"},
                        (vr_vec2){entries[i].x + 1.1f * em, at.y}, name);
    }
    vr_buffer_clear(&plot->text);
    if (left_out > 0)
        vr_buffer_format(&plot->text, "+%zu more", left_out);
    add_legend_text(plot, (vr_part_place){VR_NONE, legend, "(more)"}, (vr_vec2){next.x, bottom},
                    vr_buffer_chars(&plot->text));
    plot->top += ROW_HEIGHT * em * (float)(next.row + 1);
}

/* A year is shown until the next has come. */
static const char *write_time(vr_plot *plot, double time)
{
    const vr_levels *times = &plot->data->times;
    const double slack = 1e-6 * (VR_LAST(plot->data->steps) - plot->data->steps.items[0]);
    if (times->rows.count == 0)
        return "";
    if (!times->column->values)
        return vr_name_in(times->column,
                          times->rows.items[vr_min_size((size_t)(time + slack), times->rows.count - 1)]);
    bool is_stepped = times->column->is_whole || times->column->kind == VR_COLUMN_OF_DATES;
    write_value(plot, times->column,
                is_stepped ? floor(fmin(time + slack, VR_LAST(plot->data->steps))) : time, false);
    return vr_buffer_chars(&plot->text);
}

void vr_plot_add_heading(vr_plot *plot)
{
    float em = plot->em, room = 2 * plot->half.x;
    if (plot->needs_legend) {
        plot->top += 0.2f * em;
        uint32_t legend =
            vr_plot_add_part(plot, VR_TOP_PART("(legend)"), vr_plane_map_of(1, (vr_vec2){0, 0}));
        (plot->ramp.low <= plot->ramp.high ? add_ramp : add_swatches)(plot, legend);
    }
    vr_chart_label label = {.at = {plot->half.x, plot->top + 1.2f * em},
                            .anchor = {1, 0},
                            .size = 1.8f * em,
                            .opacity = 0.65f,
                            .most_width = plot->half.x,
                            .is_bold = true};
    if (plot->data->times.column) {
        room -=
            vr_min(label.size * vr_plot_text_width(plot, write_time(plot, VR_LAST(plot->data->steps)), true) +
                       2 * em,
                   plot->half.x + em / 2);
        label.place = VR_TOP_PART("(time)");
        vr_plot_add_text(plot, &label, write_time(plot, plot->moment.time));
    }
    const char *title = plot->look->title;
    label =
        (vr_chart_label){.place = VR_TOP_PART("(title)"),
                         .at = {-plot->half.x, label.at.y},
                         .anchor = {-1, 0},
                         .size = vr_clamp(room / vr_plot_text_width(plot, title, true), 0.9f * em, 1.5f * em),
                         .opacity = 1,
                         .most_width = room,
                         .is_bold = true};
    vr_plot_add_caption(plot, label, title);
    plot->top += *title || plot->data->times.column ? 2.2f * em : 0;
}
