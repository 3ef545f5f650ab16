/* Sums a table's rows into items, and their samples. */
#include "chart/data.h"

#include "base/map.h"
#include "chart/moment.h"
#include "figure/number_format.h"

#include <string.h>

const char *vr_name_in(const vr_column *column, uint32_t row)
{
    return column && column->name_of[row] != VR_NONE ? vr_column_name_at(column, column->name_of[row]) : "";
}

static size_t name_index(const vr_column *column, uint32_t row)
{
    return column->name_of[row] == VR_NONE ? column->names.count : column->name_of[row];
}

static uint32_t level_of(const vr_levels *levels, uint32_t row)
{
    return levels->column ? levels->of_name.items[name_index(levels->column, row)] : 0;
}

static bool sort_levels(vr_table *table, const vr_levels *levels)
{
    if (!vr_table_sort(table, levels->column, VR_ASCENDING, &levels->rows))
        return false;
    for (uint32_t i = 0; i < levels->rows.count; i++)
        levels->of_name.items[name_index(levels->column, levels->rows.items[i])] = i;
    return true;
}

static bool find_levels(vr_table *table, const vr_rows *rows, vr_levels *levels)
{
    if (!levels->column)
        return VR_PUSH(levels->rows, 0);
    if (!VR_RESIZE(levels->of_name, levels->column->names.count + 1))
        return false;
    memset(levels->of_name.items, 0xFF, levels->of_name.count * sizeof *levels->of_name.items);
    for (size_t i = 0; i < rows->count; i++) {
        uint32_t *level = &levels->of_name.items[name_index(levels->column, rows->items[i])];
        if (*level != VR_NONE)
            continue;
        *level = (uint32_t)levels->rows.count;
        if (!VR_PUSH(levels->rows, rows->items[i]))
            return false;
    }
    return !levels->column->values || sort_levels(table, levels);
}

static bool is_gap_in(const vr_column *column, uint32_t row, bool needs_value)
{
    return column && (needs_value && column->values ? isnan(column->values[row]) : !*vr_name_in(column, row));
}

/* A row with no place on the axis or in time cannot even be a gap. */
static void drop_placeless(const vr_chart_data *data, vr_rows *rows)
{
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++)
        if (!is_gap_in(data->along, rows->items[i], !data->has_bands) &&
            !is_gap_in(data->times.column, rows->items[i], true))
            rows->items[kept++] = rows->items[i];
    rows->count = kept;
}

static bool has_id(const vr_chart_data *data, uint32_t row)
{
    return *vr_name_in(data->id, row) != '\0';
}

/* 0 for a row that is an item by itself. */
static uint64_t identity_of(const vr_chart_data *data, const vr_chart_item *item)
{
    const uint64_t by_id = UINT64_C(1) << 63;
    if (vr_is_series_mark(data->mark))
        return ((uint64_t)item->series << 32 | item->band) + 1;
    if (has_id(data, item->row))
        return by_id | data->id->name_of[item->row];
    return data->bands.column || data->is_timed ? ((uint64_t)item->color << 32 | item->band) + 1 : 0;
}

void vr_chart_add_key(const vr_chart_data *data, const vr_chart_item *item, vr_buffer *key)
{
    const vr_column *bands = data->bands.column, *colors = data->colors.column;
    const char *color = colors != bands ? vr_name_in(colors, item->row) : "";
    if (vr_is_series_mark(data->mark)) {
        const char *name = vr_name_in(data->series.column, item->row);
        vr_buffer_add(key, *name ? name : "line");
    } else if (has_id(data, item->row)) {
        vr_buffer_add(key, vr_name_in(data->id, item->row));
    } else if (bands) {
        vr_buffer_add(key, vr_name_in(bands, item->row));
        if (colors && colors != bands)
            vr_buffer_format(key, "/%s", color);
    } else if (data->is_timed) {
        vr_buffer_add(key, *color ? color : "1");
    } else {
        vr_buffer_format(key, "%u", item->row + 1);
    }
}

static double time_of(const vr_chart_data *data, uint32_t row)
{
    const vr_column *column = data->times.column;
    return column && column->values ? column->values[row] : level_of(&data->times, row);
}

static vr_chart_sample sample_of(const vr_chart_data *data, uint32_t row, uint32_t item)
{
    double value = data->value ? data->value->values[row] : 1;
    const double *order = data->sort_by ? data->sort_by->values : NULL;
    double along = data->has_bands ? 0 : data->along ? data->along->values[row] : row + 1;
    return (vr_chart_sample){
        data->is_timed ? time_of(data, row) : 0,
        {along, value, data->radius ? data->radius->values[row] : 1, order ? order[row] : value},
        item};
}

