#include "base/nearest.h"
#include "graph/state.h"

#include <string.h>

vr_scope *vr_scope_create(vr_graph *graph, bool is_template)
{
    vr_scope *scope = malloc(sizeof *scope);
    if (scope)
        *scope = (vr_scope){.graph = graph, .is_template = is_template};
    else
        vr_out_of_memory(graph->log);
    return scope;
}

static void forget_importer(const vr_scope *scope)
{
    vr_graph_state *state = scope->graph->state;
    for (size_t i = state->importers.count; i-- > 0;) {
        if (state->importers.items[i] == scope) {
            state->importers.items[i] = state->importers.items[--state->importers.count];
            return;
        }
    }
}

void vr_scope_free(vr_scope *scope)
{
    if (!scope)
        return;
    if (scope->imports.capacity > 0)
        forget_importer(scope);
    vr_value_clear(VR_MFNode, &scope->roots);
    for (size_t i = 0; i < scope->names.capacity; i++) {
        vr_names_release(&scope->graph->names, vr_scope_name_in(&scope->names.slots[i]));
        vr_node_release_for_statement(scope->names.slots[i].pointer);
    }
    for (size_t i = 0; i < scope->routes.count; i++) {
        vr_node_release_for_statement(scope->routes.items[i].from.node);
        vr_node_release_for_statement(scope->routes.items[i].to.node);
    }
    for (size_t i = 0; i < scope->links.count; i++)
        vr_node_release(scope->links.items[i].node);
    for (size_t i = 0; i < scope->imports.count; i++)
        vr_node_release_for_statement(scope->imports.items[i].inline_node);
    for (size_t i = 0; i < scope->exports.count; i++)
        vr_node_release_for_statement(scope->exports.items[i].node);
    for (size_t i = 0; i < scope->protos.count; i++)
        vr_proto_release(scope->protos.items[i]);
    vr_map_free(&scope->names);
    vr_map_free(&scope->proto_names);
    VR_FREE(scope->protos);
    VR_FREE(scope->routes);
    VR_FREE(scope->links);
    VR_FREE(scope->imports);
    VR_FREE(scope->exports);
    free(scope);
}

bool vr_scope_add_root(vr_scope *scope, vr_node *node)
{
    return vr_list_append(VR_MFNode, &scope->roots, &node) || vr_out_of_memory(scope->graph->log);
}

bool vr_scope_define_interned(vr_scope *scope, const char *name, vr_node *node)
{
    vr_map_slot *slot = vr_map_add(&scope->names, vr_key(name));
    if (!slot)
        return vr_out_of_memory(scope->graph->log);
    if (!slot->pointer)
        vr_names_hold_again(name);
    vr_node_retain_for_statement(node);
    vr_node_release_for_statement(slot->pointer);
    slot->pointer = node;
    vr_node_set_name(node, name);
    return true;
}

bool vr_scope_define(vr_scope *scope, const char *name, vr_node *node)
{
    vr_names *names = &scope->graph->names;
    name = vr_names_hold(names, name, strlen(name));
    bool ok = name ? vr_scope_define_interned(scope, name, node) : vr_out_of_memory(scope->graph->log);
    vr_names_release(names, name);
    return ok;
}

void vr_scope_undefine(vr_scope *scope, const char *name)
{
    const vr_map_slot *slot = vr_map_find(&scope->names, vr_key(name));
    if (!slot)
        return;
    vr_node_release_for_statement(slot->pointer);
    vr_map_remove(&scope->names, vr_key(name));
    vr_names_release(&scope->graph->names, name);
}

bool vr_scope_add_proto(vr_scope *scope, vr_proto *proto)
{
    vr_map_slot *slot = VR_RESERVE(scope->protos, scope->protos.count + 1)
                            ? vr_map_add(&scope->proto_names, vr_key(proto->type.name))
                            : NULL;
    if (!slot)
        return vr_out_of_memory(scope->graph->log);
    slot->pointer = proto;
    scope->protos.items[scope->protos.count++] = proto;
    proto->refs++;
    return true;
}

bool vr_scope_add_link(vr_scope *scope, vr_is_statement link)
{
    if (!VR_PUSH(scope->links, link))
        return vr_out_of_memory(scope->graph->log);
    vr_node_retain(link.node);
    return true;
}

/* Interns a name that may be NULL, in place. */
static bool intern(vr_scope *scope, const char **name)
{
    if (!*name)
        return true;
    *name = vr_graph_intern(scope->graph, *name);
    return *name != NULL;
}

bool vr_scope_add_import(vr_scope *scope, vr_import import)
{
    if (!import.name)
        import.name = import.exported_name;
    if (!intern(scope, &import.name) || !intern(scope, &import.exported_name))
        return false;
    vr_graph_state *state = scope->graph->state;
    if (!VR_RESERVE(state->importers, state->importers.count + 1) || !VR_PUSH(scope->imports, import))
        return vr_out_of_memory(scope->graph->log);
    if (scope->imports.count == 1 && !scope->is_template)
        state->importers.items[state->importers.count++] = scope;
    vr_node_retain_for_statement(import.inline_node);
    return true;
}

bool vr_scope_add_export(vr_scope *scope, vr_export export)
{
    if (!export.name)
        export.name = export.node->name;
    if (!intern(scope, &export.name))
        return false;
    if (!VR_PUSH(scope->exports, export))
        return vr_out_of_memory(scope->graph->log);
    vr_node_retain_for_statement(export.node);
    return true;
}

