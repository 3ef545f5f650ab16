/* A table of cells from CSV, TSV or JSON. Its cells are text; a column is read as numbers, dates or names
 * when it is first asked for, so only the columns that are used can cause a warning. */
#pragma once

#include "base/quota.h"
#include "table/dates.h"

enum { VR_MOST_TABLE_BYTES = 256 << 20, VR_MOST_LINE_BYTES = 1 << 20, VR_MOST_CELLS = 32 << 20 };

typedef enum vr_column_kind { VR_COLUMN_OF_TEXT, VR_COLUMN_OF_NUMBERS, VR_COLUMN_OF_DATES } vr_column_kind;

/* What is written around a number. */
typedef struct vr_number_unit {
    char currency[8]; /* or "" */
    bool is_percent;
} vr_number_unit;

typedef struct vr_column {
    uint32_t index;
    const char *name;

    /* Set by vr_table_read_values. */
    bool has_values, has_warned;
    vr_column_kind kind;
    double *values; /* by row: NAN for a gap, and seconds since 1970 for a date. NULL for text */
    size_t misfits; /* cells that are not of its kind */
    bool is_whole;  /* no value has a fraction */
    bool is_years;
    vr_number_unit unit;
    vr_date_unit written, grain; /* the finest that its dates are written in, and that they differ in */

    /* Set by vr_table_read_names. */
    uint32_t *name_of;        /* by row: an index into `names`, or VR_NONE for an empty cell */
    VR_ARRAY(uint32_t) names; /* offsets into `name_text`, in the order of their first rows */
    vr_buffer name_text;
} vr_column;

typedef struct vr_record {
    uint32_t first, count; /* in `cells` */
    uint32_t line;         /* in JSON, its number in the list */
} vr_record;

/* What settles the cells that can be read in two ways. */
typedef struct vr_spelling {
    char decimal; /* '.', ',' or 0 */
    vr_date_order dates;
} vr_spelling;

/* Where a table comes from, for its messages and its limits. */
typedef struct vr_table_source {
    vr_log *log;
    vr_quotas *quotas;
    vr_place place;
    const char *label; /* of its node */
    const char *name;  /* of its file, or "data" */
    vr_spelling spelling;
    const char *const *wanted; /* names that tell its header from a title; they end in NULL */
} vr_table_source;

typedef struct vr_table {
    vr_table_source source; /* its strings are in `source_text` */
    vr_buffer source_text;
    uint64_t memory;
    char separator; /* 0 for JSON */
    vr_buffer text;
    VR_ARRAY(uint32_t) cells; /* offsets into `text` */
    VR_ARRAY(vr_record) rows;
    VR_ARRAY(vr_column) columns;
} vr_table;

/* `text` is UTF-8. NULL after a warning that says why it is no table, or after an error. */
vr_table *vr_table_parse(const vr_table_source *source, const char *text, size_t length);
/* Takes NULL. */
void vr_table_free(vr_table *table);
/* Forgets what was read from its columns if the spelling is another. */
void vr_table_respell(vr_table *table, vr_spelling spelling);

static inline const char *vr_table_cell(const vr_table *table, size_t row, size_t column)
{
    const vr_record *record = &table->rows.items[row];
    return column < record->count ? table->text.chars + table->cells.items[record->first + column] : "";
}

/* Letter case, spaces and underscores do not count, unless they tell two columns apart. NULL if there is
 * none. */
vr_column *vr_table_find(const vr_table *table, const char *name);
/* The same, with a warning that names `field` and the nearest column. */
vr_column *vr_table_need(const vr_table *table, const char *field, const char *name);
/* `row` may be VR_NONE. */
void vr_table_warn(const vr_table *table, size_t row, const char *format, ...) VR_PRINTF(3, 4);

/* columns.c. The first two are false after an error. */
bool vr_table_read_values(vr_table *table, vr_column *column);
/* Equal numbers and dates have one name, however they are spelt. */
bool vr_table_read_names(vr_table *table, vr_column *column);
/* Call where its values are used, and not its names. */
void vr_table_warn_of_misfits(const vr_table *table, vr_column *column);

static inline const char *vr_column_name_at(const vr_column *column, uint32_t index)
{
    return column->name_text.chars + column->names.items[index];
}

/* numbers.c: reads a number as a spreadsheet shows it, with that decimal mark. NAN if it is none. `unit` may
 * be NULL. */
double vr_read_cell_number(const char *cell, char decimal, vr_number_unit *unit);

/* The rest is for the readers. All that return a bool are false after a warning or an error. */
bool vr_table_add_cell(vr_table *table, const char *bytes, size_t length);
/* Makes a row of the cells since the last one. */
bool vr_table_end_row(vr_table *table, uint32_t line);
/* Names the columns by that row's cells, and takes it and the rows before it out. */
bool vr_table_take_header(vr_table *table, size_t row);
bool vr_same_column_name(const char *a, const char *b);
bool vr_table_read_csv(vr_table *table, const char *text, size_t length);
bool vr_table_read_json(vr_table *table, const char *text, size_t length);
