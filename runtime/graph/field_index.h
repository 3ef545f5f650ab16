/* Private to graph/. A type that declares many fields has a hash table of their names right after its rows.
 */
#pragma once

#include "graph/node_type.h"

/* The bytes that so many rows and their table take. */
size_t vr_field_index_room(size_t field_count);
/* Call once the type has all its rows. */
void vr_field_index_fill(const vr_node_type *type, vr_field *rows);
bool vr_field_index_exists(const vr_node_type *type);
/* The last field whose name is the first `length` characters of `head`, and then `tail`. Or NULL. */
const vr_field *vr_field_index_find(const vr_node_type *type, const char *head, size_t length,
                                    const char *tail);