static bool add_row(vr_chart_data *data, uint32_t row, vr_map *known)
{
    uint32_t index = (uint32_t)data->items.count;
    vr_chart_item item = {.row = row,
                          .band = level_of(&data->bands, row),
                          .color = level_of(&data->colors, row),
                          .series = level_of(&data->series, row)};
    if (!data->along && !data->is_timed)
        item.band = index;
    item.rank_group = data->has_bands ? item.band : vr_is_series_mark(data->mark) ? item.series : index;
    uint64_t identity = identity_of(data, &item);
    vr_map_slot *slot = identity ? vr_map_add(known, identity) : NULL;
    if (identity && !slot)
        return false;
    if (slot && slot->number > 0)
        index = (uint32_t)slot->number - 1;
    else if (!VR_PUSH(data->items, item))
        return false;
    if (slot)
        slot->number = index + 1;
    data->group_count = vr_max_size(data->group_count, data->items.items[index].rank_group + 1);
    vr_chart_sample sample = sample_of(data, row, index);
    if (data->mark == VR_MARK_PIE && sample.values[VR_CHANNEL_VALUE] < 0) {
        vr_table_warn(data->table, VR_NONE, "has values below 0, which a pie leaves out; use bars for them");
        return true;
    }
    return isnan(sample.values[VR_CHANNEL_VALUE]) || VR_PUSH(data->samples, sample);
}

static int compare_samples(const void *first, const void *second)
{
    const vr_chart_sample *a = first, *b = second;
    return a->item != b->item ? (a->item > b->item) - (a->item < b->item)
                              : (a->time > b->time) - (a->time < b->time);
}

static void sum_samples(vr_chart_data *data)
{
    vr_chart_sample *samples = data->samples.items;
    size_t kept = 0, in_order = 1;
    while (in_order < data->samples.count && compare_samples(&samples[in_order - 1], &samples[in_order]) <= 0)
        in_order++;
    if (in_order < data->samples.count)
        qsort(samples, data->samples.count, sizeof *samples, compare_samples);
    for (size_t i = 0; i < data->samples.count; i++) {
        vr_chart_item *item = &data->items.items[samples[i].item];
        if (kept == 0 || compare_samples(&samples[kept - 1], &samples[i]) != 0) {
            item->first = item->count++ == 0 ? (uint32_t)kept : item->first;
            samples[kept++] = samples[i];
            continue;
        }
        for (vr_chart_channel channel = vr_is_series_mark(data->mark); channel < VR_CHANNEL_COUNT;
             channel++) {
            double *sum = &samples[kept - 1].values[channel], more = samples[i].values[channel];
            *sum = isnan(*sum) ? more : isnan(more) ? *sum : *sum + more;
        }
    }
    if (kept < data->samples.count && data->mark == VR_MARK_POINT && data->is_timed && !data->id &&
        !data->has_bands)
        vr_table_warn(data->table, VR_NONE,
                      "has several rows for one time, which are summed into one point; "
                      "set id to the column that tells them apart");
    data->samples.count = kept;
}

static int compare_stacking(const void *first, const void *second)
{
    const vr_chart_item *a = first, *b = second;
    if (a->band != b->band)
        return a->band > b->band ? 1 : -1;
    return a->color != b->color ? (a->color > b->color) - (a->color < b->color)
                                : (a->row > b->row) - (a->row < b->row);
}

/* A column such as a month's number orders its bands however many rows each has. */
static bool find_fixed_order(vr_chart_data *data, const vr_rows *rows)
{
    if (!data->sort_by || data->order == VR_UNSORTED)
        return true;
    if (!VR_RESIZE(data->fixed_order, data->group_count))
        return false;
    for (uint32_t i = 0; i < data->group_count; i++)
        data->fixed_order.items[i] = (vr_sort_key){.value = NAN, .index = i};
    for (size_t i = data->items.count; i-- > 0;) {
        uint32_t group = data->items.items[i].rank_group;
        data->fixed_order.items[group] = vr_sort_key_of(data->table, data->sort_by, data->items.items[i].row);
        data->fixed_order.items[group].index = group;
    }
    const vr_levels *groups = data->has_bands ? &data->bands : &data->series;
    bool is_fixed = groups->column || !data->sort_by->values;
    for (size_t i = 0; is_fixed && data->sort_by->values && i < rows->count; i++) {
        uint32_t group = level_of(groups, rows->items[i]);
        is_fixed = group >= data->group_count || !islessgreater(data->fixed_order.items[group].value,
                                                                data->sort_by->values[rows->items[i]]);
    }
    data->fixed_order.count = is_fixed ? data->group_count : 0;
    return true;
}

/* Bars change places within a step, so steps are short but never a flicker. The data's own times are among
 * them where they can be. */
static bool find_steps(vr_chart_data *data)
{
    enum { LEAST_STEPS = 50, MOST_STEPS = 100 };
    const vr_rows *rows = &data->times.rows;
    bool has_times = data->times.column && rows->count > 0;
    double first = has_times ? time_of(data, rows->items[0]) : 0;
    double range = has_times ? time_of(data, VR_LAST(*rows)) - first : 0;
    bool ok = VR_PUSH(data->steps, first);
    for (size_t i = 1; ok && range > 0 && isfinite(range) && i < rows->count; i++) {
        double from = VR_LAST(data->steps), to = time_of(data, rows->items[i]);
        double left = first + range - to;
        if (!(to > from) || (i + 1 < rows->count && fmin(to - from, left) < range / MOST_STEPS))
            continue;
        int count = (int)ceil((to - from) / range * LEAST_STEPS);
        for (int step = 1; ok && step <= count; step++) {
            double time = step == count ? to : from + (to - from) * step / count;
            ok = !(time > VR_LAST(data->steps)) || VR_PUSH(data->steps, time);
        }
    }
    return ok;
}

