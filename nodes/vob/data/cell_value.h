/* A table's cell as the value of a field. */
#pragma once

#include "graph/node_type.h"
#include "table/table.h"

/* Stores it in `value`, which has the field's type. The column's values must have been read. False, leaving
 * `value` alone, for a gap, and after a warning or an error. */
bool vr_read_cell_value(const vr_table *table, vr_column *column, uint32_t row, const vr_field *field,
                        void *value);
