#include "base/nearest.h"
#include "graph/state.h"

#include <string.h>

const char *vr_graph_intern(vr_graph *graph, const char *name)
{
    const char *interned = vr_names_intern(&graph->names, name, strlen(name));
    if (!interned)
        vr_out_of_memory(graph->log);
    return interned;
}

static bool index_types(vr_graph *graph)
{
    for (size_t i = 0; i < graph->builtins.count; i++) {
        const char *name = vr_graph_intern(graph, graph->builtins.types[i]()->name);
        vr_map_slot *slot = name ? vr_map_add(&graph->state->types, vr_key(name)) : NULL;
        if (!slot)
            return false;
        slot->number = i;
    }
    return true;
}

vr_graph *vr_graph_create(vr_log *log, const vr_quotas *quotas, vr_node_list builtins)
{
    vr_graph *graph = malloc(sizeof *graph);
    vr_graph_state *state = calloc(1, sizeof *state);
    if (!graph || !state) {
        free(graph);
        free(state);
        vr_out_of_memory(log);
        return NULL;
    }
    *graph = (vr_graph){.log = log, .quotas = *quotas, .builtins = builtins, .state = state};
    state->next_alarm = INFINITY;
    graph->root = vr_scope_create(graph, false);
    if (graph->root && index_types(graph))
        return graph;
    vr_graph_free(graph);
    vr_out_of_memory(log);
    return NULL;
}

static void release_weak_nodes(vr_node_array *array)
{
    for (size_t i = 0; i < array->count; i++)
        vr_node_release_weak(array->items[i]);
    VR_FREE(*array);
}

static void release_weak_fields(vr_node_field_array *array)
{
    for (size_t i = 0; i < array->count; i++)
        vr_node_release_weak(array->items[i].node);
    VR_FREE(*array);
}

static void drop_pending_work(vr_graph_state *state)
{
    release_weak_nodes(&state->fresh);
    release_weak_nodes(&state->awake);
    release_weak_nodes(&state->after_cascade);
    release_weak_nodes(&state->recounted);
    release_weak_nodes(&state->removed);
    release_weak_fields(&state->waiting);
    release_weak_fields(&state->unheard);
    for (size_t i = 0; i < state->posted.count; i++) {
        vr_posted *event = &state->posted.items[i];
        vr_value_clear(event->input->type, &event->value);
        vr_node_release_weak(event->node);
    }
    VR_FREE(state->posted);
}

void vr_graph_clear(vr_graph *graph)
{
    vr_graph_rewire(graph);
    graph->state->clearing = true;
    graph->state->queue.count = 0;
    graph->ticking = false;
    /* Scripts go first, since their last words may read any node. Nodes that those make are added at the end.
     */
    for (size_t i = 0, count = graph->nodes.count; i < count; i++)
        if (graph->nodes.items[i] && graph->nodes.items[i]->type->extends)
            vr_node_dispose(graph->nodes.items[i]);
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.items[i])
            vr_node_dispose(graph->nodes.items[i]);
    vr_graph_forget_changes(graph);
    drop_pending_work(graph->state);
}

static void free_default_nodes(vr_graph *graph)
{
    vr_map *default_nodes = &graph->state->default_nodes;
    for (size_t i = 0; i < default_nodes->capacity; i++) {
        vr_node *default_node = default_nodes->slots[i].pointer;
        for (size_t k = 0; default_node && k < default_node->type->field_count; k++)
            vr_value_clear(default_node->type->fields[k].type,
                           vr_node_value(default_node, &default_node->type->fields[k]));
        free(default_node);
    }
    vr_map_free(default_nodes);
}

static void free_nodes(vr_graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const vr_node *node = graph->nodes.items[i];
        if (node && !(node->flags & VR_NODE_DEFAULTS))
            vr_node_type_release(node->type);
    }
    for (size_t i = 0; i < graph->nodes.count; i++) {
        vr_node *node = graph->nodes.items[i];
        if (node && (node->flags & VR_NODE_DEFAULTS))
            free(node->type->proto);
        vr_pool_abandon(node);
    }
}

void vr_graph_free(vr_graph *graph)
{
    if (!graph)
        return;
    vr_graph_state *state = graph->state;
    vr_graph_clear(graph);
    vr_scope_free(graph->root);
    free_nodes(graph);
    free_default_nodes(graph);
    vr_pool_free(&state->node_memory);
    VR_FREE(state->queue);
    VR_FREE(state->planned);
    VR_FREE(state->alarms);
    VR_FREE(state->unreferenced);
    VR_FREE(state->free_indices);
    VR_FREE(state->serials);
    VR_FREE(state->versions);
    VR_FREE(state->importers);
    vr_map_free(&state->alarm_places);
    vr_map_free(&state->types);
    free(state);
    VR_FREE(graph->nodes);
    VR_FREE(graph->generations);
    VR_FREE(graph->changed);
    vr_names_free(&graph->names);
    free(graph);
}

const vr_node_type *vr_graph_find_type(const vr_graph *graph, const char *name)
{
    const vr_map_slot *slot =
        vr_map_find(&graph->state->types, vr_key(vr_names_find(&graph->names, name, strlen(name))));
    return slot ? graph->builtins.types[slot->number]() : NULL;
}

const char *vr_graph_nearest_type(const vr_graph *graph, const char *name)
{
    vr_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < graph->builtins.count; i++)
        vr_nearest_offer(&nearest, graph->builtins.types[i]()->name);
    return vr_nearest_hint(&nearest);
}

bool vr_graph_set_version(vr_graph *graph, uint16_t file, vr_version version)
{
    vr_graph_state *state = graph->state;
    while (state->versions.count <= file)
        if (!VR_PUSH(state->versions, VR_X3D_4_0))
            return vr_out_of_memory(graph->log);
    state->versions.items[file] = (uint8_t)version;
    return true;
}

vr_version vr_node_version(const vr_node *node)
{
    const vr_graph_state *state = node->graph->state;
    return node->place.file < state->versions.count ? (vr_version)state->versions.items[node->place.file]
                                                    : VR_X3D_4_0;
}

bool vr_node_spend_values(const vr_node *node, uint64_t count)
{
    vr_graph *graph = node->graph;
    graph->state->values += count;
    return vr_within(&graph->quotas, VR_QUOTA_VALUES, graph->state->values, graph->log, node->place);
}

vr_change_set *vr_graph_take_change_set(vr_graph *graph)
{
    vr_change_set *set = graph->changed_sets;
    graph->changed_sets = set->next;
    set->is_listed = false;
    return set;
}

void vr_change_set_dissolve(const vr_change_set *set)
{
    for (size_t i = 0; i < set->nodes.count; i++)
        vr_node_list_change(set->nodes.items[i], false);
}

void vr_graph_forget_changes(vr_graph *graph)
{
    while (graph->changed_sets)
        vr_graph_take_change_set(graph);
    for (size_t i = 0; i < graph->changed.count; i++)
        vr_node_forget_change(graph->changed.items[i]);
    graph->changed.count = 0;
}
