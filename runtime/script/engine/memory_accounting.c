/* Measures the memory that scripts leave in nodes. Values do not record who made them, so it counts all that
 * nodes hold. */
#include "script/engine/state.h"

/* Each owner of a block answers for its part. */
static uint64_t share_of(const void *items, size_t bytes)
{
    return items ? bytes / vr_owner_count(items) : 0;
}

static uint64_t bytes_within_items(vr_scalar scalar, vr_list list)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < list.count; i++) {
        if (scalar == VR_SCALAR_STRING) {
            const char *chars = ((const vr_string *)list.items)[i].shared;
            bytes += share_of(chars, vr_capacity_of(chars));
        } else {
            const int32_t *pixels = ((const vr_field_image *)list.items)[i].pixels.items;
            bytes += share_of(pixels, vr_capacity_of(pixels) * sizeof *pixels);
        }
    }
    return bytes;
}

/* Without the memory to tell, a list counts as seen. */
static bool is_first_sight(vr_map *seen, const void *items)
{
    return vr_owner_count(items) == 1 ||
           (items && !vr_map_find(seen, vr_key(items)) && vr_map_add(seen, vr_key(items)));
}

static uint64_t value_bytes(vr_type type, const void *value, vr_map *seen)
{
    vr_scalar scalar = vr_types[type].scalar;
    vr_list list = vr_value_items(type, value);
    bool is_list = vr_type_is_list(type);
    uint64_t bytes =
        is_list ? share_of(list.items, vr_capacity_of(list.items) * vr_types[type].item_size) : 0;
    if ((scalar == VR_SCALAR_STRING || scalar == VR_SCALAR_IMAGE) &&
        (!is_list || is_first_sight(seen, list.items)))
        bytes += bytes_within_items(scalar, list);
    return bytes;
}

void vr_js_count_scene_memory(vr_js_scene_memory *scene_memory, const vr_graph *graph)
{
    vr_map seen = {0};
    uint64_t now = graph->names.text_bytes;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const vr_node *node = graph->nodes.items[i];
        for (size_t k = 0; node && k < node->type->field_count; k++)
            now +=
                value_bytes(node->type->fields[k].type, vr_node_value(node, &node->type->fields[k]), &seen);
    }
    vr_map_free(&seen);

    /* The files' own values are in the first count, but scripts answer for no more than they made. */
    uint64_t bytes = scene_memory->bytes + now > scene_memory->scene_bytes
                         ? scene_memory->bytes + now - scene_memory->scene_bytes
                         : 0;
    scene_memory->bytes = bytes < scene_memory->made ? bytes : scene_memory->made;
    scene_memory->scene_bytes = now;
    scene_memory->made_at_count = scene_memory->made;
}
