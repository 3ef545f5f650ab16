/* Copying, comparing and resizing field values. A value owns a count on what it points to. */
#pragma once

#include "field/types.h"

/* Values hold nodes, so the graph supplies these two. Both take NULL. */
void vr_node_retain(vr_node *node);
void vr_node_release(vr_node *node);

/* Releases what `to` held, and shares `from`. It allocates nothing, so it cannot fail. */
void vr_value_assign(vr_type type, void *to, const void *from);
/* Call after copying a value's bytes, to make the copy a value of its own. */
void vr_value_retain(vr_type type, const void *value);
/* Releases what the value held, and leaves zeroes. */
void vr_value_clear(vr_type type, void *value);
/* Nodes count by identity. */
bool vr_value_equal(vr_type type, const void *a, const void *b);
uint64_t vr_value_hash(vr_type type, const void *value, uint64_t seed);
/* The reference count and the capacity of a list's items or a string's characters. Both are 0 for NULL. */
size_t vr_owner_count(const void *items);
size_t vr_capacity_of(const void *items);

/* The rest are false when memory runs out, and then change nothing. `type` is the MF type. */
bool vr_string_set(vr_string *string, const char *text, size_t length);
/* Copy on write: makes the items unshared, and `count` long. New ones are zeroes. Growth is amortised. */
bool vr_list_edit(vr_type type, void *list, size_t count);
/* The same for a caller about to overwrite all of a list of numbers: the items are left unset. */
bool vr_list_renew(vr_type type, void *list, size_t count);
bool vr_list_append(vr_type type, void *list, const void *item);
/* Gives back the room that growth left over. */
void vr_list_trim(vr_type type, void *list);
