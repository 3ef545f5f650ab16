/* Finds the runs of routes that a batch can replace. If memory runs out, they are followed one by one. */
#include "graph/state.h"

enum { FEWEST_LANES = 4, MOST_BACKOFF = 64 };

static void release_ports(vr_route_batch *batch, size_t kept)
{
    while (batch->ports.count > kept)
        batch->ports.items[--batch->ports.count]->batch = NULL;
}

static void free_batch(vr_route_batch *batch)
{
    release_ports(batch, 0);
    VR_FREE(batch->curves);
    VR_FREE(batch->pieces);
    VR_FREE(batch->inputs);
    VR_FREE(batch->outputs);
    VR_FREE(batch->sinks);
    VR_FREE(batch->writeback_nodes);
    VR_FREE(batch->touched);
    VR_FREE(batch->moved.nodes);
    free(batch->moved.digest);
    VR_FREE(batch->ports);
    VR_FREE(batch->entering);
    VR_FREE(batch->leaving);
    free(batch);
}

static void clear_flag(vr_node *const *nodes, size_t count, uint32_t flag)
{
    for (size_t i = 0; i < count; i++)
        nodes[i]->flags &= ~flag;
}

void vr_graph_rewire(vr_graph *graph)
{
    vr_graph_state *state = graph->state;
    vr_graph_write_back(graph);
    while (graph->changed_sets)
        vr_change_set_dissolve(vr_graph_take_change_set(graph));
    /* Planning costs several ticks' work, so a scene that keeps changing waits ever longer for it. */
    if (state->planned.count > 0) {
        bool short_lived = graph->stamp - state->rewired_at < state->backoff + MOST_BACKOFF;
        state->backoff = short_lived ? (uint32_t)vr_min_size(2 * state->backoff + 1, MOST_BACKOFF) : 0;
    }
    state->rewired_at = graph->stamp;
    while (state->planned.count > 0) {
        vr_fan *fan = state->planned.items[--state->planned.count];
        fan->is_planned = false;
        while (fan->batches) {
            vr_route_batch *batch = fan->batches;
            fan->batches = batch->next;
            vr_route_batch_flush(graph, batch);
            clear_flag(batch->curves.items, batch->curves.count, VR_NODE_BATCHED);
            clear_flag(batch->writeback_nodes.items, batch->writeback_nodes.count, VR_NODE_WRITEBACK_PENDING);
            clear_flag(batch->moved.nodes.items, batch->moved.nodes.count, VR_NODE_IN_SET);
            free_batch(batch);
        }
    }
}

static bool can_be_batched(const vr_node *node)
{
    return node && (node->flags & (VR_NODE_FINISHED | VR_NODE_DEAD | VR_NODE_REMOVED)) == VR_NODE_FINISHED;
}

static vr_route_batch_store store_for(const vr_route_batch *batch, vr_node *node, const vr_field *field)
{
    return (vr_route_batch_store){vr_node_value(node, field), (uint8_t)batch->curves.count,
                                  vr_types[field->type].size};
}

/* Write-backs happen in no fixed order, so a node may belong to only one batch. */
static bool add_creditor(vr_route_batch *batch, vr_node *node)
{
    bool is_known = batch->writeback_nodes.count > 0 && VR_LAST(batch->writeback_nodes) == node;
    return !(node->flags & VR_NODE_WRITEBACK_PENDING) && (is_known || VR_PUSH(batch->writeback_nodes, node));
}

/* Whether an event along the route is stored, and that is all. */
static bool is_sink(vr_route route)
{
    if (!can_be_batched(route.to) || route.input->access != VR_INOUT || route.input->reshapes)
        return false;
    const vr_node_type *type = route.to->type;
    if (type->proto || type->curve || type->accept_event || (type->receive && !type->heeds_only_inputs))
        return false;
    for (const vr_port *port = route.to->ports; port; port = port->next)
        if (port->offset == route.input->offset && (port->count > 0 || port->listened))
            return false;
    return true;
}

static bool add_sinks(vr_route_batch *batch, vr_port *port)
{
    if (port->batch || port->listened || !VR_PUSH(batch->ports, port))
        return false;
    port->batch = batch;
    for (uint32_t i = 0; i < port->count; i++) {
        vr_route route = vr_port_routes(port)[i];
        if (!is_sink(route) || !VR_PUSH(batch->sinks, store_for(batch, route.to, route.input)) ||
            !VR_PUSH(batch->touched, route.to) ||
            (port->node->graph->traced && !VR_PUSH(batch->leaving, vr_route_describe(port, route))))
            return false;
    }
    return true;
}

static bool note_entering(vr_route_batch *batch, const vr_port *port, vr_route route)
{
    batch->link_events += port->kind != VR_PORT_ROUTES;
    return !port->node->graph->traced || VR_PUSH(batch->entering, vr_route_describe(port, route));
}

/* Adds the output, its routes, and the outputs of instances that it IS. */
static bool add_output(vr_route_batch *batch, vr_node *node, const vr_field *output)
{
    vr_port *routes = vr_port_find(node, output->offset, VR_PORT_ROUTES);
    if (output->access != VR_OUT || !add_creditor(batch, node) ||
        !VR_PUSH(batch->outputs, store_for(batch, node, output)) ||
        (routes && (routes->count > 0 || routes->listened) && !add_sinks(batch, routes)))
        return false;
    vr_port *outward = vr_port_find(node, output->offset, VR_PORT_OUTWARD);
    for (uint32_t i = 0; outward && i < outward->count; i++) {
        vr_route link = vr_port_routes(outward)[i];
        if (!can_be_batched(link.to) || !note_entering(batch, outward, link) ||
            !add_output(batch, link.to, link.input))
            return false;
    }
    return true;
}

