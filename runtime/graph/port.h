/* Private to graph/. A port is a field of a node that events leave, with the routes that they take. */
#pragma once

#include "graph/route.h"

typedef enum vr_port_kind {
    VR_PORT_ROUTES,  /* ROUTEs and listeners */
    VR_PORT_OUTWARD, /* IS, from a node in a body to its instance */
    VR_PORT_INWARD,  /* IS, from an instance to the nodes in its body */
    VR_PORT_BATCH    /* not a real port: the `entry` of a vr_route_batch */
} vr_port_kind;

/* `to` is NULL where a route was removed. An inward link holds it strongly, and the others weakly. */
typedef struct vr_route {
    vr_node *to;
    const vr_field *input;
} vr_route;

/* The routes of a port that has more than one. */
typedef struct vr_fan {
    uint32_t capacity, gaps;
    bool is_planned;
    struct vr_route_batch *batches; /* in the order of their routes */
    vr_map places; /* where there are many: the address of a destination field to its route's index */
    vr_route routes[];
} vr_fan;

typedef struct vr_port {
    struct vr_port *next; /* of the same node */
    uint32_t offset;      /* the field's */
    uint32_t left_at;     /* the stamp of the tick in which its event last left */
    uint8_t kind;         /* a vr_port_kind */
    bool queued, listened, unheard;
    bool before_sensors; /* the graph's `before_sensors` when the port was queued */
    uint32_t count;
    vr_node *node;
    const vr_field *field;
    vr_route only; /* its route, until it has a fan */
    vr_fan *fan;
    union {
        const void *source; /* of an inward port in the queue: the linked field that the value came from */
        struct vr_route_batch *batch; /* of a VR_PORT_ROUTES: the batch that holds its state, or NULL */
    };
} vr_port;

static inline vr_route *vr_port_routes(vr_port *port)
{
    return port->fan ? port->fan->routes : &port->only;
}

static inline vr_route_info vr_route_describe(const vr_port *port, vr_route route)
{
    return (vr_route_info){port->node, route.to, port->field, route.input, port->kind != VR_PORT_ROUTES};
}

static inline uint32_t vr_offset_in(const vr_node *node, const void *field)
{
    return (uint32_t)((const char *)field - (const char *)node);
}

static inline vr_port *vr_port_find(const vr_node *node, uint32_t offset, vr_port_kind kind)
{
    vr_port *port = node->ports;
    while (port && (port->offset != offset || port->kind != kind))
        port = port->next;
    return port;
}

/* Joins a field of a body's node to a field of the instance, each way that their access allows. */
bool vr_link(vr_node *instance, const vr_field *outer, vr_node *node, const vr_field *inner);
/* Compacts the port's routes, and drops those to dead nodes. Not while the port is sending. */
void vr_port_prune(vr_port *port);
void vr_node_free_ports(vr_node *node);
