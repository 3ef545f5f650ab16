#include "table/table.h"

#include "base/nearest.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unicase.h>
#include <uninorm.h>
#include <unistr.h>

enum { MOST_COLUMNS = 10000 };

void vr_table_warn(const vr_table *table, size_t row, const char *format, ...)
{
    const vr_table_source *source = &table->source;
    char message[900];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (row == VR_NONE)
        vr_warn(source->log, source->place, "%s: %s %s", source->label, source->name, message);
    else
        vr_warn(source->log, source->place, "%s: %s %u of %s: %s", source->label,
                table->separator ? "line" : "row", table->rows.items[row].line, source->name, message);
}

static size_t blank_length_at(const char *at, const char *end)
{
    return (unsigned char)*at <= ' ' ? 1 : end - at >= 2 && vr_is_no_break_space(at) ? 2 : 0;
}

bool vr_table_add_cell(vr_table *table, const char *bytes, size_t length)
{
    const char *end = bytes + length;
    while (bytes < end && blank_length_at(bytes, end))
        bytes += blank_length_at(bytes, end);
    while (bytes < end &&
           (blank_length_at(end - 1, end) || (end - bytes >= 2 && vr_is_no_break_space(end - 2))))
        end -= blank_length_at(end - 1, end) ? 1 : 2;
    length = (size_t)(end - bytes);
    if (table->cells.count == VR_MOST_CELLS || table->text.length + length > VR_MOST_TABLE_BYTES) {
        vr_table_warn(table, VR_NONE,
                      "is not read: it has over %d cells or %d bytes; leave out rows or columns",
                      VR_MOST_CELLS, VR_MOST_TABLE_BYTES);
        return false;
    }

    bool is_plain = true;
    for (size_t i = 0; i < length; i++)
        is_plain &= (unsigned char)(bytes[i] - ' ') < 0x7F - ' ';
    /* macOS stores an accent apart from its letter. */
    uint8_t *composed =
        is_plain ? NULL : u8_normalize(UNINORM_NFC, (const uint8_t *)bytes, length, NULL, &length);
    for (size_t i = 0; composed && i < length; i++)
        composed[i] = composed[i] < ' ' && composed[i] != '\n' ? ' ' : composed[i];
    bool ok = (is_plain || composed) && VR_PUSH(table->cells, (uint32_t)table->text.length);
    if (ok) {
        vr_buffer_add_bytes(&table->text, composed ? (const char *)composed : bytes, length);
        vr_buffer_add_bytes(&table->text, "", 1);
    }
    free(composed);
    return (ok && !table->text.failed) || vr_out_of_memory(table->source.log);
}

bool vr_table_end_row(vr_table *table, uint32_t line)
{
    enum { MOST_ABOVE_THE_ROWS = 100 };
    uint32_t first = table->rows.count > 0 ? VR_LAST(table->rows).first + VR_LAST(table->rows).count : 0;
    if (table->rows.count > table->source.quotas->most[VR_QUOTA_ROWS] + MOST_ABOVE_THE_ROWS)
        return vr_table_take_header(table, 0);
    return VR_PUSH(table->rows, (vr_record){first, (uint32_t)table->cells.count - first, line}) ||
           vr_out_of_memory(table->source.log);
}

bool vr_table_take_header(vr_table *table, size_t row)
{
    uint64_t most_rows = table->source.quotas->most[VR_QUOTA_ROWS];
    size_t count = table->rows.items[row].count, rest = table->rows.count - row - 1;
    if (rest > most_rows) {
        vr_table_warn(table, VR_NONE,
                      "is not read: it has over %llu rows; if that is meant, raise --max-rows",
                      (unsigned long long)most_rows);
        return false;
    }
    while (count > 0 && !*vr_table_cell(table, row, count - 1))
        count--;
    if (count > MOST_COLUMNS) {
        vr_table_warn(table, VR_NONE, "is not read: it has over %d columns; leave some out", MOST_COLUMNS);
        return false;
    }
    if (!VR_RESIZE(table->columns, count))
        return vr_out_of_memory(table->source.log);
    for (uint32_t i = 0; i < count; i++)
        table->columns.items[i] = (vr_column){.index = i, .name = vr_table_cell(table, row, i)};
    memmove(table->rows.items, table->rows.items + row + 1, rest * sizeof *table->rows.items);
    table->rows.count = rest;
    return true;
}

/* A header such as "[kg],price" starts with a bracket too. */
static bool is_json(const char *text)
{
    const char *start = vr_past_blanks(text);
    return *start == '{' || (*start == '[' && strchr("{[]", *vr_past_blanks(start + 1)));
}