/* Three figures of the largest value, unless the data have fewer. */
static void find_decimals(vr_chart_data *data)
{
    enum { MOST_TRIED = 200, MOST_DECIMALS = 12 };
    double unit = data->value && data->value->unit.is_percent ? 100 : 1;
    vr_span values = data->extents[VR_CHANNEL_VALUE];
    double largest = unit * fmax(fabs(values.low), fabs(values.high));
    int most =
        largest > 0 && isfinite(largest) ? (int)fmin(fmax(2 - floor(log10(largest)), 0), MOST_DECIMALS) : 0;
    for (size_t i = 0; i < vr_min_size(data->samples.count, MOST_TRIED) && data->decimals < most; i++) {
        double shift = pow(10, most);
        int own =
            vr_decimals_of(round(unit * data->samples.items[i].values[VR_CHANNEL_VALUE] * shift) / shift);
        data->decimals = own > data->decimals ? own : data->decimals;
    }
}

static bool find_extents(vr_chart_data *data)
{
    for (vr_chart_channel channel = 0; channel < VR_CHANNEL_COUNT; channel++) {
        data->extents[channel] = VR_EMPTY_SPAN;
        for (size_t i = 0; i < data->samples.count; i++)
            data->extents[channel] =
                vr_span_add(data->extents[channel], data->samples.items[i].values[channel]);
    }
    find_decimals(data);
    /* A huge table is tried at fewer times; its axis then grows where that has missed a stack. */
    size_t stride = 1 + data->items.count / 50000;
    vr_chart_moment moment = {0};
    bool ok = true;
    for (size_t i = 0; ok && data->is_timed && vr_chart_stacks(data) && i < data->steps.count; i += stride) {
        ok = vr_chart_moment_at(&moment, data, data->steps.items[i]);
        vr_span *all = &data->extents[VR_CHANNEL_VALUE];
        *all = vr_span_add(vr_span_add(*all, moment.values.low), moment.values.high);
    }
    vr_chart_moment_free(&moment);
    return ok;
}

static bool sum_rows(vr_chart_data *data, vr_rows *rows)
{
    drop_placeless(data, rows);
    vr_map known = {0};
    bool ok = find_levels(data->table, rows, &data->bands) && find_levels(data->table, rows, &data->colors) &&
              find_levels(data->table, rows, &data->series) && find_levels(data->table, rows, &data->times);
    for (size_t i = 0; ok && i < rows->count; i++)
        ok = add_row(data, rows->items[i], &known);
    vr_map_free(&known);
    if (!ok)
        return false;
    sum_samples(data);
    if (data->items.count > 1 && vr_chart_stacks(data))
        qsort(data->items.items, data->items.count, sizeof *data->items.items, compare_stacking);
    return find_fixed_order(data, rows) && find_steps(data);
}

vr_chart_data *vr_chart_data_make(vr_table *table, const vr_chart_query *query)
{
    enum { BYTES_FOR_A_ROW = 160 };
    const vr_table_source *source = &table->source;
    vr_chart_data *data = malloc(sizeof *data);
    if (!data) {
        vr_out_of_memory(source->log);
        return NULL;
    }
    *data = (vr_chart_data){.table = table, .query = *query, .mark = query->mark, .order = query->rows.order};
    vr_rows rows = {0};
    bool ok = vr_chart_find_columns(data, query) && vr_table_filter(table, query->rows.where, &rows);
    size_t passing = rows.count;
    ok = ok &&
         vr_hold_memory(source->quotas, &data->memory, BYTES_FOR_A_ROW * rows.count, source->log,
                        source->place) &&
         (sum_rows(data, &rows) || vr_out_of_memory(source->log));
    data->shown_count =
        query->rows.limit ? vr_min_size(query->rows.limit, data->group_count) : data->group_count;
    if (ok && passing > 0 && data->samples.count == 0)
        vr_table_warn(
            table, VR_NONE,
            "has a gap in every row, so nothing is drawn; fill in the columns that the chart names");
    VR_FREE(rows);
    if (ok && (find_extents(data) || vr_out_of_memory(source->log)))
        return data;
    vr_chart_data_free(data);
    return NULL;
}

void vr_chart_data_free(vr_chart_data *data)
{
    if (!data)
        return;
    vr_levels *all[] = {&data->bands, &data->colors, &data->series, &data->times};
    for (size_t i = 0; i < VR_COUNT_OF(all); i++) {
        VR_FREE(all[i]->rows);
        VR_FREE(all[i]->of_name);
    }
    vr_return_memory(data->table->source.quotas, data->memory);
    VR_FREE(data->items);
    VR_FREE(data->samples);
    VR_FREE(data->fixed_order);
    VR_FREE(data->steps);
    free(data);
}
