#include "graph/state.h"

#include <string.h>

static inline void put_value(vr_route_batch_store store, const vr_vec4 *values)
{
    const vr_vec4 *value = &values[store.lane];
    if (store.size == sizeof(vr_vec3))
        memcpy(store.field, value, sizeof(vr_vec3));
    else if (store.size == sizeof(vr_vec4))
        memcpy(store.field, value, sizeof(vr_vec4));
    else if (store.size == sizeof(float))
        memcpy(store.field, value, sizeof(float));
    else
        memcpy(store.field, value, sizeof(vr_vec2));
}

static void store_values(const vr_route_batch *batch, const vr_route_batch_stores *stores)
{
    const vr_route_batch_store *items = stores->items;
    size_t count = stores->count;
    for (size_t i = 0; i < vr_min_size(count, VR_FETCH_AHEAD); i++)
        __builtin_prefetch(items[i].field, 1);
    vr_vec4 values[VR_MOST_CURVES];
    vr_piece_lanes_evaluate(batch->pieces.items, batch->pieces.count, batch->fraction, values);
    for (size_t i = 0; i < count; i++) {
        if (i + VR_FETCH_AHEAD < count)
            __builtin_prefetch(items[i + VR_FETCH_AHEAD].field, 1);
        put_value(items[i], values);
    }
}

void vr_graph_write_back(vr_graph *graph)
{
    while (graph->state->pending_writebacks) {
        vr_route_batch *batch = graph->state->pending_writebacks;
        graph->state->pending_writebacks = batch->next_pending;
        batch->pending_writeback = false;
        store_values(batch, &batch->outputs);
        for (size_t i = 0; i < batch->inputs.count; i++)
            *batch->inputs.items[i] = batch->fraction;
    }
}

/* Gives each curve whose piece the fraction has left its new one. */
static bool renew_pieces(vr_route_batch *batch, float fraction)
{
    float low = -INFINITY;
    float high = INFINITY;
    batch->low = batch->high = 0;
    for (size_t i = 0; i < batch->curves.count; i++) {
        vr_piece_lanes *pieces = &batch->pieces.items[i / VR_LANES];
        size_t lane = i % VR_LANES;
        if (!(fraction > pieces->low[lane] && fraction < pieces->high[lane])) {
            vr_node *node = batch->curves.items[i];
            vr_curve_piece piece = {0};
            if (!node->type->curve->piece_at(node, fraction, &piece))
                return false;
            vr_piece_lanes_put(pieces, lane, &piece);
        }
        low = pieces->low[lane] > low ? pieces->low[lane] : low;
        high = pieces->high[lane] < high ? pieces->high[lane] : high;
    }
    batch->low = low;
    batch->high = high;
    return true;
}

static bool take_fraction(vr_graph *graph, vr_route_batch *batch, float fraction)
{
    if (!(fraction > batch->low && fraction < batch->high) && !renew_pieces(batch, fraction)) {
        /* The pending write-back is computed from the present pieces, so it must come first. */
        if (batch->pending_writeback)
            renew_pieces(batch, batch->fraction);
        return false;
    }
    batch->fraction = fraction;
    if (!batch->pending_writeback) {
        batch->pending_writeback = true;
        batch->next_pending = graph->state->pending_writebacks;
        graph->state->pending_writebacks = batch;
    }
    return true;
}

bool vr_route_batch_enter(vr_graph *graph, vr_route_batch *batch, float fraction)
{
    vr_graph_state *state = graph->state;
    if (batch->flushed_at == graph->stamp || (graph->traced && batch->entering.count == 0) ||
        !take_fraction(graph, batch, fraction))
        return false;
    if (graph->traced)
        vr_graph_write_back(graph);
    for (size_t i = 0; graph->traced && i < batch->entering.count; i++)
        graph->traced(graph, &batch->entering.items[i]);
    state->events += batch->link_events;
    graph->batched_events += batch->curves.count;

    if (batch->ports.count > 0) {
        batch->entry.queued = true;
        batch->entry.before_sensors = graph->before_sensors;
        batch->queued_at = state->queue.count;
        state->queue.items[batch->queued_at] = &batch->entry;
        state->queue.count += batch->ports.count;
    }
    return true;
}

static void note_changes(vr_graph *graph, vr_route_batch *batch)
{
    for (size_t i = 0; i < batch->touched.count; i++) {
        vr_node *node = batch->touched.items[i];
        node->revision++;
        if (node->type->role)
            vr_node_list_change(node, false);
    }
    if (batch->moved.nodes.count > 0 && !batch->moved.is_listed) {
        batch->moved.is_listed = true;
        batch->moved.next = graph->changed_sets;
        graph->changed_sets = &batch->moved;
    }
}

bool vr_route_batch_leave(vr_graph *graph, vr_route_batch *batch)
{
    size_t count = batch->sinks.count;
    if (graph->state->events + count > graph->quotas.most[VR_QUOTA_EVENTS]) {
        vr_route_batch_flush(graph, batch);
        return false;
    }
    batch->entry.queued = false;
    batch->entry.left_at = graph->stamp;
    graph->state->events += count;
    graph->edits += count;
    for (size_t i = 0; graph->traced && i < batch->leaving.count; i++)
        graph->traced(graph, &batch->leaving.items[i]);
    store_values(batch, &batch->sinks);
    note_changes(graph, batch);
    return true;
}

void vr_route_batch_flush(vr_graph *graph, vr_route_batch *batch)
{
    if (batch->flushed_at == graph->stamp)
        return;
    vr_graph_write_back(graph);
    batch->flushed_at = graph->stamp;
    for (size_t i = 0; batch->entry.left_at == graph->stamp && i < batch->ports.count; i++)
        batch->ports.items[i]->left_at = graph->stamp;
    for (size_t i = 0; batch->entry.queued && i < batch->ports.count; i++) {
        vr_port *port = batch->ports.items[i];
        port->queued = true;
        port->before_sensors = batch->entry.before_sensors;
        graph->state->queue.items[batch->queued_at + i] = port;
    }
    batch->entry.queued = false;
}
