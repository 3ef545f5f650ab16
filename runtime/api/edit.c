/* Adding and removing nodes and routes. */
#include "api/world.h"

#include "codec/loader.h"
#include "graph/cascade.h"
#include "scene/scene.h"

#include <string.h>

static void note_edit(vr_world *world)
{
    world->edited_at = world->graph->stamp;
    if (world->phase == VR_WORLD_EMPTY)
        world->phase = VR_WORLD_FILLED;
    vr_scene_reshape(world->graph->scene);
}

/* Reads into the root scope, so that the text shares its names. The new nodes come last in its roots. */
static bool read_text(vr_world *world, const char *text, size_t length)
{
    vr_graph *graph = world->graph;
    return vr_load(graph->loader, graph->root,
                   &(vr_source){.path = "(added)", .text = text, .length = length});
}

/* Moves the roots from `first` on to `taken`, or drops them if that is NULL. */
static bool take_roots(vr_world *world, size_t first, vr_MFNode *taken)
{
    vr_MFNode *roots = &world->graph->root->roots;
    bool ok = true;
    for (size_t i = first; taken && ok && i < roots->count; i++)
        ok = vr_list_append(VR_MFNode, taken, &roots->items[i]);
    return (vr_list_edit(VR_MFNode, roots, first) && ok) || vr_out_of_memory(&world->log);
}

vr_status vr_world_read_nodes(vr_world *world, const char *text, size_t length, vr_MFNode *nodes)
{
    VR_TRY(vr_world_begin(world));
    size_t first = world->graph->root->roots.count;
    bool read = read_text(world, text, length);
    bool taken = take_roots(world, first, read ? nodes : NULL);
    note_edit(world);
    return vr_world_end(world, read && taken);
}

static vr_status add_children(vr_world *world, vr_node_id parent, const char *text, vr_node_id *first)
{
    vr_node *group;
    const vr_field *input;
    VR_TRY(vr_world_field_of(world, parent, "addChildren", VR_IN, &group, &input));
    if (input->type != VR_MFNode)
        return vr_world_fail(world, VR_BAD_CALL, "addChildren of %s is no MFNode",
                             vr_node_label(group).chars);
    vr_MFNode nodes = {0};
    vr_status status = vr_world_read_nodes(world, text, strlen(text), &nodes);
    if (status == VR_OK)
        status = vr_world_end(world, vr_post(group, input, &nodes));
    if (status == VR_OK && nodes.count > 0)
        *first = vr_world_id_of(world, nodes.items[0]);
    vr_value_clear(VR_MFNode, &nodes);
    return status;
}

vr_status vr_world_add(vr_world *world, vr_node_id parent, const char *text, vr_node_id *first)
{
    vr_node_id unwanted;
    first = first ? first : &unwanted;
    *first = (vr_node_id){0};
    VR_TRY(vr_world_begin(world));
    VR_TRY(vr_world_needs(world, text));
    if (parent.index != 0)
        return add_children(world, parent, text, first);

    const vr_MFNode *roots = &world->graph->root->roots;
    size_t before = roots->count;
    bool read = read_text(world, text, strlen(text));
    if (!read)
        take_roots(world, before, NULL);
    else if (roots->count > before)
        *first = vr_world_id_of(world, roots->items[before]);
    note_edit(world);
    return vr_world_end(world, read);
}

/* A walk over the nodes that fields hold, which leaves out the one edge that is being cut. */
typedef struct removal_walk {
    const vr_node *parent, *child;
    VR_ARRAY(vr_node *) waiting;
    bool met_a_name;
} removal_walk;

static bool meet_nodes(removal_walk *path, vr_map *met, vr_node *const *nodes, size_t count,
                       const vr_node *holder)
{
    for (size_t i = 0; i < count; i++) {
        vr_node *node = nodes[i];
        if (!node || (holder == path->parent && node == path->child) || vr_map_find(met, vr_key(node)))
            continue;
        if (!vr_map_add(met, vr_key(node)) || !VR_PUSH(path->waiting, node))
            return false;
    }
    return true;
}

/* Adds those nodes, and all that they hold, to `met`. False when memory runs out. */
static bool reach_nodes(removal_walk *path, vr_map *met, vr_node *const *nodes, size_t count,
                        const vr_node *holder)
{
    bool ok = meet_nodes(path, met, nodes, count, holder);
    while (ok && path->waiting.count > 0) {
        const vr_node *node = path->waiting.items[--path->waiting.count];
        path->met_a_name |= node->name != NULL;
        for (size_t i = 0; ok && i < node->type->field_count; i++) {
            const vr_field *field = &node->type->fields[i];
            if (field->access == VR_IN || vr_content_of(field->type) != VR_HOLDS_NODES)
                continue;
            vr_list held = vr_items_of(field->type, vr_node_value(node, field));
            ok = meet_nodes(path, met, held.items, held.count, node);
        }
    }
    return ok;
}

typedef struct parting {
    vr_map inside, staying;
} parting;

static bool leaves(const parting *parts, const vr_node *node)
{
    return node && vr_map_find(&parts->inside, vr_key(node)) && !vr_map_find(&parts->staying, vr_key(node));
}

static void drop_statement(vr_route_statement *route)
{
    vr_node_release_for_statement(route->from.node);
    vr_node_release_for_statement(route->to.node);
}

