/* Creates, finishes, counts and frees nodes. */
#include "field/parse.h"
#include "graph/state.h"

#include <string.h>

static vr_node *parse_defaults(const vr_node_type *type)
{
    vr_node *default_node = calloc(1, type->size);
    if (!default_node)
        return NULL;
    default_node->type = type;
    for (size_t i = 0; i < type->field_count; i++) {
        const vr_field *field = &type->fields[i];
        vr_parse_result parsed = vr_value_parse(field->type, vr_node_value(default_node, field),
                                                field->initial, VR_SYNTAX_CLASSIC);
        if (parsed.out_of_memory) {
            while (i-- > 0)
                vr_value_clear(type->fields[i].type, vr_node_value(default_node, &type->fields[i]));
            free(default_node);
            return NULL;
        }
    }
    return default_node;
}

/* The default values of a built-in type, laid out as in its nodes. NULL after an error. */
static const vr_node *default_node_of(vr_graph *graph, const vr_node_type *type)
{
    vr_map_slot *slot = vr_map_add(&graph->state->default_nodes, vr_key(type));
    if (slot && !slot->pointer)
        slot->pointer = parse_defaults(type);
    if (slot && slot->pointer)
        return slot->pointer;
    vr_out_of_memory(graph->log);
    return NULL;
}

const void *vr_field_default(vr_graph *graph, const vr_node_type *type, const vr_field *field)
{
    if (type->proto)
        return vr_node_value(type->proto->defaults, field);
    if (!field->initial)
        return vr_type_default(field->type);
    const vr_node *default_node = default_node_of(graph, type->extends ? type->extends : type);
    return default_node ? vr_node_value(default_node, field) : NULL;
}

static bool make_room_for_node(vr_graph *graph)
{
    vr_graph_state *state = graph->state;
    size_t wanted = graph->nodes.count + 1;
    return VR_RESERVE(graph->nodes, wanted) && VR_RESERVE(graph->generations, wanted) &&
           VR_RESERVE(graph->changed, wanted) && VR_RESERVE(state->unreferenced, wanted) &&
           VR_RESERVE(state->free_indices, wanted) && VR_RESERVE(state->serials, wanted);
}

static void register_node(vr_graph *graph, vr_node *node)
{
    vr_graph_state *state = graph->state;
    if (state->free_indices.count > 0 && !state->clearing) {
        node->index = state->free_indices.items[--state->free_indices.count];
    } else {
        node->index = (uint32_t)graph->nodes.count++;
        graph->generations.items[graph->generations.count++] = 0;
    }
    graph->nodes.items[node->index] = node;
    state->serials.items[node->index] = 0;
}

/* `model` is NULL, or holds the defaults of the type's first fields. */
static void set_defaults(vr_node *node, const vr_node_type *type, const vr_node *model)
{
    size_t size = model ? model->type->size : sizeof *node;
    size_t modelled = model ? model->type->field_count : 1;
    if (model)
        memcpy(node + 1, model + 1, size - sizeof *node);
    memset((char *)node + size, 0, type->size - size);
    for (size_t i = 1; i < modelled; i++) {
        const vr_field *field = &type->fields[i];
        if (!vr_type_is_plain(field->type))
            vr_value_retain(field->type, vr_node_value(node, field));
    }
    for (size_t i = modelled; i < type->field_count; i++) {
        const vr_field *field = &type->fields[i];
        vr_value_assign(field->type, vr_node_value(node, field), vr_type_default(field->type));
    }
}

/* With its share of the graph's tables, and of the ports and scopes around it. */
static uint64_t node_cost(const vr_node_type *type)
{
    return type->size + (type->proto ? 448 : 64);
}

vr_node *vr_node_create(vr_graph *graph, const vr_node_type *type, vr_place place, bool is_template)
{
    size_t live = graph->nodes.count - graph->state->free_indices.count;
    if (!vr_within(&graph->quotas, VR_QUOTA_NODES, live + 1, graph->log, place))
        return NULL;
    const vr_node *model =
        type->proto ? type->proto->defaults : default_node_of(graph, type->extends ? type->extends : type);
    if ((!model && !type->proto) || !vr_take_memory(&graph->quotas, node_cost(type), graph->log, place))
        return NULL;
    vr_node *node = graph->nodes.count < VR_NONE && make_room_for_node(graph)
                        ? vr_pool_take(&graph->state->node_memory, type->size)
                        : NULL;
    if (!node) {
        vr_return_memory(&graph->quotas, node_cost(type));
        vr_out_of_memory(graph->log);
        return NULL;
    }
    *node = (vr_node){
        .type = type, .graph = graph, .place = place, .refs = 1, .flags = is_template ? VR_NODE_TEMPLATE : 0};
    set_defaults(node, type, model);
    vr_node_type_retain(type);
    register_node(graph, node);
    return node;
}

bool vr_node_finish(vr_node *node)
{
    if (node->flags & VR_NODE_FINISHED)
        return true;
    vr_graph_state *state = node->graph->state;
    state->serials.items[node->index] = ++state->last_serial;
    const vr_node_type *type = node->type;
    bool ok = true;
    if (!(node->flags & VR_NODE_TEMPLATE)) {
        ok = type->proto ? vr_instance_expand((vr_instance *)node) : !type->finish || type->finish(node);
        ok = ok && (!type->initialize || vr_push_weak(&state->fresh, node));
    }
    if (ok)
        node->flags |= VR_NODE_FINISHED;
    return ok;
}

void vr_node_set_name(vr_node *node, const char *name)
{
    vr_names_hold_again(name);
    vr_names_release(&node->graph->names, node->name);
    node->name = name;
}

