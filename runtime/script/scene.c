/* X3DScene, which also serves as X3DExecutionContext, and routes. */
#include "graph/proto.h"
#include "script/classes.h"

#include <string.h>

vr_scope *vr_js_scope(const vr_js_cell *scene)
{
    const vr_node *enclosure = scene->scene.enclosure;
    if (!enclosure)
        return scene->scene.own ? scene->scene.own : scene->scene.main;
    return enclosure->flags & VR_NODE_DEAD ? NULL : vr_enclosed_scope(enclosure);
}

static vr_js_cell *push_scene(duk_context *ctx)
{
    return vr_js_push_cell(ctx, VR_JS_SCENE, vr_js_engine(ctx)->classes.scene);
}

duk_ret_t vr_js_push_current_scene(duk_context *ctx)
{
    const vr_script *script = vr_js_engine(ctx)->running;
    vr_js_cell *cell = push_scene(ctx);
    cell->scene.main = script->node->graph->root;
    cell->scene.enclosure = script->host->enclosure(script->node);
    if (cell->scene.enclosure)
        vr_node_retain_weak(cell->scene.enclosure);
    return 1;
}

vr_scope *vr_js_push_new_scene(duk_context *ctx)
{
    vr_js_cell *cell = push_scene(ctx);
    cell->scene.own = vr_scope_create(vr_js_engine(ctx)->graph, false);
    vr_js_need(ctx, cell->scene.own != NULL);
    return cell->scene.own;
}

/* Nodes count as the script's memory for as long as its call lasts. */
static void spend_on_nodes(duk_context *ctx, size_t slots_before)
{
    vr_js_spend(ctx, vr_js_engine(ctx)->graph->nodes.count - slots_before, 2 * sizeof(vr_node));
}

vr_scope *vr_js_push_parsed(duk_context *ctx, duk_idx_t text)
{
    const vr_script *script = vr_js_engine(ctx)->running;
    size_t slots = script->node->graph->nodes.count;
    size_t length;
    const char *chars = vr_js_to_text(ctx, text, &length);
    vr_js_cell *cell = push_scene(ctx);
    cell->scene.own = script->host->parse(script->node, chars, length);
    if (!cell->scene.own)
        vr_js_throw(ctx, ERROR, "the string is no valid scene");
    vr_js_spend(ctx, length, 1);
    spend_on_nodes(ctx, slots);
    return cell->scene.own;
}

vr_scope *vr_js_push_loaded(duk_context *ctx, duk_idx_t url)
{
    const vr_script *script = vr_js_engine(ctx)->running;
    size_t slots = script->node->graph->nodes.count;
    vr_any scratch;
    const vr_MFString *urls = vr_js_to_value(ctx, url, VR_MFString, &scratch);
    vr_js_cell *cell = push_scene(ctx);
    cell->scene.own = script->host->load(script->node, urls);
    spend_on_nodes(ctx, slots);
    return cell->scene.own;
}

static vr_scope *this_scope(duk_context *ctx)
{
    vr_scope *scope = vr_js_scope(vr_js_this(ctx, VR_JS_SCENE));
    if (!scope)
        vr_js_throw(ctx, ERROR, "the scene is gone");
    return scope;
}

static duk_ret_t return_node(duk_context *ctx, vr_node *node)
{
    vr_js_push_value(ctx, VR_SFNode, &node);
    return 1;
}

static void throw_unknown(duk_context *ctx, const char *kind, const char *name, const char *nearest)
{
    if (nearest)
        vr_js_throw(ctx, ERROR, "there is no %s \"%s\"; try \"%s\"", kind, name, nearest);
    vr_js_throw(ctx, ERROR, "there is no %s \"%s\"", kind, name);
}

/* In UTF-8, as the scene's names are. */
static const char *name_argument(duk_context *ctx)
{
    size_t length;
    return vr_js_to_text(ctx, 0, &length);
}

