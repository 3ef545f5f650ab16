/* Finds the nodes that have left the world though a DEF name, a ROUTE or a cycle keeps them in memory
 * (ISO/IEC 14772-1, 4.4.6), and those that have come back.
 *
 * It is trial deletion: walk all that lies under the nodes which have lost a holder, and count the references
 * that the walk meets. A node with more than those is held from outside, so it is live, as is all under it.
 */
#include "graph/state.h"

typedef struct trial {
    vr_node_array nodes; /* all that were met */
    vr_node_array stack;
    vr_map met;  /* a node, or the items of an MFNode, to the number of references that the walk has met */
    vr_map live; /* the same keys */
    VR_ARRAY(vr_MFNode) lists;
    bool failed;
} trial;

typedef void visitor(trial *self, vr_MFNode held, bool is_list);

static void visit_held(trial *self, const vr_node *node, visitor *visit)
{
    const vr_node_type *type = node->type;
    for (size_t i = 0; i < type->field_count; i++) {
        const vr_field *field = &type->fields[i];
        if (field->type == VR_SFNode)
            visit(self, (vr_MFNode){vr_node_value(node, field), 1}, false);
        else if (field->type == VR_MFNode)
            visit(self, *(const vr_MFNode *)vr_node_value(node, field), true);
    }
    const vr_scope *scope = vr_enclosed_scope(node);
    if (scope)
        visit(self, scope->roots, true);
}

static bool can_run(const vr_node *node)
{
    return node && !(node->flags & (VR_NODE_TEMPLATE | VR_NODE_DEAD));
}

/* True the first time. */
static bool meet(trial *self, uint64_t key, size_t references)
{
    size_t before = self->met.count;
    vr_map_slot *slot = vr_map_add(&self->met, key);
    if (slot)
        slot->number += references;
    self->failed |= !slot;
    return self->met.count > before;
}

static void meet_node(trial *self, vr_node *node, size_t references)
{
    if (can_run(node) && meet(self, vr_key(node), references))
        self->failed |= !VR_PUSH(self->nodes, node);
}

/* A list that several fields share holds one reference to each of its nodes. */
static void count_references(trial *self, vr_MFNode held, bool is_list)
{
    if (held.count == 0 || (is_list && !meet(self, vr_key(held.items), 1)))
        return;
    self->failed |= is_list && !VR_PUSH(self->lists, held);
    for (size_t i = 0; i < held.count; i++)
        meet_node(self, held.items[i], 1);
}

/* True the first time. */
static bool mark_live(trial *self, uint64_t key)
{
    size_t before = self->live.count;
    self->failed |= !vr_map_add(&self->live, key);
    return self->live.count > before;
}

static void keep_live(trial *self, vr_MFNode held, bool is_list)
{
    if (held.count == 0 || (is_list && !mark_live(self, vr_key(held.items))))
        return;
    for (size_t i = 0; i < held.count; i++)
        if (can_run(held.items[i]) && mark_live(self, vr_key(held.items[i])))
            self->failed |= !VR_PUSH(self->stack, held.items[i]);
}

static size_t references_met(const trial *self, const void *target)
{
    return vr_map_find(&self->met, vr_key(target))->number;
}

static void find_live(trial *self)
{
    for (size_t i = 0; i < self->nodes.count; i++)
        visit_held(self, self->nodes.items[i], count_references);
    for (size_t i = 0; i < self->nodes.count; i++) {
        vr_node *node = self->nodes.items[i];
        if (node->refs - node->statement_refs > references_met(self, node))
            keep_live(self, (vr_MFNode){&node, 1}, false);
    }
    for (size_t i = 0; i < self->lists.count; i++)
        if (vr_owner_count(self->lists.items[i].items) > references_met(self, self->lists.items[i].items))
            keep_live(self, self->lists.items[i], true);
    while (self->stack.count > 0)
        visit_held(self, self->stack.items[--self->stack.count], keep_live);
}

/* Starts the walk at the nodes that have lost a holder, and at the removed ones that have gained one. */
static void take_recounted(trial *self, vr_graph_state *state)
{
    for (size_t i = 0; i < state->recounted.count; i++) {
        vr_node *node = state->recounted.items[i];
        uint32_t holders = node->refs - node->statement_refs;
        node->flags &= ~(uint32_t)VR_NODE_RECOUNTED;
        if ((node->flags & VR_NODE_REMOVED) || holders < node->holders_before)
            meet_node(self, node, 0);
        vr_node_release_weak(node);
    }
    state->recounted.count = 0;
}

/* The references that removed nodes hold must not count as from outside, so those join every walk. */
static void take_removed(trial *self, vr_graph_state *state)
{
    for (size_t i = 0; i < state->removed.count; i++) {
        meet_node(self, state->removed.items[i], 0);
        vr_node_release_weak(state->removed.items[i]);
    }
    state->removed.count = 0;
}

/* Leaves in `stack` the nodes whose flag has changed. */
static void set_flags(trial *self, vr_graph_state *state)
{
    for (size_t i = 0; i < self->nodes.count; i++) {
        vr_node *node = self->nodes.items[i];
        bool is_live = vr_map_find(&self->live, vr_key(node)) || !vr_push_weak(&state->removed, node);
        if (is_live != vr_node_is_live(node) && vr_push_weak(&self->stack, node))
            node->flags ^= VR_NODE_REMOVED;
    }
}

static void announce(vr_node *node)
{
    if (node->flags & VR_NODE_WIRED)
        vr_graph_rewire(node->graph);
    vr_node_wake_at(node, INFINITY);
    vr_node_set_awake(node, node->type->tick != NULL);
    if (node->type->liveness_changed)
        node->type->liveness_changed(node);
}

bool vr_graph_update_liveness(vr_graph *graph)
{
    vr_graph_state *state = graph->state;
    trial self = {0};
    take_recounted(&self, state);
    if (self.nodes.count > 0) {
        take_removed(&self, state);
        find_live(&self);
    }
    if (self.failed)
        vr_out_of_memory(graph->log);
    else
        set_flags(&self, state);

    bool changed = self.stack.count > 0;
    for (size_t i = 0; i < self.stack.count; i++) {
        announce(self.stack.items[i]);
        vr_node_release_weak(self.stack.items[i]);
    }
    VR_FREE(self.nodes);
    VR_FREE(self.stack);
    VR_FREE(self.lists);
    vr_map_free(&self.met);
    vr_map_free(&self.live);
    return changed;
}
