/* Carries the old routes over to the nodes that are written. A chain of IS links and routes through PROTO
 * instances that were dissolved becomes one route. */
#include "graph/proto.h"
#include "nodes/vob/bake/state.h"

#include <string.h>

typedef struct route_edge {
    vr_route_info route;
    uint32_t next; /* from the same node */
    uint32_t seen_by;
} route_edge;

typedef struct router {
    vr_baker *baker;
    VR_ARRAY(route_edge) edges;
    VR_ARRAY(uint32_t) waiting;
    vr_map added;
} router;

static void collect_route(const vr_route_info *route, void *user)
{
    router *self = user;
    vr_bake_record *record = vr_bake_record_of(self->baker, route->from);
    if (vr_bake_check(self->baker, VR_PUSH(self->edges, (route_edge){*route, record->first_route, VR_NONE})))
        record->first_route = (uint32_t)self->edges.count - 1;
}

/* Whether a link leads from a node in a body to its instance. No PROTO has its own type in its body. */
static bool leads_outward(const vr_route_info *link)
{
    const vr_proto *proto = link->to->type->proto;
    if (!proto || !link->from->type->proto)
        return proto != NULL;
    for (size_t i = 0; i < proto->body->links.count; i++)
        if (proto->body->links.items[i].node->type == link->from->type)
            return true;
    return proto->definition == link->from->type;
}

/* The replacement's field for the old one, or NULL. */
static const vr_field *counterpart(const vr_replacement *replacement, const vr_field *old, vr_access wanted)
{
    const vr_node_type *type = replacement->node->type;
    if (!replacement->fields)
        return old;
    size_t length = strlen(old->name);
    const char *at = replacement->fields;
    while ((at = strstr(at, old->name)) && !(at[-1] == ' ' && at[length] == ' '))
        at += length;
    if (!at)
        return NULL;
    const vr_field *field =
        wanted == VR_IN ? vr_node_type_input(type, old->name) : vr_node_type_output(type, old->name);
    if (!field && wanted == VR_OUT)
        field = vr_node_type_output(type, "value_changed");
    return field && field->type == old->type ? field : NULL;
}

static bool is_written(const vr_baker *baker, const vr_node *node)
{
    return (vr_bake_flags(baker, node) & VR_BAKE_WRITTEN) != 0;
}

static void add(router *self, vr_route_statement route)
{
    vr_baker *baker = self->baker;
    const void *parts[] = {route.from.node, route.from.field, route.to.node, route.to.field};
    vr_map_slot *slot = vr_map_add(&self->added, vr_hash_bytes(0, parts, sizeof parts) | 1);
    bool is_loop = route.from.node == route.to.node && route.from.field == route.to.field;
    if (vr_bake_check(baker, slot != NULL) && slot->number++ == 0 && !is_loop && !baker->failed)
        baker->failed = !vr_scope_add_route(baker->graph->root, route);
}

static void route_to(router *self, vr_route_end from, vr_node *to, const vr_field *input)
{
    vr_baker *baker = self->baker;
    vr_bake_record record = *vr_bake_record_of(baker, to);
    bool is_kept = false;
    if (is_written(baker, to))
        add(self, (vr_route_statement){from, {.node = to, .field = input}, to->place});
    for (uint32_t i = record.first_replacement; i != VR_NONE; i = baker->replacements.items[i].next) {
        const vr_replacement *replacement = &baker->replacements.items[i];
        const vr_field *field = counterpart(replacement, input, VR_IN);
        if (field && is_written(baker, replacement->node))
            add(self, (vr_route_statement){from, {.node = replacement->node, .field = field}, to->place});
        is_kept = is_kept || field;
    }
    if ((record.flags & VR_BAKE_REPLACED) && !is_kept)
        vr_node_warn(to, "the route to \"%s\" is not baked; the field keeps its first value", input->name);
    else if (record.flags & VR_BAKE_HOLLOWED)
        vr_node_warn(to, "the route to \"%s\" is not baked for the vob systems inside it", input->name);
}

