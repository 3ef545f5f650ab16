/* Reads a column as numbers, as dates or as names. All of a column has one decimal mark and one order of
 * dates, so one cell that can be read in only one way settles the rest. */
#include "table/table.h"

#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Of the cells that are filled, how many can be read in which ways. */
typedef struct readings {
    size_t filled, only[2], both;
    size_t doubtful; /* the first row whose two readings differ, or VR_NONE */
} readings;

/* What programs write for a missing value. */
static bool is_gap(const char *cell)
{
    return !*cell || strcmp(cell, "NA") == 0 || vr_same_letters(cell, "nan") || vr_same_letters(cell, "null");
}

static void count_readings(readings *seen, size_t row, double first, double second)
{
    seen->filled++;
    seen->only[0] += !isnan(first) && isnan(second);
    seen->only[1] += isnan(first) && !isnan(second);
    seen->both += !isnan(first) && !isnan(second);
    if (seen->doubtful == VR_NONE && !isnan(first) && !isnan(second) && first != second)
        seen->doubtful = row;
}

/* NAN unless it is written as in a program, which most are. */
static double plain_number(const char *cell)
{
    double value;
    const char *end = vr_parse_double(cell, &value);
    return end && !*end ? value : NAN;
}

/* So many cells, and none that can be read, settle it. */
static bool is_plainly_text(const readings *seen)
{
    enum { ENOUGH = 1000 };
    return seen->filled >= ENOUGH && seen->both + seen->only[0] + seen->only[1] == 0;
}

/* Stores those with a decimal point in `values`, unless that is NULL. */
static readings read_numbers_both_ways(const vr_table *table, size_t column, size_t rows, double *values)
{
    readings seen = {.doubtful = VR_NONE};
    for (size_t row = 0; row < rows && !is_plainly_text(&seen); row++) {
        const char *cell = vr_table_cell(table, row, column);
        double by_point = plain_number(cell), by_comma = by_point;
        const char *point = isnan(by_point) ? NULL : strchr(cell, '.');
        if (isnan(by_point) && *cell) {
            by_point = vr_read_cell_number(cell, '.', NULL);
            by_comma = vr_read_cell_number(cell, ',', NULL);
        } else if (point) {
            bool may_group = table->separator && seen.only[0] <= rows / 2 && strlen(point) == 4;
            by_comma = may_group ? vr_read_cell_number(cell, ',', NULL) : NAN;
        }
        if (values)
            values[row] = by_point;
        if (!isnan(by_point) || !is_gap(cell))
            count_readings(&seen, row, by_point, by_comma);
    }
    return seen;
}

/* 0 if no column shows it. */
static char decimal_of_other_columns(const vr_table *table)
{
    enum { SAMPLE_ROWS = 200 };
    size_t votes[2] = {0};
    for (size_t i = 0; i < table->columns.count; i++) {
        readings seen = read_numbers_both_ways(table, i, vr_min_size(table->rows.count, SAMPLE_ROWS), NULL);
        for (size_t way = 0; way < 2; way++)
            votes[way] += seen.only[way] + seen.both == seen.filled ? seen.only[way] : 0;
    }
    return (char)(votes[0] == votes[1] ? 0 : votes[0] > votes[1] ? '.' : ',');
}

static char choose_decimal(const vr_table *table, const vr_column *column, const readings *seen)
{
    if (table->source.spelling.decimal)
        return table->source.spelling.decimal;
    if (seen->only[0] != seen->only[1] || seen->doubtful == VR_NONE)
        return seen->only[1] > seen->only[0] ? ',' : '.';
    char decimal = decimal_of_other_columns(table);
    if (decimal)
        return decimal;
    /* Semicolons stand where the comma is taken. Elsewhere a point is what programs write. */
    const char *cell = vr_table_cell(table, seen->doubtful, column->index);
    decimal = table->separator == ';' ? ',' : '.';
    if (decimal == ',' || strchr(cell, ',')) {
        vr_table_warn(
            table, seen->doubtful,
            "\"%.40s\" in column \"%.100s\" can be read in two ways, and its %s is taken to %s; say which "
            "is meant with decimal=\".\" or decimal=\",\"",
            cell, column->name, strchr(cell, ',') ? "comma" : "point",
            strchr(cell, decimal) ? "start the decimals" : "group the thousands");
    }
    return decimal;
}

static bool name_has(const vr_column *column, const char *word)
{
    for (const char *at = column->name; *at; at++)
        if (vr_begins_with(at, word) && (at == column->name || !vr_is_letter(at[-1]) || *at != *word))
            return true;
    return false;
}

