/* Reading fields. */
#include "api/world.h"

#include "field/print.h"

vr_status vr_world_expect_content(vr_world *world, const vr_node *node, const vr_field *field,
                                  vr_content content)
{
    static const char *const names[] = {
        [VR_HOLDS_NUMBERS] = "numbers", [VR_HOLDS_STRINGS] = "strings", [VR_HOLDS_NODES] = "nodes"};
    if (vr_content_of(field->type) == content)
        return VR_OK;
    return vr_world_fail(world, VR_BAD_CALL, "%s of %s is an %s, which holds no %s", field->name,
                         vr_node_label(node).chars, vr_types[field->type].name, names[content]);
}

static void print_node_names(vr_buffer *out, vr_list nodes, bool is_list)
{
    vr_buffer_add(out, is_list ? "[" : "");
    for (size_t i = 0; i < nodes.count; i++) {
        const vr_node *node = ((vr_node *const *)nodes.items)[i];
        vr_buffer_add(out, i > 0 ? ", " : "");
        if (!node)
            vr_buffer_add(out, "NULL");
        else if (node->name)
            vr_buffer_format(out, "USE %s", node->name);
        else
            vr_buffer_format(out, "%s {}", node->type->name);
    }
    vr_buffer_add(out, is_list ? "]" : "");
}

vr_status vr_world_get_text(vr_world *world, vr_node_id node, const char *field, const char **text)
{
    vr_node *found;
    const vr_field *row;
    VR_TRY(vr_world_field_of(world, node, field, VR_INIT, &found, &row));
    VR_TRY(vr_world_needs(world, text));
    void *value = vr_node_value(found, row);
    vr_world_clear_result(world);
    if (vr_content_of(row->type) == VR_HOLDS_NODES)
        print_node_names(&world->result, vr_items_of(row->type, value), vr_type_is_list(row->type));
    else
        vr_value_print(&world->result, row->type, value, VR_SYNTAX_CLASSIC);
    *text = vr_buffer_chars(&world->result);
    return world->result.failed ? vr_world_out_of_memory(world) : VR_OK;
}

typedef struct number_sink {
    double *numbers;
    size_t room, count;
} number_sink;

static void put(number_sink *sink, double number)
{
    if (sink->count < sink->room)
        sink->numbers[sink->count] = number;
    sink->count++;
}

static void put_image(number_sink *sink, const vr_field_image *image)
{
    put(sink, image->width);
    put(sink, image->height);
    put(sink, image->components);
    for (size_t i = 0; i < image->pixels.count; i++)
        put(sink, (uint32_t)image->pixels.items[i]);
}

static void put_scalar(number_sink *sink, vr_scalar scalar, const void *scalars, size_t index)
{
    if (scalar == VR_SCALAR_FLOAT)
        put(sink, ((const float *)scalars)[index]);
    else if (scalar == VR_SCALAR_DOUBLE)
        put(sink, ((const double *)scalars)[index]);
    else if (scalar == VR_SCALAR_INT32)
        put(sink, ((const int32_t *)scalars)[index]);
    else if (scalar == VR_SCALAR_BOOL)
        put(sink, ((const bool *)scalars)[index]);
    else
        put_image(sink, (const vr_field_image *)scalars + index);
}

vr_status vr_world_get_numbers(vr_world *world, vr_node_id node, const char *field, double *numbers,
                               size_t room, size_t *count)
{
    vr_node *found;
    const vr_field *row;
    VR_TRY(vr_world_field_of(world, node, field, VR_INIT, &found, &row));
    VR_TRY(vr_world_expect_content(world, found, row, VR_HOLDS_NUMBERS));
    if (room > 0)
        VR_TRY(vr_world_needs(world, numbers));
    const vr_type_info *type = &vr_types[row->type];
    vr_list list = vr_items_of(row->type, vr_node_value(found, row));
    number_sink sink = {.room = room};
    sink.numbers = numbers;
    for (size_t i = 0; i < list.count * type->width; i++)
        put_scalar(&sink, type->scalar, list.items, i);
    if (count)
        *count = sink.count;
    return VR_OK;
}

/* The field's items, provided that they are of that kind and that `item` is one. */
static vr_status items_with(vr_world *world, vr_node_id node, const char *field, vr_content content,
                            size_t item, vr_list *list)
{
    vr_node *found;
    const vr_field *row;
    VR_TRY(vr_world_field_of(world, node, field, VR_INIT, &found, &row));
    VR_TRY(vr_world_expect_content(world, found, row, content));
    *list = vr_items_of(row->type, vr_node_value(found, row));
    if (item < list->count)
        return VR_OK;
    return vr_world_fail(world, VR_NOT_FOUND, "%s of %s has %zu items, and so no item %zu", row->name,
                         vr_node_label(found).chars, list->count, item);
}

vr_status vr_world_get_string(vr_world *world, vr_node_id node, const char *field, size_t item,
                              const char **string)
{
    vr_list list;
    VR_TRY(items_with(world, node, field, VR_HOLDS_STRINGS, item, &list));
    VR_TRY(vr_world_needs(world, string));
    *string = vr_chars(((const vr_string *)list.items)[item]);
    return VR_OK;
}

vr_status vr_world_get_node(vr_world *world, vr_node_id node, const char *field, size_t item,
                            vr_node_id *child)
{
    vr_list list;
    VR_TRY(items_with(world, node, field, VR_HOLDS_NODES, item, &list));
    VR_TRY(vr_world_needs(world, child));
    *child = vr_world_id_of(world, ((vr_node *const *)list.items)[item]);
    return VR_OK;
}
