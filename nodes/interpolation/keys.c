#include "nodes/interpolation/keys.h"

bool vr_keys_check_order(const vr_keyed_node *node, const char *outcome)
{
    for (size_t i = 1; i < node->key.count; i++) {
        if (!(node->key.items[i] >= node->key.items[i - 1])) {
            vr_node_warn(&node->base, "its keys decrease at key[%zu], so %s; put them in rising order", i,
                         outcome);
            return false;
        }
    }
    return true;
}

bool vr_keys_check(const vr_keyed_node *node, const char *list_name, size_t list_count, bool many)
{
    size_t keys = node->key.count;
    bool in_order = vr_keys_check_order(node, "some values are skipped");
    if (keys == 0 || list_count == keys || (many && list_count > 0 && list_count % keys == 0))
        return in_order;
    const char *outcome = "the values left over are not used";
    if (list_count < keys)
        outcome = many || list_count == 0 ? "it sends nothing" : "the keys without a value are not used";
    vr_node_warn(&node->base, "it has %zu keys but %zu values in %s, so %s; give %s for each key", keys,
                 list_count, list_name, outcome, many ? "equally many values" : "one value");
    return in_order;
}

bool vr_output_renew(vr_node *node, vr_type type, void *output, void *spare, size_t count)
{
    if (!vr_list_renew(type, spare, count))
        return vr_out_of_memory(node->graph->log);
    vr_list last = *(vr_list *)output;
    *(vr_list *)output = *(vr_list *)spare;
    *(vr_list *)spare = last;
    return true;
}