/* A column that is named for dates may hold a spreadsheet's count of days, or digits such as 20240131. */
static bool turn_numbers_into_dates(const vr_table *table, vr_column *column, double least, double most)
{
    const double days_before_1970 = 25569, day = 86400;
    bool counts_days = least >= 10000 && most < 80000;
    if (!name_has(column, "date") || !(counts_days || (column->is_whole && least >= 1e7 && most < 3e7)))
        return false;
    for (size_t row = 0; row < table->rows.count; row++) {
        double *value = &column->values[row];
        if (counts_days || isnan(*value)) {
            *value = round((*value - days_before_1970) * day);
            continue;
        }
        char text[40];
        vr_date date;
        snprintf(text, sizeof text, "%d-%d-%d", (int)*value / 10000, (int)*value / 100 % 100,
                 (int)*value % 100);
        *value = vr_read_date(text, VR_ANY_ORDER, &date) ? date.seconds : NAN;
        column->misfits += isnan(*value) != 0;
    }
    column->written = column->is_whole ? VR_DAY : VR_SECOND;
    return true;
}

static void read_numbers(const vr_table *table, vr_column *column, const readings *seen)
{
    char decimal = choose_decimal(table, column, seen);
    double least = INFINITY, most = -INFINITY;
    size_t count = 0;
    column->is_whole = true;
    for (size_t row = 0; row < table->rows.count; row++) {
        const char *cell = vr_table_cell(table, row, column->index);
        double *value = &column->values[row];
        if (decimal == ',' && (table->separator || isnan(plain_number(cell))))
            *value = vr_read_cell_number(cell, decimal, NULL);
        if (isnan(*value))
            continue;
        if (count++ == 0)
            vr_read_cell_number(cell, decimal, &column->unit);
        column->is_whole &= *value == floor(*value);
        least = *value < least ? *value : least;
        most = *value > most ? *value : most;
    }
    column->misfits = seen->filled - vr_min_size(count, seen->filled);
    column->kind =
        turn_numbers_into_dates(table, column, least, most) ? VR_COLUMN_OF_DATES : VR_COLUMN_OF_NUMBERS;
    column->is_years = column->kind == VR_COLUMN_OF_NUMBERS && column->is_whole && !*column->unit.currency &&
                       (name_has(column, "year") ? most < 3000 : least >= 1700 && most <= 2100);
}

static double date_in(const char *cell, vr_date_order order)
{
    vr_date date;
    return vr_read_date(cell, order, &date) ? date.seconds : NAN;
}

/* False if it has too few. */
static bool read_dates(const vr_table *table, vr_column *column)
{
    vr_date_order order = table->source.spelling.dates;
    readings seen = {.doubtful = VR_NONE};
    for (size_t row = 0; row < table->rows.count && !is_plainly_text(&seen); row++) {
        const char *cell = vr_table_cell(table, row, column->index);
        double sure = date_in(cell, order);
        bool is_settled = order != VR_ANY_ORDER || !isnan(sure);
        if (!is_gap(cell))
            count_readings(&seen, row, is_settled ? sure : date_in(cell, VR_DAY_FIRST),
                           is_settled ? sure : date_in(cell, VR_MONTH_FIRST));
    }
    size_t count = seen.both + vr_max_size(seen.only[0], seen.only[1]);
    if (count == 0 || 3 * count < 2 * seen.filled)
        return false;
    if (order == VR_ANY_ORDER && (seen.doubtful != VR_NONE || seen.only[0] + seen.only[1] > 0))
        order = seen.only[0] > seen.only[1] ? VR_DAY_FIRST : VR_MONTH_FIRST;
    if (seen.doubtful != VR_NONE && seen.only[0] == seen.only[1])
        vr_table_warn(
            table, seen.doubtful,
            "\"%.40s\" in column \"%.100s\" can be read in two ways, and is taken to start with its month; "
            "say which is meant with dateFormat=\"dmy\" or dateFormat=\"mdy\"",
            vr_table_cell(table, seen.doubtful, column->index), column->name);
    column->kind = VR_COLUMN_OF_DATES;
    column->misfits = seen.filled - count;
    column->written = VR_YEAR;
    for (size_t row = 0; row < table->rows.count; row++) {
        const char *cell = vr_table_cell(table, row, column->index);
        vr_date date = {NAN, VR_YEAR};
        bool is_date = vr_read_date(cell, order != VR_ANY_ORDER ? order : VR_DAY_FIRST, &date);
        column->values[row] = is_date ? date.seconds : NAN;
        column->written = is_date && date.written < column->written ? date.written : column->written;
    }
    return true;
}

