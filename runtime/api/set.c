/* Sending events to inputs. */
#include "api/world.h"

#include "field/parse.h"
#include "graph/cascade.h"

#include <float.h>
#include <string.h>

#define SPACE " \t\r\n,"

/* An event being put together. */
typedef struct event {
    vr_world *world;
    vr_node *node;
    const vr_field *input;
    vr_any value;
} event;

static vr_status begin_event(event *new, vr_world *world, vr_node_id node, const char *field)
{
    *new = (event){.world = world, .value = VR_ZERO_VALUE};
    VR_TRY(vr_world_node_of(world, node, &new->node));
    const vr_node_type *type = new->node->type;
    bool stands_in_for_body =
        type->proto && field && !vr_node_type_input(type, field) && vr_node_type_output(type, field);
    return vr_world_field_of(world, node, field, stands_in_for_body ? VR_OUT : VR_IN, &new->node,
                             &new->input);
}

/* Posts the event if it was made well, and lets go of its value. */
static vr_status finish_event(event *made, vr_status status)
{
    if (status == VR_OK)
        status = vr_world_end(made->world, vr_post(made->node, made->input, &made->value));
    vr_value_clear(made->input->type, &made->value);
    return status;
}

static vr_status refuse(const event *made, vr_status status, const char *expected)
{
    return vr_world_fail(made->world, status, "%s of %s is an %s: expected %s", made->input->name,
                         vr_node_label(made->node).chars, vr_types[made->input->type].name, expected);
}

/* Gives the value `count` items, all zeroes. */
static vr_status reserve_items(event *made, size_t count, void **items)
{
    vr_type type = made->input->type;
    *items = &made->value;
    if (!vr_type_is_list(type))
        return count == 1 ? VR_OK : refuse(made, VR_BAD_CALL, "one item");
    if (!vr_list_edit(type, &made->value, count))
        return vr_world_out_of_memory(made->world);
    *items = made->value.list.items;
    return VR_OK;
}

static vr_status aim_with(event *new, vr_world *world, vr_node_id node, const char *field, vr_content content,
                          bool is_given)
{
    VR_TRY(begin_event(new, world, node, field));
    VR_TRY(vr_world_expect_content(world, new->node, new->input, content));
    return is_given ? VR_OK : vr_world_needs(world, NULL);
}

static vr_status fill_from_statements(event *made, const char *text)
{
    const char *start = text + strspn(text, SPACE);
    const char *end = *start == '[' ? strrchr(start++, ']') : start + strlen(start);
    if (!end || (*end && end[1 + strspn(end + 1, SPACE)]))
        return refuse(made, VR_BAD_INPUT, "] at the end");
    if (vr_type_is_list(made->input->type))
        return vr_world_read_nodes(made->world, start, (size_t)(end - start), &made->value.MFNode);
    vr_MFNode nodes = {0};
    vr_status status = vr_world_read_nodes(made->world, start, (size_t)(end - start), &nodes);
    if (status == VR_OK && nodes.count != 1)
        status = refuse(made, VR_BAD_INPUT, "one node");
    else if (status == VR_OK)
        vr_value_assign(VR_SFNode, &made->value, nodes.items);
    vr_value_clear(VR_MFNode, &nodes);
    return status;
}

static vr_status fill_from_text(event *made, const char *text)
{
    /* In the classic syntax, a colour such as #f80 would be a comment. */
    vr_type item = vr_type_item(made->input->type);
    bool is_hex = (item == VR_SFColor || item == VR_SFColorRGBA) && text[strspn(text, SPACE "[")] == '#';
    vr_parse_result result =
        vr_value_parse(made->input->type, &made->value, text, is_hex ? VR_SYNTAX_XML : VR_SYNTAX_CLASSIC);
    if (result.out_of_memory)
        return vr_world_out_of_memory(made->world);
    if (!result.ok && vr_content_of(made->input->type) == VR_HOLDS_NODES)
        return fill_from_statements(made, text);
    if (!result.ok)
        return refuse(made, VR_BAD_INPUT, result.expected);
    const char *rest = text + result.end;
    return rest[strspn(rest, SPACE)] ? refuse(made, VR_BAD_INPUT, "nothing after the value") : VR_OK;
}

vr_status vr_world_set_text(vr_world *world, vr_node_id node, const char *field, const char *text)
{
    event new;
    VR_TRY(begin_event(&new, world, node, field));
    VR_TRY(vr_world_needs(world, text));
    return finish_event(&new, fill_from_text(&new, text));
}

/* Numbers past INT32_MAX wrap, as pixels need. */
static bool to_int32(double number, int32_t *result)
{
    if (!(number >= INT32_MIN && number <= UINT32_MAX) || number != floor(number))
        return false;
    *result = (int32_t)(number > INT32_MAX ? number - 0x1p32 : number);
    return true;
}