/* While the graph is cleared, its table keeps the structs that are in it. */
static void free_if_unreferenced(vr_node *node)
{
    vr_graph *graph = node->graph;
    if (!(node->flags & VR_NODE_DEAD) || node->refs > 0 || node->weak_refs > 0 ||
        graph->nodes.items[node->index] == node)
        return;
    const vr_node_type *type = node->type;
    bool owns_proto = node->flags & VR_NODE_DEFAULTS;
    vr_names_release(&graph->names, node->name);
    vr_pool_give(&graph->state->node_memory, node, type->size);
    if (owns_proto)
        free(type->proto);
    else
        vr_node_type_release(type);
}

/* Call before the count changes. What is loaded before the first tick is live, wherever it stands. */
static void note_recount(vr_node *node)
{
    const uint32_t skipped = VR_NODE_RECOUNTED | VR_NODE_TEMPLATE | VR_NODE_DEAD;
    vr_graph_state *state = node->graph->state;
    if (node->graph->stamp == 0 || (node->flags & skipped) || state->clearing ||
        !vr_push_weak(&state->recounted, node))
        return;
    node->holders_before = node->flags & VR_NODE_FINISHED ? node->refs - node->statement_refs : 0;
    node->flags |= VR_NODE_RECOUNTED;
}

void vr_node_retain(vr_node *node)
{
    if (!node)
        return;
    note_recount(node);
    node->refs++;
}

void vr_node_retain_for_statement(vr_node *node)
{
    if (!node)
        return;
    vr_node_retain(node);
    node->statement_refs++;
}

void vr_node_release_for_statement(vr_node *node)
{
    if (!node)
        return;
    note_recount(node);
    node->statement_refs--;
    vr_node_release(node);
}

void vr_node_release(vr_node *node)
{
    if (!node)
        return;
    note_recount(node);
    if (--node->refs > 0)
        return;
    if (node->flags & VR_NODE_DEAD) {
        free_if_unreferenced(node);
    } else if (!(node->flags & VR_NODE_UNREFERENCED)) {
        vr_node_array *unreferenced = &node->graph->state->unreferenced;
        node->flags |= VR_NODE_UNREFERENCED;
        unreferenced->items[unreferenced->count++] = node;
    }
}

void vr_node_retain_weak(vr_node *node)
{
    if (node)
        node->weak_refs++;
}

void vr_node_release_weak(vr_node *node)
{
    if (node && --node->weak_refs == 0)
        free_if_unreferenced(node);
}

bool vr_push_weak(vr_node_array *array, vr_node *node)
{
    if (!VR_PUSH(*array, node))
        return vr_out_of_memory(node->graph->log);
    vr_node_retain_weak(node);
    return true;
}

bool vr_push_weak_field(vr_node_field_array *array, vr_node *node, const vr_field *field)
{
    if (!VR_PUSH(*array, (vr_node_field){node, field}))
        return vr_out_of_memory(node->graph->log);
    vr_node_retain_weak(node);
    return true;
}

void vr_node_dispose(vr_node *node)
{
    if (node->flags & VR_NODE_DEAD)
        return;
    const vr_node_type *type = node->type;
    if (type->dispose && !(node->flags & VR_NODE_TEMPLATE))
        type->dispose(node);
    vr_node_wake_at(node, INFINITY);
    if (node->flags & VR_NODE_WIRED)
        vr_graph_rewire(node->graph);
    node->flags = (node->flags | VR_NODE_DEAD) & ~(uint32_t)VR_NODE_AWAKE;
    node->graph->generations.items[node->index]++;
    vr_return_memory(&node->graph->quotas, node_cost(type));
    vr_node_free_ports(node);
    if (type->proto)
        vr_instance_dispose((vr_instance *)node);
    for (size_t i = 0; i < type->field_count; i++)
        if (!vr_type_is_plain(type->fields[i].type))
            vr_value_clear(type->fields[i].type, vr_node_value(node, &type->fields[i]));
}

void vr_graph_collect(vr_graph *graph)
{
    vr_graph_state *state = graph->state;
    size_t kept = 0;
    while (state->unreferenced.count > kept) {
        vr_node *node = VR_LAST(state->unreferenced);
        if (node->refs == 0 && (node->flags & VR_NODE_CHANGED)) {
            VR_LAST(state->unreferenced) = state->unreferenced.items[kept];
            state->unreferenced.items[kept++] = node;
            continue;
        }
        state->unreferenced.count--;
        if (node->refs > 0) {
            node->flags &= ~(uint32_t)VR_NODE_UNREFERENCED;
            continue;
        }
        node->flags |= VR_NODE_CHANGED; /* so that its own last changes do not list it */
        vr_node_dispose(node);
        graph->nodes.items[node->index] = NULL;
        state->free_indices.items[state->free_indices.count++] = node->index;
        free_if_unreferenced(node);
    }
}

const vr_field *vr_node_field_at(const vr_node *node, const void *value)
{
    uint32_t offset = vr_offset_in(node, value);
    const vr_node_type *type = node->type;
    for (size_t i = type->field_count; i-- > 0;)
        if (type->fields[i].offset == offset)
            return &type->fields[i];
    return NULL;
}

void vr_node_touch(vr_node *node, const void *value)
{
    const vr_field *field = vr_node_field_at(node, value);
    vr_node_note_change(node, field && vr_field_reshapes(field));
}

void vr_node_reshape(vr_node *node)
{
    vr_node_note_change(node, true);
}

bool vr_node_is_hidden(const vr_node *node)
{
    for (size_t i = 0; i < node->type->field_count; i++)
        if (node->type->fields[i].hides)
            return !*(const bool *)vr_node_value(node, &node->type->fields[i]);
    return false;
}