static duk_ret_t get_named_node(duk_context *ctx)
{
    const char *name = name_argument(ctx);
    const vr_scope *scope = this_scope(ctx);
    vr_node *node = vr_scope_find(scope, name);
    if (!node)
        throw_unknown(ctx, "node named", name, vr_scope_nearest(scope, name));
    return return_node(ctx, node);
}

static duk_ret_t update_named_node(duk_context *ctx)
{
    const char *name = name_argument(ctx);
    vr_node *node = vr_js_node_at(ctx, 1);
    vr_js_spend(ctx, strlen(name), 1);
    vr_js_need(ctx, vr_scope_define(this_scope(ctx), name, node));
    return 0;
}

static duk_ret_t remove_named_node(duk_context *ctx)
{
    const char *name = name_argument(ctx);
    vr_scope *scope = this_scope(ctx);
    vr_scope_undefine(scope, vr_names_find(&scope->graph->names, name, strlen(name)));
    return 0;
}

static duk_ret_t get_exported_node(duk_context *ctx)
{
    const char *name = name_argument(ctx);
    const vr_scope *scope = this_scope(ctx);
    for (size_t i = scope->exports.count; i-- > 0;)
        if (strcmp(scope->exports.items[i].name, name) == 0)
            return return_node(ctx, scope->exports.items[i].node);
    throw_unknown(ctx, "EXPORT named", name, NULL);
    return 0;
}

static duk_ret_t update_exported_node(duk_context *ctx)
{
    const char *name = name_argument(ctx);
    vr_node *node = vr_js_node_at(ctx, 1);
    vr_js_spend(ctx, strlen(name) + sizeof(vr_export), 1);
    vr_js_need(ctx, vr_scope_add_export(this_scope(ctx), (vr_export){node, name}));
    return 0;
}

/* Takes a built-in type or a PROTO, whichever function was called. */
static duk_ret_t create_node(duk_context *ctx)
{
    const char *name = name_argument(ctx);
    const vr_scope *scope = this_scope(ctx);
    vr_graph *graph = scope->graph;
    const vr_proto *proto = vr_scope_find_proto(scope, name);
    proto = proto ? proto : vr_scope_find_proto(graph->root, name);
    const vr_node_type *type = proto ? &proto->type : vr_graph_find_type(graph, name);
    if (!type) {
        /* The reader also knows the PROTOs of the file that the Script stands in. */
        if (!duk_get_current_magic(ctx) || strpbrk(name, "{}[]<#\" \n"))
            throw_unknown(ctx, "node type", name, vr_graph_nearest_type(graph, name));
        duk_push_sprintf(ctx, "%s {}", name);
        const vr_scope *parsed = vr_js_push_parsed(ctx, -1);
        if (parsed->roots.count == 0)
            throw_unknown(ctx, "PROTO", name, NULL);
        return return_node(ctx, parsed->roots.items[0]);
    }
    vr_place place = vr_js_place(ctx);
    size_t slots = graph->nodes.count;
    vr_js_cell *holder = vr_js_push_cell(ctx, VR_SFNode, NULL);
    holder->value.SFNode = vr_node_create(graph, type, place, false);
    if (!holder->value.SFNode || !vr_node_finish(holder->value.SFNode))
        vr_js_throw(ctx, ERROR, "a %s could not be made", name);
    vr_js_remember(ctx, vr_key(holder->value.SFNode));
    spend_on_nodes(ctx, slots);
    return 1;
}

