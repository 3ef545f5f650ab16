/* ROUTE, IMPORT and EXPORT. */
#include "codec/build/builder.h"

#include <string.h>

static const vr_import *find_open_import(const vr_builder *builder, const char *name)
{
    const vr_open_scope *open = &VR_LAST(builder->scopes);
    if (open->imports.count == 0)
        return NULL;
    const char *interned = vr_names_find(&builder->graph->names, name, strlen(name));
    const vr_map_slot *slot = interned ? vr_map_find(&open->imports, vr_key(interned)) : NULL;
    return slot ? &open->scope->imports.items[slot->number - 1] : NULL;
}

/* Fills in all of a route's end but its field. The node stays NULL for an Inline that is not loaded. */
static bool find_route_end(vr_builder *builder, const vr_waiting_end *written, vr_place place,
                           vr_route_end *end)
{
    end->node = written->node ? written->node : vr_scope_find(VR_LAST(builder->scopes).scope, written->name);
    const vr_import *import = find_open_import(builder, written->name);
    if (import && !vr_map_find(&VR_LAST(builder->scopes).scope->names, vr_key(import->name))) {
        end->import = import->name;
        end->import_field = vr_build_intern(builder, written->field);
        return end->import_field != NULL;
    }
    if (!end->node) {
        vr_build_warn(builder, place, "ROUTE ignored: no node has the name \"%.100s\"%s", written->name,
                      vr_build_name_hint(builder, written->name).chars);
    }
    return end->node != NULL;
}

/* For a route whose other end is not loaded yet. */
static bool find_lone_field(vr_builder *builder, vr_route_end *end, const char *name, vr_access access,
                            vr_place place)
{
    if (!end->node)
        return true;
    const vr_node_type *type = end->node->type;
    end->field = access == VR_IN ? vr_node_type_input(type, name) : vr_node_type_output(type, name);
    if (!end->field) {
        vr_build_warn(builder, place, "ROUTE ignored: %s has no %s \"%.100s\"%s",
                      vr_node_label(end->node).chars, access == VR_IN ? "input" : "output", name,
                      vr_hint(vr_node_type_nearest(type, name, access)).chars);
    }
    return end->field != NULL;
}

/* In a web page's manner, a field's name may be in any letter case. */
static const char *proper_name(const vr_builder *builder, const vr_node *node, const char *name)
{
    if (!builder->any_case || strchr(name, '_'))
        return name;
    for (size_t i = 0; i < node->type->field_count; i++) {
        const char *proper = node->type->fields[i].name;
        if ((proper[0] | 0x20) == (name[0] | 0x20) && vr_same_letters(proper, name))
            return strcmp(proper, name) && !vr_node_type_field(node->type, name) ? proper : name;
    }
    return name;
}

static bool add_route(vr_builder *builder, const vr_waiting_route *written)
{
    vr_route_statement route = {.place = written->place};
    bool valid = find_route_end(builder, &written->from, route.place, &route.from) &&
                 find_route_end(builder, &written->to, route.place, &route.to);
    if (valid && route.from.node && route.to.node) {
        valid = vr_route_check(builder->graph->log, route.place, route.from.node,
                               proper_name(builder, route.from.node, written->from.field), route.to.node,
                               proper_name(builder, route.to.node, written->to.field), &route.from.field,
                               &route.to.field);
    } else if (valid) {
        valid = find_lone_field(builder, &route.from, written->from.field, VR_OUT, route.place) &&
                find_lone_field(builder, &route.to, written->to.field, VR_IN, route.place);
    }
    if (!valid) {
        builder->loader->bytes_read += VR_BAD_ROUTE_COST;
        return !vr_loader_must_stop(builder->loader);
    }
    return vr_scope_add_route(VR_LAST(builder->scopes).scope, route);
}

static bool can_be_routed(const vr_node *node)
{
    return node && (node->flags & VR_NODE_FINISHED);
}

static bool keep_names(vr_builder *builder, vr_waiting_end *end)
{
    end->name = vr_build_intern(builder, end->name);
    end->field = vr_build_intern(builder, end->field);
    return end->name && end->field;
}

bool vr_build_route(vr_builder *builder, const char *from, const char *output, const char *to,
                    const char *input, vr_place place)
{
    vr_open_scope *open = &VR_LAST(builder->scopes);
    vr_waiting_route route = {
        {vr_scope_find(open->scope, from), from, output}, {vr_scope_find(open->scope, to), to, input}, place};
    /* Once one route waits for a node, the later ones wait too, so that they stay in order. */
    if (open->routes.count == 0 && can_be_routed(route.from.node) && can_be_routed(route.to.node))
        return add_route(builder, &route);

    vr_graph *graph = builder->graph;
    if (!vr_within(&graph->quotas, VR_QUOTA_ROUTES, open->routes.count + 1, graph->log, place) ||
        !keep_names(builder, &route.from) || !keep_names(builder, &route.to))
        return false;
    if (!VR_PUSH(open->routes, route))
        return vr_out_of_memory(graph->log);
    vr_node_retain(route.from.node);
    vr_node_retain(route.to.node);
    return true;
}

bool vr_build_waiting_routes(vr_builder *builder)
{
    const vr_open_scope *open = &VR_LAST(builder->scopes);
    for (size_t i = 0; i < open->routes.count; i++) {
        if (!add_route(builder, &open->routes.items[i]))
            return false;
    }
    return vr_build_convert_animators(builder);
}

static void check_export(vr_builder *builder, const vr_import *import, const vr_scope *inner)
{
    for (size_t i = 0; i < inner->exports.count; i++) {
        if (inner->exports.items[i].name == import->exported_name)
            return;
    }
    vr_build_warn(builder, import->place,
                  "IMPORT finds nothing: the scene in %s does not EXPORT \"%.100s\"; add "
                  "an EXPORT there",
                  vr_node_label(import->inline_node).chars, import->exported_name);
}

bool vr_build_import(vr_builder *builder, const char *inline_name, const char *exported, const char *name,
                     vr_place place)
{
    vr_open_scope *open = &VR_LAST(builder->scopes);
    vr_node *node = vr_scope_find(open->scope, inline_name);
    if (!node) {
        return vr_build_warn(builder, place, "IMPORT ignored: no DEF \"%.100s\" comes before it%s",
                             inline_name, vr_build_name_hint(builder, inline_name).chars);
    }
    if (!node->type->inner_scope)
        return vr_build_warn(builder, place, "IMPORT ignored: %s is no Inline", vr_node_label(node).chars);

    vr_import import = {node, vr_build_intern(builder, exported),
                        vr_build_intern(builder, name ? name : exported), place};
    if (!import.exported_name || !import.name || !vr_scope_add_import(open->scope, import))
        return false;
    vr_map_slot *slot = vr_map_add(&open->imports, vr_key(import.name));
    if (!slot)
        return vr_out_of_memory(builder->graph->log);
    slot->number = open->scope->imports.count;

    const vr_scope *inner = open->scope->is_template ? NULL : node->type->inner_scope(node);
    if (inner)
        check_export(builder, &import, inner);
    return true;
}

bool vr_build_export(vr_builder *builder, const char *node_name, const char *name, vr_place place)
{
    vr_scope *scope = VR_LAST(builder->scopes).scope;
    vr_node *node = vr_scope_find(scope, node_name);
    if (!node) {
        return vr_build_warn(builder, place, "EXPORT ignored: no DEF \"%.100s\" comes before it%s", node_name,
                             vr_build_name_hint(builder, node_name).chars);
    }
    return vr_scope_add_export(scope, (vr_export){node, name ? name : node_name});
}