static bool read_table(vr_table *table, const char *text, size_t length)
{
    if (length > VR_MOST_TABLE_BYTES) {
        vr_table_warn(table, VR_NONE, "is not read: it has over %d bytes; leave out rows or columns",
                      VR_MOST_TABLE_BYTES);
        return false;
    }
    size_t mark = vr_begins_with(text, "\xEF\xBB\xBF") ? 3 : 0;
    const vr_table_source *source = &table->source;
    return (is_json(text + mark) ? vr_table_read_json : vr_table_read_csv)(table, text + mark,
                                                                           length - mark) &&
           vr_hold_memory(source->quotas, &table->memory,
                          table->text.length + VR_BYTES_OF(table->cells) + VR_BYTES_OF(table->rows),
                          source->log, source->place);
}

vr_table *vr_table_parse(const vr_table_source *source, const char *text, size_t length)
{
    vr_table *table = calloc(1, sizeof *table);
    if (table) {
        table->source = *source;
        vr_buffer_format(&table->source_text, "%s%c%s", source->label, 0, source->name);
    }
    bool ok = (table && !table->source_text.failed) || vr_out_of_memory(source->log);
    if (ok && table) {
        table->source.label = table->source_text.chars;
        table->source.name = table->source.label + strlen(source->label) + 1;
        ok = read_table(table, text, length);
        table->source.wanted = NULL;
    }
    if (ok)
        return table;
    vr_table_free(table);
    return NULL;
}

static void forget_columns(const vr_table *table)
{
    for (size_t i = 0; i < table->columns.count; i++) {
        vr_column *column = &table->columns.items[i];
        free(column->values);
        free(column->name_of);
        VR_FREE(column->names);
        vr_buffer_free(&column->name_text);
        *column = (vr_column){.index = column->index, .name = column->name};
    }
}

void vr_table_respell(vr_table *table, vr_spelling spelling)
{
    if (spelling.decimal != table->source.spelling.decimal || spelling.dates != table->source.spelling.dates)
        forget_columns(table);
    table->source.spelling = spelling;
}

void vr_table_free(vr_table *table)
{
    if (!table)
        return;
    forget_columns(table);
    vr_return_memory(table->source.quotas, table->memory);
    vr_buffer_free(&table->source_text);
    vr_buffer_free(&table->text);
    VR_FREE(table->cells);
    VR_FREE(table->rows);
    VR_FREE(table->columns);
    free(table);
}

/* 0 at the end. */
static ucs4_t next_letter(const char **at)
{
    for (;;) {
        ucs4_t letter = 0;
        int length = u8_strmbtouc(&letter, (const uint8_t *)*at);
        if (length <= 0)
            return 0;
        *at += length;
        if (letter > ' ' && letter != '_' && letter != 0xA0)
            return uc_tolower(letter);
    }
}

bool vr_same_column_name(const char *a, const char *b)
{
    for (;;) {
        ucs4_t letter = next_letter(&a);
        if (letter != next_letter(&b))
            return false;
        if (letter == 0)
            return true;
    }
}

vr_column *vr_table_find(const vr_table *table, const char *name)
{
    for (size_t i = 0; i < table->columns.count; i++)
        if (strcmp(table->columns.items[i].name, name) == 0)
            return &table->columns.items[i];
    for (size_t i = 0; i < table->columns.count; i++)
        if (vr_same_column_name(table->columns.items[i].name, name))
            return &table->columns.items[i];
    return NULL;
}

vr_column *vr_table_need(const vr_table *table, const char *field, const char *name)
{
    enum { MOST_LISTED = 12 };
    vr_column *column = vr_table_find(table, name);
    if (column)
        return column;
    vr_nearest nearest = {.wanted = name};
    vr_buffer list = {0};
    for (size_t i = 0; i < table->columns.count; i++) {
        vr_nearest_offer(&nearest, table->columns.items[i].name);
        if (i < MOST_LISTED)
            vr_buffer_format(&list, "%s\"%.40s\"", i > 0 ? ", " : "", table->columns.items[i].name);
    }
    if (vr_nearest_is_close(&nearest))
        vr_table_warn(table, VR_NONE, "has no column \"%.100s\", which %s names; try \"%.100s\"", name, field,
                      nearest.best);
    else
        vr_table_warn(table, VR_NONE, "has no column \"%.100s\", which %s names; it has %s%s", name, field,
                      list.length > 0 ? list.chars : "none",
                      table->columns.count > MOST_LISTED ? " and more" : "");
    vr_buffer_free(&list);
    return NULL;
}