/* The PROTOs or, with a true magic, the EXTERNPROTOs. Each one's newInstance is createProto, bound to it. */
static duk_ret_t get_declarations(duk_context *ctx)
{
    const vr_scope *scope = this_scope(ctx);
    duk_idx_t list = duk_push_array(ctx);
    for (size_t i = 0; i < scope->protos.count; i++) {
        const vr_proto *proto = scope->protos.items[i];
        if (proto->is_external != (duk_get_current_magic(ctx) != 0))
            continue;
        duk_idx_t declaration = duk_push_object(ctx);
        duk_push_string(ctx, proto->type.name);
        duk_put_prop_literal(ctx, declaration, "name");
        duk_push_boolean(ctx, proto->is_external);
        duk_put_prop_literal(ctx, declaration, "isExternProto");
        vr_js_push_field_definitions(ctx, &proto->type);
        duk_put_prop_literal(ctx, declaration, "fields");
        vr_js_push_value(ctx, VR_MFString, &proto->url);
        duk_put_prop_literal(ctx, declaration, "urls");
        duk_push_c_function(ctx, create_node, 1);
        duk_push_literal(ctx, "bind");
        duk_push_this(ctx);
        duk_push_string(ctx, proto->type.name);
        duk_call_prop(ctx, -4, 2);
        duk_put_prop_literal(ctx, declaration, "newInstance");
        duk_pop(ctx);
        duk_put_prop_index(ctx, list, (duk_uarridx_t)duk_get_length(ctx, list));
    }
    return 1;
}

static duk_ret_t get_root_nodes(duk_context *ctx)
{
    vr_js_cell *self = vr_js_this(ctx, VR_JS_SCENE);
    vr_js_cell_set_parent(vr_js_push_cell(ctx, VR_MFNode, NULL), self, 0);
    return 1;
}

static void roots_changed(duk_context *ctx)
{
    const vr_script_engine *engine = vr_js_engine(ctx);
    engine->running->host->reshape(engine->graph);
}

static duk_ret_t set_root_nodes(duk_context *ctx)
{
    vr_any scratch;
    const void *nodes = vr_js_to_value(ctx, 0, VR_MFNode, &scratch);
    vr_value_assign(VR_MFNode, &this_scope(ctx)->roots, nodes);
    roots_changed(ctx);
    return 0;
}

static size_t root_index(const vr_scope *scope, const vr_node *node)
{
    size_t index = 0;
    while (index < scope->roots.count && scope->roots.items[index] != node)
        index++;
    return index;
}

static duk_ret_t add_root_node(duk_context *ctx)
{
    vr_node *node = vr_js_node_at(ctx, 0);
    vr_scope *scope = this_scope(ctx);
    if (root_index(scope, node) == scope->roots.count)
        vr_js_need(ctx, vr_scope_add_root(scope, node));
    roots_changed(ctx);
    return 0;
}

static duk_ret_t remove_root_node(duk_context *ctx)
{
    vr_node *node = vr_js_node_at(ctx, 0);
    vr_scope *scope = this_scope(ctx);
    vr_MFNode *roots = &scope->roots;
    size_t index = root_index(scope, node);
    if (index == roots->count)
        return 0;
    vr_js_need(ctx, vr_list_edit(VR_MFNode, roots, roots->count));
    memmove(roots->items + index, roots->items + index + 1, (roots->count - index - 1) * sizeof(vr_node *));
    VR_LAST(*roots) = node;
    vr_js_need(ctx, vr_list_edit(VR_MFNode, roots, roots->count - 1));
    roots_changed(ctx);
    return 0;
}

static duk_ret_t get_world_url(duk_context *ctx)
{
    const vr_scope *scope = this_scope(ctx);
    const vr_node *first = scope->roots.count > 0 ? scope->roots.items[0] : NULL;
    duk_push_string(
        ctx, vr_log_file(scope->graph->log, (first ? first : vr_js_engine(ctx)->running->node)->place));
    return 1;
}

static duk_ret_t get_version(duk_context *ctx)
{
    int version = (int)vr_node_version(vr_js_engine(ctx)->running->node);
    duk_push_sprintf(ctx, "%d.%d", version / 10, version % 10);
    return 1;
}

