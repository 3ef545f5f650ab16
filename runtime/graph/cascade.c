/* Sending and delivering. ROUTEs wait in a first-in first-out queue of ports; IS links are followed at once,
 * so that a PROTO adds no step to a cascade. */
#include "graph/state.h"

#include <string.h>

/* How many deliveries may be under way inside each other's hooks, as when Scripts write to each other. */
enum { DEEPEST_DELIVERY = 32 };

static void deliver(vr_node *node, const vr_field *input, const void *value, const vr_field *link);

static inline void store_value(vr_type type, void *to, const void *from)
{
    if (type == VR_SFFloat)
        memmove(to, from, sizeof(float));
    else if (type == VR_SFVec3f)
        memmove(to, from, sizeof(vr_vec3));
    else if (type == VR_SFRotation)
        memmove(to, from, sizeof(vr_rotation));
    else
        vr_value_assign(type, to, from);
}

/* Call before looking at the state of a port of routes. */
static inline vr_port *unbatched(vr_graph *graph, vr_port *port)
{
    if (port->batch)
        vr_route_batch_flush(graph, port->batch);
    return port;
}

static inline void enqueue(vr_graph *graph, vr_port *port)
{
    if (port->queued || port->left_at == graph->stamp)
        return;
    port->queued = true;
    port->before_sensors = graph->before_sensors;
    graph->state->queue.items[graph->state->queue.count++] = port;
}

static inline bool route_is_live(vr_route route)
{
    return route.to && !(route.to->flags & VR_NODE_DEAD);
}

static void trace_route(vr_graph *graph, const vr_port *port, vr_route route)
{
    vr_route_info info = vr_route_describe(port, route);
    graph->traced(graph, &info);
}

static const vr_field *send_from_ports(vr_node *node, uint32_t offset, const vr_field *link);

/* The instance takes on the value of a field in its body. The other nodes that share the instance's field get
 * theirs through the queue, since the sender's hook may still be running. */
static void pass_outward(vr_port *port, const vr_field *link)
{
    vr_graph *graph = port->node->graph;
    const void *value = vr_node_value(port->node, port->field);
    for (uint32_t i = 0; i < port->count; i++) {
        vr_route route = vr_port_routes(port)[i];
        if (!route_is_live(route) || route.input == link)
            continue;
        vr_node_write_back(route.to);
        void *outer = vr_node_value(route.to, route.input);
        if (route.input->access == VR_OUT && !vr_may_send(route.to, outer))
            continue;
        if (graph->traced)
            trace_route(graph, port, route);
        graph->state->events++;
        store_value(route.input->type, outer, value);
        send_from_ports(route.to, route.input->offset, NULL);
        if (route.input->access != VR_INOUT)
            continue;
        route.to->revision++;
        vr_port *inward = vr_port_find(route.to, route.input->offset, VR_PORT_INWARD);
        if (inward && (inward->count > 1 || port->field->access != VR_INOUT)) {
            inward->source = value;
            enqueue(graph, inward);
        }
    }
}

/* `link` is the instance's field that the value has just come from, or NULL. Gives the field's row, if it has
 * a port. */
static const vr_field *send_from_ports(vr_node *node, uint32_t offset, const vr_field *link)
{
    vr_graph *graph = node->graph;
    const vr_field *field = NULL;
    vr_port *outward = NULL;
    for (vr_port *port = node->ports; port; port = port->next) {
        if (port->offset != offset)
            continue;
        field = port->field;
        if (port->kind == VR_PORT_OUTWARD)
            outward = port;
        else if (port->kind == VR_PORT_ROUTES && port->count > 0)
            enqueue(graph, unbatched(graph, port));
        else if (port->listened && !port->unheard && port->left_at != graph->stamp)
            port->unheard = vr_push_weak_field(&graph->state->unheard, node, field);
    }
    if (outward)
        pass_outward(outward, link);
    return field;
}

void vr_send(vr_node *node, const void *field)
{
    if (node->flags & (VR_NODE_TEMPLATE | VR_NODE_DEAD))
        return;
    vr_graph *graph = node->graph;
    const vr_field *row = graph->ticking ? send_from_ports(node, vr_offset_in(node, field), NULL) : NULL;
    if (!row)
        row = vr_node_field_at(node, field);
    if (row->access == VR_INOUT)
        vr_node_note_change(node, vr_field_reshapes(row));
    if (!graph->ticking)
        vr_push_weak_field(&graph->state->waiting, node, row);
}

bool vr_may_send(const vr_node *node, const void *field)
{
    vr_graph *graph = node->graph;
    vr_port *port = vr_port_find(node, vr_offset_in(node, field), VR_PORT_ROUTES);
    return !port || !graph->ticking || unbatched(graph, port)->left_at != graph->stamp;
}

static void pass_inward(vr_port *port, const void *value, const void *source)
{
    vr_graph *graph = port->node->graph;
    graph->state->events += port->count;
    for (uint32_t i = 0; i < port->count; i++) {
        vr_route route = vr_port_routes(port)[i];
        if (!route_is_live(route) || vr_node_value(route.to, route.input) == source)
            continue;
        if (graph->traced)
            trace_route(graph, port, route);
        deliver(route.to, route.input, value, port->field);
    }
}