/* Follows the edge, and those beyond it that lead on from dissolved instances. */
static void follow_routes(router *self, vr_route_end from, uint32_t first)
{
    vr_baker *baker = self->baker;
    self->waiting.count = 0;
    vr_bake_check(baker, VR_PUSH(self->waiting, first));
    while (self->waiting.count > 0 && !baker->failed) {
        vr_route_info route = self->edges.items[self->waiting.items[--self->waiting.count]].route;
        bool is_outward = route.is_link && leads_outward(&route);
        if (!is_outward)
            route_to(self, from, route.to, route.input);
        if (!(vr_bake_flags(baker, route.to) & VR_BAKE_DISSOLVED))
            continue;
        /* An instance that is written as well sends the event on by itself. */
        bool sends_on = is_outward || !is_written(baker, route.to);
        for (uint32_t i = vr_bake_record_of(baker, route.to)->first_route; i != VR_NONE;
             i = self->edges.items[i].next) {
            route_edge *next = &self->edges.items[i];
            bool is_inward = next->route.is_link && !leads_outward(&next->route);
            if (next->route.output == route.input && next->seen_by != first && (is_inward || sends_on)) {
                next->seen_by = first;
                vr_bake_check(baker, VR_PUSH(self->waiting, i));
            }
        }
    }
}

/* The written node and field that send what the old output did; a NULL node if there is none. */
static vr_route_end sender(vr_baker *baker, vr_node *old, const vr_field *output)
{
    if (is_written(baker, old))
        return (vr_route_end){.node = old, .field = output};
    for (uint32_t i = vr_bake_record_of(baker, old)->first_replacement; i != VR_NONE;
         i = baker->replacements.items[i].next) {
        const vr_replacement *replacement = &baker->replacements.items[i];
        const vr_field *field = counterpart(replacement, output, VR_OUT);
        if (field && is_written(baker, replacement->node))
            return (vr_route_end){.node = replacement->node, .field = field};
    }
    return (vr_route_end){0};
}

static bool is_still_imported(const vr_scope *root, const char *name)
{
    for (size_t i = 0; i < root->imports.count; i++)
        if (root->imports.items[i].name == name)
            return true;
    return false;
}

/* A route through an IMPORT that remains is known only by its statement. */
static void keep_import(router *self, vr_route_statement route)
{
    vr_baker *baker = self->baker;
    vr_scope *root = baker->graph->root;
    if ((route.from.import && !is_still_imported(root, route.from.import)) ||
        (route.to.import && !is_still_imported(root, route.to.import)))
        return;
    if (!route.from.import)
        route.from = sender(baker, route.from.node, route.from.field);
    vr_map_clear(&self->added);
    if (!route.to.import)
        route_to(self, route.from, route.to.node, route.to.field);
    else if (route.from.node || route.from.import)
        add(self, route);
}

void vr_bake_routes(vr_baker *baker)
{
    vr_scope *root = baker->graph->root;
    router self = {.baker = baker};
    vr_graph_visit_routes(baker->graph, collect_route, &self);
    vr_route_statement *old = root->routes.items;
    size_t old_count = root->routes.count;
    root->routes.items = NULL;
    root->routes.count = root->routes.capacity = 0;

    for (size_t i = 0; i < old_count; i++)
        if (old[i].from.import || old[i].to.import)
            keep_import(&self, old[i]);
    for (uint32_t i = 0; i < self.edges.count; i++) {
        vr_route_info route = self.edges.items[i].route;
        vr_route_end from = sender(baker, route.from, route.output);
        if (from.node && (!route.is_link || leads_outward(&route)))
            follow_routes(&self, from, i);
    }
    for (size_t i = 0; i < baker->routes.count; i++)
        if (is_written(baker, baker->routes.items[i].to.node))
            add(&self, baker->routes.items[i]);

    for (size_t i = 0; i < old_count; i++) {
        vr_node_release_for_statement(old[i].from.node);
        vr_node_release_for_statement(old[i].to.node);
    }
    free(old);
    VR_FREE(self.edges);
    VR_FREE(self.waiting);
    vr_map_free(&self.added);
}