duk_ret_t vr_js_return_source(duk_context *ctx, const vr_scope *scope, vr_script_format format)
{
    vr_script_engine *engine = vr_js_engine(ctx);
    vr_buffer_clear(&engine->text);
    if (!engine->running->host->write(&engine->text, scope, format))
        vr_js_throw(ctx, ERROR, "it cannot be written as text");
    return vr_js_return_text(ctx);
}

static duk_ret_t scene_to_source(duk_context *ctx)
{
    return vr_js_return_source(ctx, this_scope(ctx), (vr_script_format)duk_get_current_magic(ctx));
}

static const char *const route_members[] = {"sourceNode", "sourceField", "destinationNode",
                                            "destinationField"};

/* From the four arguments. False after a warning. */
static bool find_listed_route(duk_context *ctx, vr_route_info *route)
{
    route->from = vr_js_node_at(ctx, 0);
    route->to = vr_js_node_at(ctx, 2);
    const char *output = duk_to_string(ctx, 1);
    const char *input = duk_to_string(ctx, 3);
    return vr_route_check(route->from->graph->log, vr_js_place(ctx), route->from, output, route->to, input,
                          &route->output, &route->input);
}

duk_ret_t vr_js_add_route(duk_context *ctx)
{
    vr_route_info route;
    if (!find_listed_route(ctx, &route))
        return 0;
    if (!vr_route_add(route.from, route.output, route.to, route.input))
        vr_js_throw(ctx, ERROR, "the route could not be added");
    duk_push_object(ctx);
    for (duk_idx_t i = 0; i < 4; i++) {
        duk_dup(ctx, i);
        duk_put_prop_string(ctx, -2, route_members[i]);
    }
    return 1;
}

/* By its four parts, or by the object that addRoute gave. */
duk_ret_t vr_js_delete_route(duk_context *ctx)
{
    for (duk_idx_t i = duk_is_undefined(ctx, 1) ? 3 : -1; i >= 0; i--) {
        duk_get_prop_string(ctx, 0, route_members[i]);
        duk_replace(ctx, i);
    }
    vr_route_info route;
    if (find_listed_route(ctx, &route))
        vr_route_remove(route.from, route.output, route.to, route.input);
    return 0;
}

void vr_js_define_scene(duk_context *ctx)
{
    static const vr_js_method methods[] = {
        {"getNamedNode", get_named_node, 1, 0},
        {"getImportedNode", get_named_node, 1, 0},
        {"addNamedNode", update_named_node, 2, 0},
        {"updateNamedNode", update_named_node, 2, 0},
        {"removeNamedNode", remove_named_node, 1, 0},
        {"getExportedNode", get_exported_node, 1, 0},
        {"addExportedNode", update_exported_node, 2, 0},
        {"updateExportedNode", update_exported_node, 2, 0},
        {"createNode", create_node, 1, false},
        {"createProto", create_node, 1, true},
        {"getRootNodes", get_root_nodes, 0, 0},
        {"addRootNode", add_root_node, 1, 0},
        {"removeRootNode", remove_root_node, 1, 0},
        {"addRoute", vr_js_add_route, 4, 0},
        {"deleteRoute", vr_js_delete_route, 4, 0},
        {"toXMLString", scene_to_source, 0, VR_SCRIPT_XML},
        {"toVRMLString", scene_to_source, 0, VR_SCRIPT_CLASSIC},
        {0},
    };
    duk_push_object(ctx);
    vr_js_add_methods(ctx, methods);
    vr_js_add_property(ctx, (vr_js_property){"rootNodes", get_root_nodes, set_root_nodes, 0});
    vr_js_add_property(ctx, (vr_js_property){"protos", get_declarations, NULL, false});
    vr_js_add_property(ctx, (vr_js_property){"externprotos", get_declarations, NULL, true});
    vr_js_add_property(ctx, (vr_js_property){"worldURL", get_world_url, NULL, 0});
    vr_js_add_property(ctx, (vr_js_property){"specificationVersion", get_version, NULL, 0});
    vr_js_engine(ctx)->classes.scene = vr_js_keep(ctx);
}