static void deliver(vr_node *node, const vr_field *input, const void *value, const vr_field *link)
{
    const vr_node_type *type = node->type;
    void *field = vr_node_value(node, input);
    vr_node_write_back(node);
    if (type->accept_event && !type->accept_event(node, field, value))
        return;
    store_value(input->type, field, value);
    if (input->access == VR_INOUT) {
        vr_node_note_change(node, vr_field_reshapes(input));
        if (node->ports)
            send_from_ports(node, input->offset, link);
    }
    if (type->receive) {
        type->receive(node, field);
    } else if (type->proto) {
        vr_port *inward = vr_port_find(node, input->offset, VR_PORT_INWARD);
        if (inward) {
            inward->source = NULL;
            pass_inward(inward, value, NULL);
        }
    }
    /* A past event must not keep nodes alive. */
    if (vr_field_holds_nodes(input) && input->access == VR_IN && !type->extends)
        vr_value_clear(input->type, field);
}

bool vr_cascade_spend(vr_graph *graph, uint64_t events, const vr_node *node)
{
    vr_graph_state *state = graph->state;
    state->events += events;
    if (state->events <= graph->quotas.most[VR_QUOTA_EVENTS])
        return true;
    if (state->overrun_at != graph->stamp)
        vr_within(&graph->quotas, VR_QUOTA_EVENTS, state->events, graph->log, node->place);
    state->overrun_at = graph->stamp;
    return false;
}

void vr_deliver(vr_node *node, const vr_field *input, const void *value)
{
    vr_graph *graph = node->graph;
    vr_graph_state *state = graph->state;
    if (node->flags & (VR_NODE_TEMPLATE | VR_NODE_DEAD))
        return;
    if (!graph->ticking || !(node->flags & VR_NODE_FINISHED)) {
        vr_post(node, input, value);
    } else if (state->depth == DEEPEST_DELIVERY) {
        vr_node_warn(
            node,
            "an event for \"%s\" is dropped, since %d direct writes led to it, each inside the last; "
            "use ROUTEs, which break loops",
            input->name, DEEPEST_DELIVERY);
    } else if (vr_cascade_spend(graph, 1, node)) {
        state->depth++;
        deliver(node, input, value, NULL);
        state->depth--;
    }
}

/* False for a gap. The routes of a removed node stay, in case it comes back, but carry nothing. */
static inline bool follow_route(vr_graph *graph, const vr_port *port, vr_route route, const void *value)
{
    if (!route_is_live(route))
        return false;
    if ((port->node->flags | route.to->flags) & VR_NODE_REMOVED)
        return true;
    if (graph->traced)
        trace_route(graph, port, route);
    deliver(route.to, route.input, value, NULL);
    return true;
}

/* Hooks may add and remove routes meanwhile, which does away with the batches. New routes wait for the next
 * event. */
static void follow_fan(vr_graph *graph, vr_port *port, const vr_any *event)
{
    bool has_gaps = false;
    graph->state->leaving = port;
    vr_route_batch *batch = port->fan->batches;
    for (uint32_t i = 0, count = port->count; i < count;) {
        if (batch && port->fan->is_planned && batch->first_route == i) {
            bool entered = vr_route_batch_enter(graph, batch, event->SFFloat);
            i += entered ? (uint32_t)batch->curves.count : 0;
            batch = batch->next;
        } else {
            has_gaps |= !follow_route(graph, port, port->fan->routes[i++], event);
        }
    }
    graph->state->leaving = NULL;
    if (has_gaps)
        vr_port_prune(port);
    if (!port->fan->is_planned)
        vr_route_batches_plan(port);
}

/* One destination may change the field before the next has its turn, so all get a copy. */
static void leave_for_many(vr_graph *graph, vr_port *port, const void *value)
{
    vr_type type = port->field->type;
    vr_any event;
    memcpy(&event, value, vr_types[type].size);
    vr_value_retain(type, &event);
    if (port->kind == VR_PORT_ROUTES)
        follow_fan(graph, port, &event);
    else if (port->source)
        pass_inward(port, &event, port->source);
    vr_value_clear(type, &event);
}

static inline void send_port(vr_graph *graph, vr_port *port)
{
    const void *value = (const char *)port->node + port->offset;
    port->left_at = graph->stamp;
    if (port->listened && graph->heard) {
        port->unheard = false;
        graph->heard(graph, port->node, port->field);
    }
    if (port->fan || port->kind != VR_PORT_ROUTES)
        leave_for_many(graph, port, value);
    else if (port->count > 0 && !follow_route(graph, port, port->only, value))
        vr_port_prune(port);
}

void vr_cascade_drain(vr_graph *graph)
{
    vr_graph_state *state = graph->state;
    for (size_t head = 0; head < state->queue.count;) {
        vr_port *port = state->queue.items[head];
        if (port->kind == VR_PORT_BATCH) {
            vr_route_batch *batch = (vr_route_batch *)port;
            head += vr_route_batch_leave(graph, batch) ? batch->ports.count : 0;
            continue;
        }
        head++;
        port->queued = false;
        graph->before_sensors = port->before_sensors;
        if (vr_cascade_spend(graph, port->count, port->node))
            send_port(graph, port);
    }
    state->queue.count = 0;
    graph->before_sensors = false;
}