static bool store_scalar(vr_scalar scalar, void *scalars, size_t index, double number)
{
    if (scalar == VR_SCALAR_INT32)
        return to_int32(number, (int32_t *)scalars + index);
    if (!(fabs(number) <= (scalar == VR_SCALAR_FLOAT ? FLT_MAX : DBL_MAX)))
        return false;
    if (scalar == VR_SCALAR_FLOAT)
        ((float *)scalars)[index] = (float)number;
    else if (scalar == VR_SCALAR_DOUBLE)
        ((double *)scalars)[index] = number;
    else
        ((bool *)scalars)[index] = number != 0;
    return true;
}

/* How many numbers the image at their start takes; 0 if they are no image. */
static size_t measure_image(const double *numbers, size_t count, vr_field_image *image)
{
    if (count < 3 || !to_int32(numbers[0], &image->width) || !to_int32(numbers[1], &image->height) ||
        !to_int32(numbers[2], &image->components))
        return 0;
    if (image->width < 0 || image->height < 0 || image->components < 0 || image->components > 4)
        return 0;
    uint64_t pixels = (uint64_t)image->width * (uint64_t)image->height;
    return pixels <= count - 3 ? 3 + (size_t)pixels : 0;
}

static vr_status fill_images(event *made, const double *numbers, size_t count)
{
    size_t images = 0;
    for (size_t at = 0, size; at < count; at += size, images++) {
        size = measure_image(numbers + at, count - at, &(vr_field_image){0});
        if (size == 0)
            return refuse(made, VR_BAD_CALL, "width, height, components, and a number for each pixel");
    }
    void *items;
    VR_TRY(reserve_items(made, images, &items));
    for (size_t i = 0, at = 0; i < images; i++) {
        vr_field_image *image = (vr_field_image *)items + i;
        size_t pixels = measure_image(numbers + at, count - at, image) - 3;
        if (!vr_list_edit(VR_MFInt32, &image->pixels, pixels))
            return vr_world_out_of_memory(made->world);
        at += 3;
        for (size_t pixel = 0; pixel < pixels; pixel++)
            if (!to_int32(numbers[at++], &image->pixels.items[pixel]))
                return refuse(made, VR_BAD_CALL, "whole numbers");
    }
    return VR_OK;
}

static vr_status fill_numbers(event *made, const double *numbers, size_t count)
{
    const vr_type_info *type = &vr_types[made->input->type];
    if (type->scalar == VR_SCALAR_IMAGE)
        return fill_images(made, numbers, count);
    if (count % type->width != 0)
        return refuse(made, VR_BAD_CALL, "the numbers of whole items");
    void *items;
    VR_TRY(reserve_items(made, count / type->width, &items));
    for (size_t i = 0; i < count; i++)
        if (!store_scalar(type->scalar, items, i, numbers[i]))
            return refuse(made, VR_BAD_CALL, "finite numbers that fit it");
    return VR_OK;
}

vr_status vr_world_set_numbers(vr_world *world, vr_node_id node, const char *field, const double *numbers,
                               size_t count)
{
    event new;
    VR_TRY(aim_with(&new, world, node, field, VR_HOLDS_NUMBERS, numbers || count == 0));
    return finish_event(&new, fill_numbers(&new, numbers, count));
}

static vr_status fill_strings(event *made, const char *const *strings, size_t count)
{
    void *items;
    VR_TRY(reserve_items(made, count, &items));
    for (size_t i = 0; i < count; i++) {
        VR_TRY(vr_world_needs(made->world, strings[i]));
        if (!vr_string_set((vr_string *)items + i, strings[i], strlen(strings[i])))
            return vr_world_out_of_memory(made->world);
    }
    return VR_OK;
}

vr_status vr_world_set_strings(vr_world *world, vr_node_id node, const char *field,
                               const char *const *strings, size_t count)
{
    event new;
    VR_TRY(aim_with(&new, world, node, field, VR_HOLDS_STRINGS, strings || count == 0));
    return finish_event(&new, fill_strings(&new, strings, count));
}

static vr_status fill_nodes(event *made, const vr_node_id *nodes, size_t count)
{
    void *items;
    VR_TRY(reserve_items(made, count, &items));
    for (size_t i = 0; i < count; i++) {
        vr_node *node = NULL;
        if (nodes[i].index != 0 || vr_type_is_list(made->input->type))
            VR_TRY(vr_world_node_of(made->world, nodes[i], &node));
        vr_value_assign(VR_SFNode, (vr_node **)items + i, &node);
    }
    return VR_OK;
}

vr_status vr_world_set_nodes(vr_world *world, vr_node_id node, const char *field, const vr_node_id *nodes,
                             size_t count)
{
    event new;
    VR_TRY(aim_with(&new, world, node, field, VR_HOLDS_NODES, nodes || count == 0));
    return finish_event(&new, fill_nodes(&new, nodes, count));
}
