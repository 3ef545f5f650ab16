/* Events. In one timestamp an output sends at most once, and its event carries what the field holds when
 * the event leaves the queue. Fields are named by their address in the node. */
#pragma once

#include "graph/graph.h"

/* Sends what the field holds. Outside a tick, the event waits for the next one. */
void vr_send(vr_node *node, const void *field);
/* False once the output's event of this timestamp has left: an outputOnly field then keeps what it sent. */
bool vr_may_send(const vr_node *node, const void *field);

/* Stores a value that owns nothing (no string, node or list) and sends it, if the output still may. */
#define VR_EMIT(self, field, ...)                         \
    do {                                                  \
        if (vr_may_send(&(self)->base, &(self)->field)) { \
            (self)->field = (__VA_ARGS__);                \
            vr_send(&(self)->base, &(self)->field);       \
        }                                                 \
    } while (0)

/* Hands an input an event now, as a route would. Only during a tick. */
void vr_deliver(vr_node *node, const vr_field *input, const void *value);
/* Queues an event for the start of the next tick. False after an error. */
bool vr_post(vr_node *node, const vr_field *input, const void *value);

/* An awake node gets `prepare` and `tick`, in document order. While none is, a player may sleep. */
void vr_node_set_awake(vr_node *node, bool awake);
/* Wakes it in the first tick at or after that time. Replaces its earlier alarm. */
void vr_node_wake_at(vr_node *node, double time);
/* Has the node's `events_processed` hook called once the event queue is empty. */
void vr_node_request_events_processed(vr_node *node);

/* A tick is these three. The first initializes new nodes, delivers posted events and runs awake nodes. */
void vr_tick_begin(vr_graph *graph, double now);
/* Runs the cascade and the `events_processed` hooks until no event is left. It may be called again in the
 * same tick. */
void vr_tick_run(vr_graph *graph);
/* Frees the nodes that nothing refers to. */
void vr_tick_end(vr_graph *graph);
/* When a tick is next needed: `now` if there is work, INFINITY if there never will be. */
double vr_tick_next(const vr_graph *graph);

/* Stores the values that batches have not yet written to their interpolators. */
void vr_graph_write_back(vr_graph *graph);
/* Batches delay storing events in inputOnly and outputOnly fields. Call this before using such a field from
 * outside the node's own hooks. */
static inline void vr_node_write_back(const vr_node *node)
{
    if (node->flags & VR_NODE_WRITEBACK_PENDING)
        vr_graph_write_back(node->graph);
}

/* Empties the graph's `changed` and `changed_sets`, once the scene has read them. */
void vr_graph_forget_changes(vr_graph *graph);
/* Takes the first of `changed_sets` off the list. */
vr_change_set *vr_graph_take_change_set(vr_graph *graph);
/* Lists the nodes of such a set in `changed`. */
void vr_change_set_dissolve(const vr_change_set *set);

/* For a reader that empties `changed` itself, as it goes. */
static inline void vr_node_forget_change(vr_node *node)
{
    node->flags &= ~(uint32_t)(VR_NODE_CHANGED | VR_NODE_RESHAPED);
}