static const vr_import *find_import(const vr_scope *scope, const char *interned)
{
    for (size_t i = scope->imports.count; i-- > 0;)
        if (scope->imports.items[i].name == interned)
            return &scope->imports.items[i];
    return NULL;
}

static vr_node *imported_node(const vr_import *import)
{
    const vr_node *holder = import ? vr_node_resolve(import->inline_node) : NULL;
    if (!holder || !holder->type->inner_scope || (holder->flags & (VR_NODE_TEMPLATE | VR_NODE_DEAD)))
        return NULL;
    const vr_scope *inner = holder->type->inner_scope(holder);
    for (size_t i = inner ? inner->exports.count : 0; i-- > 0;)
        if (inner->exports.items[i].name == import->exported_name)
            return inner->exports.items[i].node;
    return NULL;
}

static vr_node *node_at(const vr_scope *scope, const vr_route_end *end)
{
    return end->import ? imported_node(find_import(scope, end->import)) : end->node;
}

static const char *field_name_at(const vr_route_end *end)
{
    return end->import ? end->import_field : end->field->name;
}

static bool connect_statement(const vr_scope *scope, const vr_route_statement *route)
{
    vr_node *from = node_at(scope, &route->from);
    vr_node *to = node_at(scope, &route->to);
    const vr_field *output = route->from.field;
    const vr_field *input = route->to.field;
    if (!from || !to)
        return true;
    if ((!output || !input) &&
        !vr_route_check(scope->graph->log, route->place, from, field_name_at(&route->from), to,
                        field_name_at(&route->to), &output, &input))
        return true;
    return vr_route_add(from, output, to, input);
}

/* An imported node is looked up anew each time, since its Inline may load again. */
static bool prepare_end(vr_scope *scope, vr_route_end *end)
{
    if (!end->import)
        return true;
    *end = (vr_route_end){.import = end->import,
                          .import_field = end->import_field ? end->import_field : end->field->name};
    return intern(scope, &end->import) && intern(scope, &end->import_field);
}

bool vr_scope_add_route(vr_scope *scope, vr_route_statement route)
{
    vr_graph *graph = scope->graph;
    size_t routes = vr_max_size(scope->routes.count, graph->state->route_count) + 1;
    if (!prepare_end(scope, &route.from) || !prepare_end(scope, &route.to) ||
        !vr_within(&graph->quotas, VR_QUOTA_ROUTES, routes, graph->log, route.place))
        return false;
    if (!VR_PUSH(scope->routes, route))
        return vr_out_of_memory(graph->log);
    vr_node_retain_for_statement(route.from.node);
    vr_node_retain_for_statement(route.to.node);
    return scope->is_template || connect_statement(scope, &route);
}

static bool is_from_inline(const vr_import *import, const vr_node *inline_node)
{
    return import && vr_node_resolve(import->inline_node) == inline_node;
}

static bool connect_imports_in(const vr_scope *scope, const vr_node *inline_node)
{
    bool concerned = false;
    for (size_t i = 0; i < scope->imports.count; i++)
        concerned |= is_from_inline(&scope->imports.items[i], inline_node);
    for (size_t i = 0; concerned && i < scope->routes.count; i++) {
        const vr_route_statement *route = &scope->routes.items[i];
        if ((route->from.import || route->to.import) &&
            (is_from_inline(find_import(scope, route->from.import), inline_node) ||
             is_from_inline(find_import(scope, route->to.import), inline_node)) &&
            !connect_statement(scope, route))
            return false;
    }
    return true;
}

bool vr_graph_connect_imports(vr_graph *graph, const vr_node *inline_node)
{
    for (size_t i = 0; i < graph->state->importers.count; i++)
        if (!connect_imports_in(graph->state->importers.items[i], inline_node))
            return false;
    return true;
}

static const char *known_name(const vr_scope *scope, const char *name)
{
    return vr_names_find(&scope->graph->names, name, strlen(name));
}

vr_node *vr_scope_find(const vr_scope *scope, const char *name)
{
    name = known_name(scope, name);
    const vr_map_slot *slot = vr_map_find(&scope->names, vr_key(name));
    return slot ? slot->pointer : imported_node(find_import(scope, name));
}

vr_proto *vr_scope_find_proto(const vr_scope *scope, const char *name)
{
    if (scope->protos.count == 0)
        return NULL;
    const vr_map_slot *slot = vr_map_find(&scope->proto_names, vr_key(known_name(scope, name)));
    return slot ? slot->pointer : NULL;
}

/* Among equally near names the first in the alphabet wins, since the table's order follows addresses. */
static void offer_name(vr_nearest *nearest, const char *name)
{
    vr_nearest alone = {.wanted = nearest->wanted};
    vr_nearest_offer(&alone, name);
    if (!nearest->best || alone.distance < nearest->distance ||
        (alone.distance == nearest->distance && strcmp(name, nearest->best) < 0))
        *nearest = alone;
}

const char *vr_scope_nearest(const vr_scope *scope, const char *name)
{
    /* Many wrong names among many nodes must not take their product of time, so the guesses run out. */
    enum { MOST_OFFERS = 2000000 };
    vr_graph_state *state = scope->graph->state;
    if (state->names_offered > MOST_OFFERS)
        return NULL;
    state->names_offered += scope->names.count + scope->imports.count;

    vr_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < scope->names.capacity; i++)
        if (scope->names.slots[i].key)
            offer_name(&nearest, vr_scope_name_in(&scope->names.slots[i]));
    for (size_t i = 0; i < scope->imports.count; i++)
        offer_name(&nearest, scope->imports.items[i].name);
    return vr_nearest_hint(&nearest);
}
