#include "graph/state.h"

/* A fan of more routes than this finds them by hashing. */
enum { FEW_ROUTES = 16 };

static bool report_no_event(vr_log *log, vr_place place, const vr_node *node, const char *name,
                            vr_access direction)
{
    const char *kind = direction == VR_IN ? "input" : "output";
    vr_label label = vr_node_label(node);
    const vr_field *field = vr_node_type_field(node->type, name);
    const vr_field *opposite =
        direction == VR_IN ? vr_node_type_output(node->type, name) : vr_node_type_input(node->type, name);
    vr_label hint =
        vr_hint(opposite && opposite->access == VR_INOUT ? opposite->name
                                                         : vr_node_type_nearest(node->type, name, direction));
    if (field)
        vr_warn(log, place, "ROUTE ignored: \"%s\" of %s is %s, so it is no %s%s", name, label.chars,
                vr_access_name(field->access), kind, hint.chars);
    else
        vr_warn(log, place, "ROUTE ignored: %s has no %s \"%s\"%s", label.chars, kind, name, hint.chars);
    return false;
}

bool vr_route_check(vr_log *log, vr_place place, const vr_node *from, const char *output_name,
                    const vr_node *to, const char *input_name, const vr_field **output,
                    const vr_field **input)
{
    *output = vr_node_type_output(from->type, output_name);
    *input = vr_node_type_input(to->type, input_name);
    if (!*output)
        return report_no_event(log, place, from, output_name, VR_OUT);
    if (!*input)
        return report_no_event(log, place, to, input_name, VR_IN);
    if ((*output)->type == (*input)->type)
        return true;
    vr_warn(log, place,
            "ROUTE ignored: \"%s\" of %s is %s, but \"%s\" of %s is %s; join fields of one type, or convert "
            "with an interpolator, a trigger or a Script",
            output_name, vr_node_label(from).chars, vr_types[(*output)->type].name, input_name,
            vr_node_label(to).chars, vr_types[(*input)->type].name);
    return false;
}

/* NULL after an error. */
static vr_port *open_port(vr_node *node, const vr_field *field, vr_port_kind kind)
{
    vr_port *port = vr_port_find(node, field->offset, kind);
    if (port)
        return port;
    node->flags |= VR_NODE_WIRED;
    vr_graph_state *state = node->graph->state;
    port = VR_RESERVE(state->queue, state->port_count + 1) ? malloc(sizeof *port) : NULL;
    if (!port) {
        vr_out_of_memory(node->graph->log);
        return NULL;
    }
    *port = (vr_port){
        .next = node->ports, .offset = field->offset, .kind = (uint8_t)kind, .node = node, .field = field};
    node->ports = port;
    state->port_count++;
    return port;
}

static uint64_t route_key(vr_route route)
{
    return vr_key(vr_node_value(route.to, route.input));
}

static vr_route *find_route(vr_port *port, vr_route wanted)
{
    vr_route *routes = vr_port_routes(port);
    if (port->fan && port->fan->places.count > 0) {
        const vr_map_slot *slot = vr_map_find(&port->fan->places, route_key(wanted));
        return slot ? &routes[slot->number] : NULL;
    }
    for (uint32_t i = 0; i < port->count; i++)
        if (routes[i].to == wanted.to && routes[i].input == wanted.input)
            return &routes[i];
    return NULL;
}

/* Hashes the routes from `first` on. Without the memory for that, they are searched in turn. */
static void index_routes(vr_port *port, uint32_t first)
{
    vr_fan *fan = port->fan;
    for (uint32_t i = fan->places.count > 0 ? first : 0; i < port->count; i++) {
        if (!fan->routes[i].to)
            continue;
        vr_map_slot *slot = vr_map_add(&fan->places, route_key(fan->routes[i]));
        if (!slot) {
            vr_map_free(&fan->places);
            return;
        }
        slot->number = i;
    }
}

static void drop_route(vr_port *port, vr_route *route)
{
    if (port->fan) {
        vr_map_remove(&port->fan->places, route_key(*route));
        port->fan->gaps++;
    }
    vr_node *to = route->to;
    route->to = NULL;
    port->node->graph->state->route_count -= port->kind == VR_PORT_ROUTES;
    if (port->kind == VR_PORT_INWARD)
        vr_node_release(to);
    else
        vr_node_release_weak(to);
}

void vr_port_prune(vr_port *port)
{
    vr_graph_rewire(port->node->graph);
    vr_route *routes = vr_port_routes(port);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < port->count; i++) {
        if (routes[i].to && (routes[i].to->flags & VR_NODE_DEAD))
            drop_route(port, &routes[i]);
        if (routes[i].to)
            routes[kept++] = routes[i];
    }
    bool moved = kept < port->count;
    port->count = kept;
    if (port->fan)
        port->fan->gaps = 0;
    if (moved && port->fan && port->fan->places.count > 0)
        index_routes(port, 0);
}

