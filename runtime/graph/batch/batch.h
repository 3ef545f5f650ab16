/* Private to graph/. A batch replaces a run of routes from one output to interpolators (see curve.h), and
 * those interpolators' own routes, which must all end in fields that only store their value. It evaluates the
 * interpolators together with SIMD, and takes one place in the event queue for all of their outputs.
 *
 * The destination fields end up as the plain cascade would leave them. The state of the replaced ports is
 * kept in the batch: using one of them first flushes the batch, which writes that state back and is off until
 * the next tick. The interpolators' own input and output fields are seldom read, so they too are written back
 * only on demand. */
#pragma once

#include "graph/batch/piece_lanes.h"
#include "graph/graph.h"
#include "graph/port.h"

/* A batch is kept small, so that a flush slows few interpolators. */
enum { VR_MOST_CURVES = 256 };

/* A field that receives the value of one lane, that is, of one interpolator. */
typedef struct __attribute__((packed)) vr_route_batch_store {
    void *field;
    uint8_t lane, size;
} vr_route_batch_store;

typedef VR_ARRAY(vr_route_batch_store) vr_route_batch_stores;

typedef struct vr_route_batch {
    vr_port entry; /* its entry in the event queue, which reserves a place there for each of `ports` */
    size_t queued_at;
    uint32_t flushed_at; /* the stamp of the tick in which it was last flushed */
    uint32_t first_route;
    struct vr_route_batch *next; /* of the same port */
    uint64_t link_events;

    float fraction;  /* the latest that it evaluated */
    float low, high; /* all of `pieces` are valid strictly between these fractions */
    bool pending_writeback;
    struct vr_route_batch *next_pending;

    VR_ARRAY(vr_node *) curves; /* one for each route, and for each lane */
    VR_ARRAY(vr_piece_lanes) pieces;
    VR_ARRAY(float *)
    inputs; /* the curves' set_fraction fields, and those of the PROTO instances around them */
    vr_route_batch_stores outputs, sinks;
    VR_ARRAY(vr_node *) writeback_nodes; /* the nodes that `inputs` and `outputs` point into */
    VR_ARRAY(vr_node *) touched;         /* the nodes of the sinks, but for those in `moved` */
    vr_change_set moved;
    VR_ARRAY(vr_port *) ports;
    VR_ARRAY(vr_route_info) entering, leaving; /* only if the graph is traced */
} vr_route_batch;

/* plan.c */
/* Makes batches for the port's routes, once no route has changed for some ticks. */
void vr_route_batches_plan(vr_port *port);
/* Frees all batches. Call it before changing a route, a listener, or a curve that is in a batch. */
void vr_graph_rewire(vr_graph *graph);

/* batch.c */
/* Evaluates the batch at that fraction, and queues it. False, having done nothing, if its routes must be
 * followed one by one. */
bool vr_route_batch_enter(vr_graph *graph, vr_route_batch *batch, float fraction);
/* Stores the values in their destinations, when the queue reaches the batch. False if it was flushed, and has
 * queued its ports instead. */
bool vr_route_batch_leave(vr_graph *graph, vr_route_batch *batch);
void vr_route_batch_flush(vr_graph *graph, vr_route_batch *batch);
