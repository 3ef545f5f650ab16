/* Private to graph/. A batch does the work of consecutive routes from one output to curves, and later, from
 * one place in the queue, that of the curves' own routes, which all lead to fields that only store what
 * comes.
 *
 * It leaves those fields as the plain cascade would, but keeps the state of the ports that it stands for to
 * itself. Whatever needs one of those disturbs the batch, which hands the state back and rests until the next
 * tick. The curves' own inputs and outputs are seldom read, so it owes them their values until one is. */
#pragma once

#include "graph/batch/piece_lanes.h"
#include "graph/graph.h"
#include "graph/port.h"

/* A batch is kept small, so that one disturbed curve slows only its neighbours. */
enum { VR_MOST_CURVES = 256 };

/* A field that takes a lane's value. */
typedef struct __attribute__((packed)) vr_route_batch_store {
    void *field;
    uint8_t lane, size;
} vr_route_batch_store;

typedef VR_ARRAY(vr_route_batch_store) vr_route_batch_stores;

typedef struct vr_route_batch {
    vr_port entry; /* its stand-in in the queue, where it takes up a place for each of `ports` */
    size_t queued_at;
    uint32_t flushed_at; /* a stamp */
    uint32_t first_route;
    struct vr_route_batch *next; /* of the same port */
    uint64_t link_events;

    float fraction;  /* the last that it took */
    float low, high; /* every piece holds strictly between these */
    bool pending_writeback;
    struct vr_route_batch *next_pending;

    VR_ARRAY(vr_node *) curves; /* one for each route, and for each lane */
    VR_ARRAY(vr_piece_lanes) pieces;
    VR_ARRAY(float *) inputs; /* the curves' own and those of the instances around them */
    vr_route_batch_stores outputs, sinks;
    VR_ARRAY(vr_node *) writeback_nodes; /* the nodes of the inputs and outputs */
    VR_ARRAY(vr_node *) touched;         /* the nodes of the sinks, but for those in `moved` */
    vr_change_set moved;
    VR_ARRAY(vr_port *) ports;
    VR_ARRAY(vr_route_info) entering, leaving; /* only if the graph is traced */
} vr_route_batch;

/* batch_plan.c */
/* Makes batches for the port's routes, once the routes of the graph have been still for a while. */
void vr_route_batches_plan(vr_port *port);
/* Call before changing a route, a listener or a curve that is in a batch. Does away with all batches. */
void vr_graph_rewire(vr_graph *graph);

/* batch.c */
/* Hands the fraction to the batch's curves. False, having done nothing, if the routes must be followed
 * singly. */
bool vr_route_batch_enter(vr_graph *graph, vr_route_batch *batch, float fraction);
/* Its turn in the queue. False if it has put its ports there instead. */
bool vr_route_batch_leave(vr_graph *graph, vr_route_batch *batch);
void vr_route_batch_flush(vr_graph *graph, vr_route_batch *batch);
