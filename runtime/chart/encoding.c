/* Decides what each of a chart's columns stands for. */
#include "chart/data.h"

static bool find_column(vr_table *table, const char *field, const char *name, vr_column **column)
{
    *column = *vr_past_blanks(name) ? vr_table_need(table, field, name) : NULL;
    return *column ? vr_table_read_values(table, *column) : !*vr_past_blanks(name);
}

static bool holds_numbers(const vr_table *table, vr_column *column, const char *field)
{
    if (!column || column->values) {
        if (column)
            vr_table_warn_of_misfits(table, column);
        return true;
    }
    size_t row = 0;
    while (row + 1 < table->rows.count &&
           (!*vr_table_cell(table, row, column->index) ||
            !isnan(vr_read_cell_number(vr_table_cell(table, row, column->index), '.', NULL))))
        row++;
    vr_table_warn(table, row,
                  "column \"%.100s\" holds text such as \"%.40s\", but %s needs numbers; name another column",
                  column->name, vr_table_cell(table, row, column->index), field);
    return false;
}

static bool is_of_kind(const vr_column *column, vr_column_kind kind)
{
    return column && column->kind == kind;
}

static bool lies_horizontally(vr_chart_mark mark, const vr_column *x, const vr_column *y)
{
    if (is_of_kind(y, VR_COLUMN_OF_TEXT))
        return !is_of_kind(x, VR_COLUMN_OF_TEXT);
    return (mark == VR_MARK_BAR || mark == VR_MARK_PIE) && is_of_kind(y, VR_COLUMN_OF_DATES) &&
           !is_of_kind(x, VR_COLUMN_OF_DATES);
}

static void assign_axes(vr_chart_data *data, vr_column *x, vr_column *y)
{
    data->is_horizontal = lies_horizontally(data->mark, x, y);
    data->along = data->is_horizontal ? y : x;
    data->value = data->is_horizontal ? x : y;
    bool needs_bands = data->mark == VR_MARK_BAR || data->mark == VR_MARK_PIE;
    if (!data->along && !vr_is_series_mark(data->mark))
        data->along = data->id ? data->id : needs_bands ? data->colors.column : NULL;
    data->has_bands = needs_bands || is_of_kind(data->along, VR_COLUMN_OF_TEXT);
    if (data->has_bands || vr_is_series_mark(data->mark))
        data->bands.column = data->along;
    if (vr_is_series_mark(data->mark))
        data->series.column = data->id ? data->id : data->colors.column;
    data->reveals = vr_is_series_mark(data->mark) && data->along && data->times.column == data->along;
    data->is_timed = data->times.column && !data->reveals;
}

bool vr_chart_find_columns(vr_chart_data *data, const vr_chart_query *query)
{
    vr_table *table = data->table;
    vr_column *x, *y;
    bool ok = find_column(table, "x", query->x, &x);
    ok &= find_column(table, "y", query->y, &y);
    ok &= find_column(table, "color", query->color, &data->colors.column);
    ok &= find_column(table, "radius", query->radius, &data->radius);
    ok &= find_column(table, "time", query->time, &data->times.column);
    ok &= find_column(table, "id", query->rows.id, &data->id);
    ok &= find_column(table, "sortBy", query->rows.sort_by, &data->sort_by);
    if (!ok)
        return false;
    assign_axes(data, x, y);
    if (!data->along && !data->value) {
        vr_table_warn(table, VR_NONE,
                      "is not drawn, as x and y name no columns; try x=\"%.100s\" y=\"%.100s\"",
                      table->columns.count > 0 ? table->columns.items[0].name : "",
                      table->columns.count > 0 ? VR_LAST(table->columns).name : "");
        return false;
    }
    vr_column *named[] = {data->bands.column, data->colors.column, data->times.column, data->id};
    for (size_t i = 0; i < VR_COUNT_OF(named); i++)
        if (named[i] && !vr_table_read_names(table, named[i]))
            return false;
    return holds_numbers(table, data->value, data->is_horizontal ? "x" : "y") &&
           holds_numbers(table, data->radius, "radius") &&
           (data->has_bands || holds_numbers(table, data->along, "x")) &&
           (is_of_kind(data->times.column, VR_COLUMN_OF_TEXT) ||
            holds_numbers(table, data->times.column, "time"));
}

const char *vr_chart_caption_of(const vr_chart_data *data, const vr_column *column)
{
    const char *const names[] = {data->query.x, data->query.y, data->query.color, data->query.rows.id};
    for (size_t i = 0; i < VR_COUNT_OF(names); i++)
        if (vr_same_column_name(names[i], column->name))
            return names[i];
    return column->name;
}