/* The curve that the route leads to, through instances that hand the event to one node. Or NULL. */
static vr_node *add_inputs(vr_route_batch *batch, vr_port *port, vr_route route)
{
    for (;;) {
        if (!can_be_batched(route.to) || route.input->access != VR_IN || !note_entering(batch, port, route) ||
            !add_creditor(batch, route.to) || !VR_PUSH(batch->inputs, vr_node_value(route.to, route.input)))
            return NULL;
        const vr_curve *curve = route.to->type->curve;
        if (curve)
            return curve->input == route.input->offset ? route.to : NULL;
        port = vr_port_find(route.to, route.input->offset, VR_PORT_INWARD);
        if (!port || port->count != 1)
            return NULL;
        route = vr_port_routes(port)[0];
    }
}

static bool add_piece(vr_route_batch *batch, vr_node *node)
{
    const vr_curve *curve = node->type->curve;
    /* Its keys may be half changed, and only its next fraction should find fault with them. */
    if (*(const uint32_t *)((const char *)node + curve->checked) != node->revision + 1)
        return false;
    vr_curve_piece piece = {0};
    if (!curve->piece_at(node, *(const float *)((const char *)node + curve->input), &piece) || !piece.lasts)
        return false;
    size_t lane = batch->curves.count;
    size_t blocks = lane / VR_LANES + 1;
    if (!VR_RESERVE(batch->pieces, blocks) || !VR_PUSH(batch->curves, node))
        return false;
    if (batch->pieces.count < blocks)
        batch->pieces.items[batch->pieces.count++] = (vr_piece_lanes){.constants = UINT8_MAX};
    vr_piece_lanes_put(&VR_LAST(batch->pieces), lane % VR_LANES, &piece);
    return true;
}

/* False, with the batch as it was, if the route is not for a batch. */
static bool add_lane(vr_route_batch *batch, vr_port *port, vr_route route)
{
    vr_route_batch before = *batch;
    vr_node *node = add_inputs(batch, port, route);
    if (node && add_output(batch, node, vr_node_field_at(node, (char *)node + node->type->curve->output)) &&
        add_piece(batch, node))
        return true;
    release_ports(batch, before.ports.count);
    batch->link_events = before.link_events;
    batch->inputs.count = before.inputs.count;
    batch->outputs.count = before.outputs.count;
    batch->sinks.count = before.sinks.count;
    batch->writeback_nodes.count = before.writeback_nodes.count;
    batch->touched.count = before.touched.count;
    batch->entering.count = before.entering.count;
    batch->leaving.count = before.leaving.count;
    return false;
}

/* Moves the nodes that can change as a set there. A node is in one set at most, which bounds their digests.
 */
static void form_set(vr_route_batch *batch)
{
    if (!VR_RESERVE(batch->moved.nodes, batch->touched.count))
        return;
    for (size_t i = 0; i < batch->sinks.count; i++) {
        uint32_t offset = (uint32_t)((char *)batch->sinks.items[i].field - (char *)batch->touched.items[i]);
        batch->moved.only_field = i == 0 || offset == batch->moved.only_field ? offset : 0;
    }
    size_t kept = 0;
    for (size_t i = 0; i < batch->touched.count; i++) {
        vr_node *node = batch->touched.items[i];
        if (node->type->keeps_no_revision && !(node->flags & VR_NODE_IN_SET))
            batch->moved.nodes.items[batch->moved.nodes.count++] = node;
        else
            batch->touched.items[kept++] = node;
    }
    batch->touched.count = kept;
    kept = 0;
    for (size_t i = 0; i < batch->moved.nodes.count; i++) {
        vr_node *node = batch->moved.nodes.items[i];
        if (!(node->flags & VR_NODE_IN_SET))
            batch->moved.nodes.items[kept++] = node;
        node->flags |= VR_NODE_IN_SET;
    }
    batch->moved.nodes.count = kept;
}

/* Takes routes from `*at` on, and moves that past them and past one that it cannot take. NULL if too few. */
static vr_route_batch *gather_routes(vr_port *port, uint32_t *at)
{
    vr_route_batch *batch = calloc(1, sizeof *batch);
    if (!batch) {
        *at = port->count;
        return NULL;
    }
    /* Its ports may have sent in this tick already. */
    batch->flushed_at = port->node->graph->stamp;
    batch->entry.kind = VR_PORT_BATCH;
    batch->first_route = *at;
    while (*at < port->count && batch->curves.count < VR_MOST_CURVES)
        if (!add_lane(batch, port, port->fan->routes[(*at)++]))
            break;
    if (batch->curves.count < FEWEST_LANES) {
        free_batch(batch);
        return NULL;
    }
    for (size_t i = 0; i < batch->curves.count; i++)
        batch->curves.items[i]->flags |= VR_NODE_BATCHED;
    for (size_t i = 0; i < batch->writeback_nodes.count; i++)
        batch->writeback_nodes.items[i]->flags |= VR_NODE_WRITEBACK_PENDING;
    form_set(batch);
    return batch;
}

void vr_route_batches_plan(vr_port *port)
{
    vr_graph *graph = port->node->graph;
    vr_graph_state *state = graph->state;
    if (graph->plain_cascade || port->field->type != VR_SFFloat || port->count < FEWEST_LANES ||
        graph->stamp - state->rewired_at <= state->backoff || !VR_PUSH(state->planned, port->fan))
        return;
    port->fan->is_planned = true;
    vr_route_batch **last = &port->fan->batches;
    for (uint32_t at = 0; at < port->count;) {
        *last = gather_routes(port, &at);
        if (*last)
            last = &(*last)->next;
    }
}
