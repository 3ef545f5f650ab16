/* Choosing and ordering the rows of a table. */
#pragma once

#include "table/table.h"

#include <math.h>

typedef VR_ARRAY(uint32_t) vr_rows;

typedef enum vr_sort_order { VR_UNSORTED, VR_ASCENDING, VR_DESCENDING } vr_sort_order;

/* The strings may be "". */
typedef struct vr_row_query {
    const char *where, *id, *sort_by;
    vr_sort_order order;
    size_t limit; /* 0 for none */
} vr_row_query;

/* Lists the rows that pass comparisons such as `year = 2020 and people > 1e6`. One that has a mistake gets a
 * warning, and passes all. False after an error. */
bool vr_table_filter(vr_table *table, const char *where, vr_rows *rows);

typedef struct vr_sort_key {
    double value;     /* a NAN goes last */
    const char *text; /* in place of the value, unless it is NULL */
    uint32_t index;   /* breaks ties */
} vr_sort_key;

void vr_sort_keys(vr_sort_key *entries, size_t count, vr_sort_order order);
/* The entry of one cell. The column's values must have been read. */
vr_sort_key vr_sort_key_of(const vr_table *table, const vr_column *column, uint32_t row);

/* Orders the rows by a column, which may be NULL. False after an error. */
bool vr_table_sort(vr_table *table, vr_column *column, vr_sort_order order, const vr_rows *rows);