static bool reserve_route(vr_port *port)
{
    uint32_t capacity = port->fan ? port->fan->capacity : 1;
    if (port->count < capacity)
        return true;
    if (port != port->node->graph->state->leaving)
        vr_port_prune(port);
    if (port->count <= capacity / 2)
        return true;
    vr_fan *fan = capacity <= INT32_MAX
                      ? realloc(port->fan, sizeof *fan + (size_t)capacity * 2 * sizeof(vr_route))
                      : NULL;
    if (!fan)
        return false;
    if (!port->fan) {
        *fan = (vr_fan){0};
        fan->routes[0] = port->only;
    }
    fan->capacity = capacity * 2;
    port->fan = fan;
    return true;
}

static bool connect(vr_node *from, const vr_field *output, vr_port_kind kind, vr_route route)
{
    vr_graph *graph = from->graph;
    vr_port *port = open_port(from, output, kind);
    if (!port)
        return false;
    if (find_route(port, route))
        return true;
    if (kind == VR_PORT_ROUTES &&
        !vr_within(&graph->quotas, VR_QUOTA_ROUTES, graph->state->route_count + 1, graph->log, from->place))
        return false;
    vr_graph_rewire(graph);
    route.to->flags |= VR_NODE_WIRED;
    if (!reserve_route(port))
        return vr_out_of_memory(graph->log);
    vr_port_routes(port)[port->count++] = route;
    if (port->fan && (port->count > FEW_ROUTES || port->fan->places.count > 0))
        index_routes(port, port->count - 1);
    graph->state->route_count += kind == VR_PORT_ROUTES;
    if (kind == VR_PORT_INWARD)
        vr_node_retain(route.to);
    else
        vr_node_retain_weak(route.to);
    return true;
}

bool vr_route_add(vr_node *from, const vr_field *output, vr_node *to, const vr_field *input)
{
    if ((from->flags | to->flags) & (VR_NODE_DEAD | VR_NODE_TEMPLATE))
        return true;
    return connect(from, output, VR_PORT_ROUTES, (vr_route){to, input});
}

bool vr_route_remove(vr_node *from, const vr_field *output, vr_node *to, const vr_field *input)
{
    vr_port *port = vr_port_find(from, output->offset, VR_PORT_ROUTES);
    vr_route *route = port ? find_route(port, (vr_route){to, input}) : NULL;
    if (!route)
        return false;
    vr_graph_rewire(from->graph);
    drop_route(port, route);
    if (port != from->graph->state->leaving && (!port->fan || port->fan->gaps > port->count / 2))
        vr_port_prune(port);
    return true;
}

bool vr_link(vr_node *instance, const vr_field *outer, vr_node *node, const vr_field *inner)
{
    unsigned ways = outer->access & inner->access;
    if ((ways & VR_IN) && !connect(instance, outer, VR_PORT_INWARD, (vr_route){node, inner}))
        return false;
    if (!(ways & VR_OUT))
        return true;
    return connect(node, inner, VR_PORT_OUTWARD, (vr_route){instance, outer});
}

void vr_node_free_ports(vr_node *node)
{
    while (node->ports) {
        vr_port *port = node->ports;
        node->ports = port->next;
        if (port->fan)
            vr_map_free(&port->fan->places);
        vr_route *routes = vr_port_routes(port);
        for (uint32_t i = 0; i < port->count; i++)
            if (routes[i].to)
                drop_route(port, &routes[i]);
        free(port->fan);
        free(port);
        node->graph->state->port_count--;
    }
}

void vr_graph_visit_routes(const vr_graph *graph, vr_route_visitor *visit, void *user)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        vr_node *node = graph->nodes.items[i];
        for (vr_port *port = node ? node->ports : NULL; port; port = port->next) {
            for (uint32_t k = 0; k < port->count; k++) {
                vr_route route = vr_port_routes(port)[k];
                if (!route.to || (route.to->flags & VR_NODE_DEAD))
                    continue;
                vr_route_info info = vr_route_describe(port, route);
                visit(&info, user);
            }
        }
    }
}

bool vr_node_listen(vr_node *node, const vr_field *output)
{
    vr_port *port = open_port(node, output, VR_PORT_ROUTES);
    if (!port)
        return false;
    if (!port->listened)
        vr_graph_rewire(node->graph);
    port->listened = true;
    return true;
}

bool vr_output_is_wired(const vr_node *node, size_t offset)
{
    for (const vr_port *port = node->ports; port; port = port->next)
        if (port->offset == offset && (port->count > 0 || port->listened))
            return true;
    return false;
}