/* The root scope's names and ROUTE statements would keep what leaves in memory. */
static void forget_leavers(vr_scope *root, const parting *parts)
{
    size_t kept = 0;
    for (size_t i = 0; i < root->routes.count; i++) {
        vr_route_statement *route = &root->routes.items[i];
        if (leaves(parts, route->from.node) || leaves(parts, route->to.node))
            drop_statement(route);
        else
            root->routes.items[kept++] = *route;
    }
    root->routes.count = kept;
    for (size_t i = 0; i < root->names.capacity;) {
        vr_map_slot slot = root->names.slots[i];
        if (slot.key == 0 || !leaves(parts, slot.pointer)) {
            i++;
            continue;
        }
        vr_scope_undefine(root, vr_scope_name_in(&slot)); /* another name may take its slot */
    }
}

/* `parent` is NULL for the top of the scene. */
static bool forget_names(vr_world *world, const vr_node *parent, vr_node *child)
{
    vr_scope *root = world->graph->root;
    removal_walk path = {.parent = parent, .child = child};
    parting parts = {0};
    bool ok = reach_nodes(&path, &parts.inside, &child, 1, child);
    if (ok && path.met_a_name) {
        ok = reach_nodes(&path, &parts.staying, root->roots.items, root->roots.count, NULL);
        if (ok)
            forget_leavers(root, &parts);
    }
    vr_map_free(&parts.inside);
    vr_map_free(&parts.staying);
    VR_FREE(path.waiting);
    return ok || vr_out_of_memory(&world->log);
}

static vr_status remove_root(vr_world *world, vr_node *node)
{
    vr_MFNode *roots = &world->graph->root->roots;
    vr_MFNode kept = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < roots->count; i++)
        ok = roots->items[i] == node || vr_list_append(VR_MFNode, &kept, &roots->items[i]) ||
             vr_out_of_memory(&world->log);
    bool is_root = kept.count < roots->count;
    ok = ok && (!is_root || forget_names(world, NULL, node));
    if (ok && is_root)
        vr_value_assign(VR_MFNode, roots, &kept);
    vr_value_clear(VR_MFNode, &kept);
    VR_TRY(vr_world_end(world, ok));
    if (is_root)
        return VR_OK;
    return vr_world_fail(world, VR_NOT_FOUND, "%s is not at the top of the scene; give its parent",
                         vr_node_label(node).chars);
}

vr_status vr_world_remove(vr_world *world, vr_node_id parent, vr_node_id node)
{
    vr_node *child;
    vr_node *group;
    VR_TRY(vr_world_begin(world));
    VR_TRY(vr_world_node_of(world, node, &child));
    note_edit(world);
    if (parent.index == 0)
        return remove_root(world, child);
    VR_TRY(vr_world_node_of(world, parent, &group));
    VR_TRY(vr_world_set_nodes(world, parent, "removeChildren", &node, 1));
    return vr_world_end(world, forget_names(world, group, child));
}

static vr_status resolve_route(vr_world *world, const vr_connection *ends, vr_route_statement *route)
{
    *route = (vr_route_statement){0};
    VR_TRY(vr_world_begin(world));
    VR_TRY(vr_world_field_of(world, ends->from, ends->output, VR_OUT, &route->from.node, &route->from.field));
    VR_TRY(vr_world_field_of(world, ends->to, ends->input, VR_IN, &route->to.node, &route->to.field));
    vr_type sent = route->from.field->type;
    vr_type taken = route->to.field->type;
    if (sent == taken)
        return VR_OK;
    return vr_world_fail(world, VR_BAD_CALL, "%s sends %s, but %s takes %s", ends->output,
                         vr_types[sent].name, ends->input, vr_types[taken].name);
}

/* The count of the root's statements if it is not among them. */
static size_t find_route_statement(const vr_scope *root, const vr_route_statement *route)
{
    size_t i = 0;
    for (; i < root->routes.count; i++) {
        const vr_route_statement *other = &root->routes.items[i];
        if (other->from.node == route->from.node && other->from.field == route->from.field &&
            other->to.node == route->to.node && other->to.field == route->to.field)
            break;
    }
    return i;
}

static bool is_named_in(const vr_scope *scope, const vr_node *node)
{
    const vr_map_slot *slot = node->name ? vr_map_find(&scope->names, vr_key(node->name)) : NULL;
    return slot && slot->pointer == node;
}

vr_status vr_world_add_route(vr_world *world, vr_node_id from, const char *output, vr_node_id to,
                             const char *input)
{
    vr_route_statement route;
    VR_TRY(resolve_route(world, &(vr_connection){from, to, output, input, false}, &route));
    vr_scope *root = world->graph->root;
    /* Only a statement is written to a file, which is done before the first tick, and it needs two names. */
    if (world->phase != VR_WORLD_RUNNING && is_named_in(root, route.from.node) &&
        is_named_in(root, route.to.node) && find_route_statement(root, &route) == root->routes.count)
        return vr_world_end(world, vr_scope_add_route(root, route));
    return vr_world_end(world,
                        vr_route_add(route.from.node, route.from.field, route.to.node, route.to.field));
}

vr_status vr_world_remove_route(vr_world *world, vr_node_id from, const char *output, vr_node_id to,
                                const char *input)
{
    vr_route_statement route;
    VR_TRY(resolve_route(world, &(vr_connection){from, to, output, input, false}, &route));
    vr_scope *root = world->graph->root;
    for (size_t i; (i = find_route_statement(root, &route)) < root->routes.count;) {
        drop_statement(&root->routes.items[i]);
        memmove(root->routes.items + i, root->routes.items + i + 1,
                (--root->routes.count - i) * sizeof route);
    }
    vr_route_remove(route.from.node, route.from.field, route.to.node, route.to.field);
    return vr_world_end(world, true);
}
