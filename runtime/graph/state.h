/* The private state of graph/. */
#pragma once

#include "base/pool.h"
#include "graph/batch/batch.h"
#include "graph/cascade.h"
#include "graph/proto.h"

/* More bits of a node's flags. */
enum {
    VR_NODE_UNREFERENCED = 1 << 16, /* it is in `unreferenced` */
    VR_NODE_LISTED = 1 << 17,       /* it is in `awake` */
    VR_NODE_ALARMED = 1 << 18,      /* it is in `alarms` */
    VR_NODE_WIRED = 1 << 19,        /* it has had a port, or a route to it */
    VR_NODE_BATCHED = 1 << 20,      /* it is a curve in a batch */
    VR_NODE_DEFAULTS = 1 << 22,     /* it holds a PROTO's defaults, and the PROTO's memory goes with it */
    VR_NODE_RECOUNTED = 1 << 23     /* it is in `recounted` */
};

typedef struct vr_node_field {
    vr_node *node;
    const vr_field *field;
} vr_node_field;

typedef struct vr_posted {
    vr_node *node;
    const vr_field *input;
    vr_any value;
} vr_posted;

typedef struct vr_alarm {
    vr_node *node;
    double time;
} vr_alarm;

typedef VR_ARRAY(vr_node *) vr_node_array;
typedef VR_ARRAY(vr_node_field) vr_node_field_array;

typedef struct vr_graph_state {
    /* The queue has room for every port, since each enters it at most once in a tick. */
    VR_ARRAY(vr_port *) queue;
    size_t port_count, route_count;
    const vr_port *leaving;
    uint64_t values;     /* in this tick, or since the last */
    uint64_t events;     /* in this tick */
    uint32_t depth;      /* of nested vr_deliver calls */
    uint32_t overrun_at; /* the stamp of the last tick that had too many events */

    VR_ARRAY(vr_fan *) planned;
    vr_route_batch *pending_writebacks;
    uint32_t rewired_at, backoff; /* batches are planned `backoff` ticks after the stamp `rewired_at` */

    /* These hold their nodes weakly. */
    vr_node_array fresh, awake, after_cascade;
    vr_node_array recounted; /* retained or released since liveness was last updated */
    vr_node_array removed;   /* with VR_NODE_REMOVED */
    vr_node_field_array waiting, unheard;
    VR_ARRAY(vr_posted) posted;
    bool awake_unsorted;

    VR_ARRAY(vr_alarm) alarms;
    vr_map alarm_places; /* node to index */
    double next_alarm;   /* none is earlier */
    struct vr_timer *timers;

    /* These, and the graph's `changed`, have room for every node, so adding to them cannot fail. */
    vr_node_array unreferenced;
    VR_ARRAY(uint32_t) free_indices;
    VR_ARRAY(uint64_t) serials; /* by index: the order in which nodes were finished */
    uint64_t last_serial;
    bool clearing;
    uint32_t expanding; /* the depth of the PROTO instances being expanded */

    vr_pool node_memory;
    vr_map types;         /* interned name to built-in type */
    vr_map default_nodes; /* built-in type to the bytes of a node with default values */
    VR_ARRAY(uint8_t) versions;
    size_t names_offered;           /* by vr_scope_nearest */
    VR_ARRAY(vr_scope *) importers; /* the live scopes that have IMPORTs */
} vr_graph_state;

static inline void vr_node_list_change(vr_node *node, bool reshapes)
{
    if (!(node->flags & VR_NODE_CHANGED))
        node->graph->changed.items[node->graph->changed.count++] = node;
    node->flags |= VR_NODE_CHANGED | (reshapes ? VR_NODE_RESHAPED : 0U);
}

/* Notes a change of a field that holds state. */
static inline void vr_node_note_change(vr_node *node, bool reshapes)
{
    if ((node->flags & (VR_NODE_FINISHED | VR_NODE_TEMPLATE | VR_NODE_DEAD)) != VR_NODE_FINISHED)
        return;
    vr_graph *graph = node->graph;
    if (node->flags & VR_NODE_BATCHED)
        vr_graph_rewire(graph);
    node->revision++;
    graph->edits++;
    if (node->type->role)
        vr_node_list_change(node, reshapes);
}

/* initializeOnly or inputOutput. */
static inline bool vr_field_holds_state(const vr_field *field)
{
    return field->access == VR_INIT || field->access == VR_INOUT;
}

static inline bool vr_field_reshapes(const vr_field *field)
{
    return field->reshapes || (vr_field_holds_nodes(field) && field->offset != offsetof(vr_node, metadata));
}

/* The pushes are false after an error. */
bool vr_push_weak(vr_node_array *array, vr_node *node);
bool vr_push_weak_field(vr_node_field_array *array, vr_node *node, const vr_field *field);
/* Interned. NULL after an error. */
const char *vr_graph_intern(vr_graph *graph, const char *name);

/* node.c */
void vr_node_dispose(vr_node *node);
/* Disposes of the nodes that nothing refers to. */
void vr_graph_collect(vr_graph *graph);

/* liveness.c: sets and clears VR_NODE_REMOVED. True if a node has changed so. */
bool vr_graph_update_liveness(vr_graph *graph);

/* declared.c: types that are made while loading. */
/* Lays the fields out after `type->size` and puts their rows at `rows`. False after an error. */
bool vr_node_type_declare(vr_graph *graph, vr_node_type *type, vr_field *rows, const vr_field *declared,
                          size_t count);
void vr_node_type_retain(const vr_node_type *type);

/* scope.c */
bool vr_scope_define_interned(vr_scope *scope, const char *name, vr_node *node);

/* proto.c */
/* Whether the node is an instance whose field is as its PROTO's interface has it. */
bool vr_instance_has_default(const vr_node *instance, const vr_field *field);

/* instance.c */
bool vr_instance_expand(vr_instance *instance);
void vr_instance_dispose(vr_instance *instance);

/* cascade.c */
void vr_cascade_drain(vr_graph *graph);
/* Counts events against the tick's limit. False once that is passed. */
bool vr_cascade_spend(vr_graph *graph, uint64_t events, const vr_node *node);