static bool take_column_memory(vr_table *table, size_t bytes)
{
    const vr_table_source *source = &table->source;
    return vr_hold_memory(source->quotas, &table->memory, table->memory + bytes, source->log, source->place);
}

bool vr_table_read_values(vr_table *table, vr_column *column)
{
    size_t rows = table->rows.count;
    if (column->has_values)
        return true;
    if (!take_column_memory(table, rows * sizeof *column->values))
        return false;
    column->values = malloc((rows + 1) * sizeof *column->values);
    if (!column->values)
        return vr_out_of_memory(table->source.log);
    column->has_values = true;
    readings seen = read_numbers_both_ways(table, column->index, rows, column->values);
    if (2 * (seen.both + vr_max_size(seen.only[0], seen.only[1])) >= seen.filled) {
        read_numbers(table, column, &seen);
    } else if (!read_dates(table, column)) {
        free(column->values);
        column->values = NULL;
    }
    column->grain = VR_YEAR;
    for (size_t row = 0; column->values && column->kind == VR_COLUMN_OF_DATES && row < rows; row++) {
        vr_date_unit grain = isnan(column->values[row]) ? VR_YEAR : vr_date_grain(column->values[row]);
        column->grain = grain < column->grain ? grain : column->grain;
    }
    return true;
}

void vr_table_warn_of_misfits(const vr_table *table, vr_column *column)
{
    enum { MOST_TOLD = 3 };
    size_t told = 0, most = column->has_warned ? 0 : vr_min_size(column->misfits, MOST_TOLD);
    column->has_warned = true;
    for (size_t row = 0; told < most && row < table->rows.count; row++) {
        const char *cell = vr_table_cell(table, row, column->index);
        if (!isnan(column->values[row]) || is_gap(cell))
            continue;
        char more[64] = "";
        if (++told == most && column->misfits > most)
            snprintf(more, sizeof more, ", as are %zu more", column->misfits - most);
        vr_table_warn(table, row,
                      "\"%.40s\" in column \"%.100s\" is no %s, so it is a gap%s; mend it, or leave it empty",
                      cell, column->name, column->kind == VR_COLUMN_OF_DATES ? "date" : "number", more);
    }
}

/* Codes such as 007 and amounts such as $5 keep their spelling. */
static void write_name(const vr_column *column, size_t row, const char *cell, vr_buffer *name)
{
    double value = column->values ? column->values[row] : NAN;
    if (!isnan(value) && column->kind == VR_COLUMN_OF_DATES)
        vr_write_iso_date(name, value, column->written);
    else if (isnan(value) || column->misfits > 0 || column->unit.is_percent || *column->unit.currency ||
             !cell[strspn(cell, "0123456789")])
        vr_buffer_add(name, column->values && is_gap(cell) ? "" : cell);
    else
        vr_buffer_add_double(name, value);
}

bool vr_table_read_names(vr_table *table, vr_column *column)
{
    size_t rows = table->rows.count;
    if (column->name_of)
        return true;
    if (!vr_table_read_values(table, column) ||
        !take_column_memory(table, 4 * rows * sizeof *column->name_of))
        return false;
    uint32_t *name_of = malloc((rows + 1) * sizeof *name_of);
    vr_map known = {0};
    vr_buffer name = {0};
    bool ok = name_of != NULL;
    column->names.count = 0;
    for (size_t row = 0; ok && row < rows; row++) {
        vr_buffer_clear(&name);
        write_name(column, row, vr_table_cell(table, row, column->index), &name);
        vr_map_slot *slot =
            name.length > 0 ? vr_map_add(&known, vr_hash_bytes(0, name.chars, name.length) | 1) : NULL;
        ok = !name.failed && (slot || name.length == 0);
        if (ok && slot && slot->number == 0) {
            ok = VR_PUSH(column->names, (uint32_t)column->name_text.length);
            vr_buffer_add_bytes(&column->name_text, name.chars, name.length + 1);
            slot->number = column->names.count;
        }
        name_of[row] = slot ? (uint32_t)slot->number - 1 : VR_NONE;
    }
    vr_map_free(&known);
    vr_buffer_free(&name);
    if (ok && !column->name_text.failed) {
        column->name_of = name_of;
        return true;
    }
    free(name_of);
    return vr_out_of_memory(table->source.log);
}
