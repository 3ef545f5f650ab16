/* Listening to outputs, and watching routes. */
#include "api/world.h"

static uint64_t subscription_key(const vr_node *node, const vr_field *output)
{
    return (uint64_t)(node->index + 1) << 32 | output->offset;
}

static void heard(vr_graph *graph, vr_node *node, const vr_field *output)
{
    vr_world *world = graph->user;
    const vr_map_slot *slot = vr_map_find(&world->subscribed, subscription_key(node, output));
    if (!slot || slot->number == 0)
        return;
    vr_subscription subscription = world->subscriptions.items[slot->number - 1];
    if (!subscription.listener || subscription.node.generation != vr_world_id_of(world, node).generation)
        return;
    world->in_callback = true;
    subscription.listener(world, subscription.node, output->name, subscription.user);
    world->in_callback = false;
}

vr_status vr_world_listen(vr_world *world, vr_node_id node, const char *output, vr_listener *listener,
                          void *user)
{
    vr_node *found;
    const vr_field *row;
    VR_TRY(vr_world_begin(world));
    VR_TRY(vr_world_field_of(world, node, output, VR_OUT, &found, &row));
    vr_map_slot *slot = vr_map_add(&world->subscribed, subscription_key(found, row));
    if (!slot || (slot->number == 0 && !VR_PUSH(world->subscriptions, (vr_subscription){.node = node})))
        return vr_world_out_of_memory(world);
    if (slot->number == 0)
        slot->number = world->subscriptions.count;
    world->subscriptions.items[slot->number - 1] = (vr_subscription){node, listener, user};
    world->graph->heard = heard;
    return vr_world_end(world, !listener || vr_node_listen(found, row));
}

typedef struct route_visitor {
    vr_world *world;
    vr_connection_visitor *visit;
    void *user;
} route_visitor;

static void show_route(const vr_route_info *route, void *user)
{
    const route_visitor *to = user;
    vr_connection connection = {.from = vr_world_id_of(to->world, route->from),
                                .to = vr_world_id_of(to->world, route->to),
                                .output = route->output->name,
                                .input = route->input->name,
                                .is_link = route->is_link};
    to->world->in_callback = true;
    to->visit(to->world, &connection, to->user);
    to->world->in_callback = false;
}

vr_status vr_world_visit_routes(vr_world *world, vr_connection_visitor *visit, void *user)
{
    VR_TRY(vr_world_begin(world));
    if (!visit)
        return vr_world_needs(world, NULL);
    vr_graph_visit_routes(world->graph, show_route, &(route_visitor){world, visit, user});
    return vr_world_end(world, true);
}

static void traced(vr_graph *graph, const vr_route_info *route)
{
    vr_world *world = graph->user;
    show_route(route, &(route_visitor){world, world->tracer, world->tracer_user});
}

vr_status vr_world_trace(vr_world *world, vr_connection_visitor *visit, void *user)
{
    VR_TRY(vr_world_begin(world));
    world->tracer = visit;
    world->tracer_user = user;
    world->graph->traced = visit ? traced : NULL;
    return VR_OK;
}
