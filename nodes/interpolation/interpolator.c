#include "nodes/interpolation/interpolator.h"

#include <string.h>

/* Rows of VR_INTERPOLATOR_FIELDS, after metadata, key and set_fraction. */
enum { OUTPUT_ROW = 3, VALUES_ROW };

static const vr_list *values_of(const vr_node *node)
{
    return vr_node_value(node, &node->type->fields[VALUES_ROW]);
}

bool vr_interpolator_check(const vr_node *node)
{
    return vr_keys_check(VR_NODE_CAST(vr_keyed_node, node), "keyValue", values_of(node)->count,
                         vr_type_is_list(node->type->fields[OUTPUT_ROW].type));
}

bool vr_interpolator_finish(vr_node *node)
{
    const vr_list *values = values_of(node);
    size_t keys = VR_NODE_CAST(vr_keyed_node, node)->key.count;
    if (values->count == 0)
        return true;
    vr_interpolator_check(node);

    const vr_field *row = &node->type->fields[OUTPUT_ROW];
    void *output = vr_node_value(node, row);
    if (vr_type_is_list(row->type) && !vr_list_renew(row->type, output, keys > 0 ? values->count / keys : 0))
        return vr_out_of_memory(node->graph->log);
    vr_list first = vr_value_items(row->type, output);
    if (first.count > 0)
        memcpy(first.items, values->items, first.count * vr_types[row->type].item_size);
    return true;
}
