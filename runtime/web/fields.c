/* The fields that the page's script sends to and listens to. Each call is about the field that `find` found
 * last. */
#include "web/page.h"

static vr_world *world_of_field;
static vr_node_id node_of_field;
static vr_field_info found;

/* Returns its type, or NULL. */
VR_EXPORT(find) const char *find_field(vr_world *world, const char *node, const char *field)
{
    world_of_field = world;
    return vr_world_find(world, node, &node_of_field) == VR_OK &&
                   vr_world_describe_field(world, node_of_field, field, &found) == VR_OK
               ? found.type
               : NULL;
}

/* Why the latest of these calls failed. */
VR_EXPORT(fieldError) const char *field_error(void)
{
    return vr_world_error(world_of_field);
}

VR_EXPORT(fieldWidth) size_t field_width(void)
{
    return found.width;
}

VR_EXPORT(fieldCount) size_t field_count(void)
{
    return found.count;
}

/* Whether it keeps what it is sent. */
VR_EXPORT(fieldIsState) bool field_is_state(void)
{
    return found.is_input && found.is_output;
}

VR_EXPORT(sendText) bool send_text(const char *text)
{
    return vr_world_set_text(world_of_field, node_of_field, found.name, text) == VR_OK;
}

VR_EXPORT(sendNumbers) bool send_numbers(const double *numbers, size_t count)
{
    return vr_world_set_numbers(world_of_field, node_of_field, found.name, numbers, count) == VR_OK;
}

VR_EXPORT(sendStrings) bool send_strings(const char *const *strings, size_t count)
{
    return vr_world_set_strings(world_of_field, node_of_field, found.name, strings, count) == VR_OK;
}

/* Returns how many there are. */
VR_EXPORT(getNumbers) size_t get_numbers(double *numbers, size_t room)
{
    size_t count = 0;
    vr_world_get_numbers(world_of_field, node_of_field, found.name, numbers, room, &count);
    return count;
}

/* Of a node, its DEF name, or NULL for none. */
VR_EXPORT(getString) const char *get_string(size_t item)
{
    const char *string = NULL;
    vr_node_id child = {0};
    vr_node_info info = {0};
    if (found.holds == VR_HOLDS_STRINGS)
        vr_world_get_string(world_of_field, node_of_field, found.name, item, &string);
    else if (vr_world_get_node(world_of_field, node_of_field, found.name, item, &child) == VR_OK)
        vr_world_describe_node(world_of_field, child, &info);
    return string ? string : info.name;
}

/* The event's field becomes the one that was found, so that the script can read it. */
static void pass_event_on(vr_world *world, vr_node_id node, const char *output, void *listener)
{
    world_of_field = world;
    node_of_field = node;
    if (vr_world_describe_field(world, node, output, &found) == VR_OK)
        vr_page_hear((uint32_t)(uintptr_t)listener);
}

/* `listener` is a number of the script's. */
VR_EXPORT(listen) bool listen_to_field(void *listener)
{
    return vr_world_listen(world_of_field, node_of_field, found.name, pass_event_on, listener) == VR_OK;
}

/* The same for all spellings of one output. */
VR_EXPORT(fieldName) const char *field_name(void)
{
    return found.name;
}
