#include "nodes/followers/follower.h"

#include "nodes/interpolation/keys.h"

#include <string.h>

static vr_follower *follower_of(const vr_node *node)
{
    return (vr_follower *)((char *)node + node->type->size) - 1;
}

static vr_blend *blend_for(vr_type type)
{
    if (type == VR_SFColor)
        return vr_blend_colors;
    return type == VR_SFRotation ? vr_blend_rotations : vr_blend_numbers;
}

bool vr_follower_mean(const vr_node *node, void *mean, const vr_weighted *terms, size_t count)
{
    vr_type type = vr_follower_type(node);
    vr_list first = vr_value_items(type, terms[0].value);
    if (vr_type_is_list(type) && !vr_list_edit(type, mean, first.count))
        return vr_out_of_memory(node->graph->log);
    float *out = vr_value_items(type, mean).items;
    size_t floats = first.count * vr_types[type].width;
    if (floats > 0 && mean != terms[0].value)
        memcpy(out, first.items, floats * sizeof *out);
    double total = terms[0].weight;
    for (size_t i = 1; i < count; i++) {
        total += terms[i].weight;
        if (terms[i].weight > 0)
            blend_for(type)(out, out, vr_value_items(type, terms[i].value).items, floats,
                            (float)(terms[i].weight / total));
    }
    return true;
}

void vr_follower_send_mean(vr_node *node, const vr_weighted *terms, size_t count)
{
    vr_follower *follower = follower_of(node);
    vr_type type = vr_follower_type(node);
    void *output = vr_follower_field(node, VR_FOLLOWER_OUTPUT);
    if (!vr_may_send(node, output) ||
        (vr_type_is_list(type) &&
         !vr_output_renew(node, type, output, &follower->spare, follower->destination.list.count)))
        return;
    if (vr_follower_mean(node, output, terms, count))
        vr_send(node, output);
}

static void set_active(vr_node *node, bool active)
{
    bool *output = vr_follower_field(node, VR_FOLLOWER_IS_ACTIVE);
    if (*output != active && vr_may_send(node, output)) {
        *output = active;
        vr_send(node, output);
    }
}

/* Outputs that have sent in this tick already get their turn in the next. */
static void come_to_rest(vr_node *node)
{
    vr_follower *follower = follower_of(node);
    follower->family->rest(node, &follower->destination);
    follower->moving = false;
    void *output = vr_follower_field(node, VR_FOLLOWER_OUTPUT);
    bool may_send = vr_may_send(node, output);
    if (may_send) {
        vr_value_assign(vr_follower_type(node), output, &follower->destination);
        vr_send(node, output);
        set_active(node, false);
    }
    vr_node_set_awake(node, !may_send || *(bool *)vr_follower_field(node, VR_FOLLOWER_IS_ACTIVE));
}

static void jump(vr_node *node, const void *value)
{
    vr_follower *follower = follower_of(node);
    vr_value_assign(vr_follower_type(node), &follower->destination, value);
    come_to_rest(node);
}

/* For the lists that it makes on its way: the output, its spare, and a damper's five stages. */
static bool hold_value_memory(vr_node *node, const void *value)
{
    enum { LISTS = 7 };
    vr_type type = vr_follower_type(node);
    uint64_t bytes = vr_value_items(type, value).count * vr_types[type].item_size;
    return vr_hold_memory(&node->graph->quotas, &follower_of(node)->memory, LISTS * bytes, node->graph->log,
                          node->place);
}

static void head_for(vr_node *node, const void *value)
{
    vr_follower *follower = follower_of(node);
    vr_type type = vr_follower_type(node);
    if (vr_value_equal(type, value, &follower->destination))
        return;
    if (vr_value_items(type, value).count != vr_value_items(type, &follower->destination).count ||
        !hold_value_memory(node, value) || !follower->family->head_for(node)) {
        jump(node, value);
        return;
    }
    vr_value_assign(type, &follower->destination, value);
    follower->moving = true;
    set_active(node, true);
    vr_node_set_awake(node, true);
}

void vr_follower_finish(vr_node *node, const vr_follower_family *family)
{
    vr_follower *follower = follower_of(node);
    const void *value = vr_follower_field(node, VR_FOLLOWER_INITIAL_VALUE);
    follower->family = family;
    vr_value_assign(vr_follower_type(node), &follower->destination, value);
    family->rest(node, value);
}

void vr_follower_initialize(vr_node *node)
{
    vr_follower *follower = follower_of(node);
    if (follower->destination_at != 0)
        return;
    come_to_rest(node);
    head_for(node, vr_follower_field(node, VR_FOLLOWER_INITIAL_DESTINATION));
}

void vr_follower_receive(vr_node *node, const void *field)
{
    vr_follower *follower = follower_of(node);
    const void *destination = vr_follower_field(node, VR_FOLLOWER_SET_DESTINATION);
    if (field == destination)
        follower->destination_at = node->graph->stamp;
    else if (field == vr_follower_field(node, VR_FOLLOWER_SET_VALUE))
        jump(node, field);
    /* A value and a destination of one timestamp make a transition, in whichever order they come. */
    if (follower->destination_at == node->graph->stamp)
        head_for(node, destination);
}

void vr_follower_tick(vr_node *node)
{
    vr_follower *follower = follower_of(node);
    if (follower->moving && follower->family->move(node))
        set_active(node, true);
    else
        come_to_rest(node);
}

void vr_follower_dispose(vr_node *node)
{
    vr_follower *follower = follower_of(node);
    vr_return_memory(&node->graph->quotas, follower->memory);
    vr_value_clear(vr_follower_type(node), &follower->destination);
    vr_value_clear(vr_follower_type(node), &follower->spare);
}
