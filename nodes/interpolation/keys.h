/* What the nodes that map a fraction through `key` share. */
#pragma once

#include "graph/cascade.h"

/* clang-format off */
/* These come first in the table, so that the struct starts as a vr_keyed_node does. */
#define VR_KEY_FIELDS(F)                 \
    F(INOUT, MFFloat, key,          "[]") \
    F(IN,    SFFloat, set_fraction, "0")
/* clang-format on */

VR_NODE_BASE(vr_keyed_node, VR_KEY_FIELDS);

/* Beyond the keys, `from` and `to` are both the nearest end. */
typedef struct vr_key_span {
    size_t from, to;
    float weight;
} vr_key_span;

/* The last key that is not above x, or the first. Any order of keys gives some valid index. */
static inline size_t vr_key_at(const float *keys, size_t count, float x)
{
    size_t low = 0;
    size_t high = count;
    while (high - low > 4) {
        size_t middle = (low + high) / 2;
        if (keys[middle] <= x)
            low = middle;
        else
            high = middle;
    }
    /* The last steps are branches, which a processor foresees, so that a chain of nodes need not wait for
     * them. */
    while (low + 1 < high && keys[low + 1] <= x)
        low++;
    return low;
}

/* `count` is above 0. A repeated key is a jump, to the later value. */
static inline vr_key_span vr_key_span_find(const float *keys, size_t count, float x)
{
    if (!(x > keys[0]))
        return (vr_key_span){0};
    size_t from = vr_key_at(keys, count, x);
    if (from == count - 1)
        return (vr_key_span){from, from, 0};
    return (vr_key_span){from, from + 1, (x - keys[from]) / (keys[from + 1] - keys[from])};
}

/* False if the keys decrease. It then warns, and `outcome` ends the message by saying what is done
 * instead. */
bool vr_keys_check_order(const vr_keyed_node *node, const char *outcome);
/* Warns if the keys decrease, or if the list does not have one item for each key (with `many`: the same
 * number for each). False if they decrease. */
bool vr_keys_check(const vr_keyed_node *node, const char *list_name, size_t list_count, bool many);

/* Resizes an MF output to `count` items, which the caller then overwrites. Receivers still share the previous
 * items, so the output and `spare` are swapped as double buffers, and a steady animation allocates nothing.
 * False after an error. */
bool vr_output_renew(vr_node *node, vr_type type, void *output, void *spare, size_t count);
