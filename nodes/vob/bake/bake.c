/* Rewrites the graph from its roots down, copying only the nodes that hold one of ours. */
#include "nodes/vob/bake/bake.h"

#include "codec/versions.h"
#include "nodes/vob/bake/state.h"
#include "nodes/vob/connection.h"
#include "script/script.h"

#include <string.h>

/* Where a node is looked at: written at the top of the file, or inside a PROTO or an Inline that is kept. */
typedef enum setting { AT_TOP = 0, ENCLOSED = 2 } setting;

static bool is_needed(vr_baker *baker, const vr_node *node, setting where);

static bool any_is_needed(vr_baker *baker, vr_list nodes, setting where)
{
    for (size_t i = 0; i < nodes.count; i++)
        if (is_needed(baker, ((vr_node *const *)nodes.items)[i], where))
            return true;
    return false;
}

static bool scope_needs_it(vr_baker *baker, const vr_scope *scope)
{
    return scope && any_is_needed(baker, vr_value_items(VR_MFNode, &scope->roots), ENCLOSED);
}

static bool proto_needs_it(vr_baker *baker, const vr_proto *proto)
{
    if (proto->definition)
        return proto->definition->proto ? proto_needs_it(baker, proto->definition->proto)
                                        : proto->definition->is_extension;
    return scope_needs_it(baker, proto->body) || is_needed(baker, proto->defaults, ENCLOSED);
}

static bool is_declared_at_top(const vr_graph *graph, const vr_proto *proto)
{
    for (size_t i = 0; i < graph->root->protos.count; i++)
        if (graph->root->protos.items[i] == proto)
            return true;
    return false;
}

static bool find_need(vr_baker *baker, const vr_node *node, setting where)
{
    const vr_proto *proto = node->type->proto;
    if (!proto && !node->type->extends && node->type->is_extension)
        return true;
    if (proto &&
        (proto_needs_it(baker, proto) || (where == AT_TOP && !is_declared_at_top(baker->graph, proto))))
        return true;
    for (size_t i = 0; i < node->type->field_count; i++) {
        const vr_field *field = &node->type->fields[i];
        if (vr_type_item(field->type) == VR_SFNode &&
            any_is_needed(baker, vr_value_items(field->type, vr_node_value(node, field)), where))
            return true;
    }
    return scope_needs_it(baker, vr_enclosed_scope(node));
}

static bool is_needed(vr_baker *baker, const vr_node *node, setting where)
{
    if (!node)
        return false;
    if (!(vr_bake_flags(baker, node) & (uint32_t)VR_BAKE_ASKED << where) && vr_bake_descend(baker, node)) {
        vr_bake_record_of(baker, node)->flags |= (uint32_t)VR_BAKE_ASKED << where;
        if (find_need(baker, node, where))
            vr_bake_record_of(baker, node)->flags |= (uint32_t)VR_BAKE_NEEDED << where;
        baker->depth--;
    }
    return (vr_bake_flags(baker, node) & (uint32_t)VR_BAKE_NEEDED << where) != 0;
}

bool vr_bake_is_needed(vr_baker *baker, const vr_node *node)
{
    return is_needed(baker, node, AT_TOP);
}

void vr_bake_dissolve(vr_baker *baker, vr_node *node)
{
    while (node && node->type->proto && !(vr_bake_flags(baker, node) & VR_BAKE_DISSOLVED)) {
        vr_bake_record_of(baker, node)->flags |= VR_BAKE_DISSOLVED;
        const vr_MFNode *roots = &vr_enclosed_scope(node)->roots;
        for (size_t i = 1; i < roots->count; i++)
            vr_bake_add_undrawn(baker, vr_bake_node(baker, roots->items[i]));
        node = roots->count > 0 ? roots->items[0] : NULL;
    }
}

const vr_MFNode *vr_bake_children_of(const vr_node *group)
{
    const vr_scope *scope = vr_enclosed_scope(group);
    return scope ? &scope->roots : vr_node_value_named(group, "children");
}

vr_node *vr_bake_copy_group(vr_baker *baker, const vr_node *old)
{
    if (!vr_enclosed_scope(old) && !old->type->is_extension)
        return vr_bake_copy(baker, old);
    vr_node *group = vr_bake_make(baker, "Group");
    vr_bake_set(group, "children", vr_bake_children_of(old));
    vr_bake_set(group, "visible", vr_node_value_named(old, "visible"));
    vr_bake_replace(baker, old, group, " visible ");
    return group;
}

/* Each subinterval runs from 0 to 1; at a key that is given twice, the later value counts. */
static vr_node *bake_intervals(vr_baker *baker, const vr_node *old)
{
    const vr_MFFloat *bounds = vr_node_value_named(old, "key");
    vr_node *node = vr_bake_make(baker, "ScalarInterpolator");
    vr_bake_replace(baker, old, node, " set_fraction value_changed fraction_changed ");
    for (size_t i = 1; i < bounds->count; i++)
        if (!(bounds->items[i - 1] <= bounds->items[i]))
            return node;
    for (size_t i = 1; node && i + 1 < 2 * bounds->count; i++) {
        float value = i % 2 == 0;
        vr_bake_check(baker,
                      vr_list_append(VR_MFFloat, vr_node_value_named(node, "key"), &bounds->items[i / 2]) &&
                          vr_list_append(VR_MFFloat, vr_node_value_named(node, "keyValue"), &value));
    }
    return node;
}

/* A system outside any view is a plain transform. */
static vr_node *bake_system(vr_baker *baker, const vr_node *old)
{
    vr_node *transform = vr_bake_make(baker, "Transform");
    vr_mat4 matrix;
    old->type->role->matrix(old, &matrix);
    vr_pose pose = vr_pose_of_mat4(&matrix);
    if (vr_node_value_named(old, "translation") || vr_node_value_named(old, "scale")) {
        static const char *const shared[] = {"translation", "rotation", "scale", "scaleOrientation",
                                             "center"};
        for (size_t i = 0; i < VR_COUNT_OF(shared); i++)
            vr_bake_set(transform, shared[i], vr_node_value_named(old, shared[i]));
    } else {
        vr_bake_set_pose(transform, &pose);
    }
    vr_bake_set(transform, "children", vr_bake_children_of(old));
    vr_bake_set(transform, "visible", vr_node_value_named(old, "visible"));
    vr_bake_replace(
        baker, old, transform,
        " translation rotation scale scaleOrientation center visible children addChildren removeChildren ");
    return transform;
}

static void bake_children(vr_baker *baker, vr_node *copy)
{
    for (size_t i = 0; copy && i < copy->type->field_count; i++) {
        const vr_field *field = &copy->type->fields[i];
        vr_list *list = vr_node_value(copy, field);
        if (vr_type_item(field->type) != VR_SFNode ||
            (field->type == VR_MFNode && !vr_bake_check(baker, vr_list_edit(VR_MFNode, list, list->count))))
            continue;
        vr_list children = vr_value_items(field->type, list);
        for (size_t k = 0; k < children.count; k++) {
            vr_node **slot = (vr_node **)children.items + k;
            vr_node *baked = vr_bake_node(baker, *slot);
            vr_value_assign(VR_SFNode, slot, &baked);
        }
    }
    vr_bake_close_gaps(baker, copy);
}

static vr_node *rewrite(vr_baker *baker, vr_node *node)
{
    const vr_role *role = vr_role_of(node);
    if (node->type->proto) {
        vr_bake_dissolve(baker, node);
        return vr_bake_node(baker, vr_node_resolve(node));
    }
    if (strcmp(node->type->name, "InterpolatorInterpolator") == 0)
        return bake_intervals(baker, node);
    if (role->director && !vr_is_connection(node))
        return vr_bake_animator(baker, node);
    if (node->type->is_extension && !role->matrix) {
        vr_bake_replace(baker, node, NULL, "");
        return NULL;
    }
    if (node->type->extends)
        vr_node_warn(node,
                     "what it does to vob nodes is not baked, since they are gone; use ROUTEs to the player");
    bool is_copy = !(node->flags & VR_NODE_FINISHED);
    vr_node *copy = is_copy        ? node
                    : role->system ? bake_system(baker, node)
                                   : vr_bake_copy_group(baker, node);
    /* A Script may hold the very group that it stands in. */
    vr_bake_record_of(baker, node)->baked = copy;
    bake_children(baker, copy);
    return copy;
}

vr_node *vr_bake_node(vr_baker *baker, vr_node *node)
{
    if (!vr_bake_is_needed(baker, node))
        return node;
    if (!(vr_bake_flags(baker, node) & VR_BAKE_BAKED) && vr_bake_descend(baker, node)) {
        vr_place outer = baker->place;
        baker->place = node->place;
        vr_bake_record_of(baker, node)->flags |= VR_BAKE_BAKED;
        vr_node *baked = rewrite(baker, node);
        vr_bake_record_of(baker, node)->baked = baked;
        baker->place = outer;
        baker->depth--;
    }
    return vr_bake_record_of(baker, node)->baked;
}

static void meet_node(vr_baker *baker, vr_baked_nodes *written, vr_node *node)
{
    if (node && !(vr_bake_flags(baker, node) & VR_BAKE_WRITTEN) &&
        vr_bake_check(baker, VR_PUSH(*written, node)))
        vr_bake_record_of(baker, node)->flags |= VR_BAKE_WRITTEN;
}

static void warn_if_it_builds_vobs(const vr_node *node)
{
    const vr_MFString *url = node->type->declares_fields ? vr_node_value_named(node, "url") : NULL;
    for (size_t i = 0; url && i < url->count; i++)
        if (strstr(vr_chars(url->items[i]), "Vob"))
            vr_node_warn(node, "vob nodes that it makes as it runs are not baked; write them into the scene");
}

static void list_written(vr_baker *baker, vr_node *top, vr_baked_nodes *written)
{
    meet_node(baker, written, top);
    for (size_t i = 0; !baker->failed && i < written->count; i++) {
        const vr_node *node = written->items[i];
        warn_if_it_builds_vobs(node);
        for (size_t f = 0; f < node->type->field_count; f++) {
            const vr_field *field = &node->type->fields[f];
            vr_list children = vr_value_items(field->type, vr_node_value(node, field));
            for (size_t k = 0; vr_type_item(field->type) == VR_SFNode && k < children.count; k++)
                meet_node(baker, written, ((vr_node **)children.items)[k]);
        }
    }
}

/* The node itself, or the first to stand in for it, if it is written. */
static vr_node *heir_of(vr_baker *baker, vr_node *old)
{
    vr_node *heir = NULL;
    if (vr_bake_flags(baker, old) & VR_BAKE_WRITTEN)
        return old;
    if (vr_bake_flags(baker, old) & VR_BAKE_DISSOLVED)
        return heir_of(baker, vr_node_resolve(old));
    for (uint32_t i = vr_bake_record_of(baker, old)->first_replacement; i != VR_NONE;
         i = baker->replacements.items[i].next)
        if (vr_bake_flags(baker, baker->replacements.items[i].node) & VR_BAKE_WRITTEN)
            heir = baker->replacements.items[i].node;
    return heir;
}

/* The file's own names pass to their heirs. Names from the bodies of PROTOs would only clash. */
static void rename_nodes(vr_baker *baker, const vr_baked_nodes *written)
{
    vr_scope *root = baker->graph->root;
    vr_map old = root->names;
    root->names = (vr_map){0};
    for (size_t i = 0; i < written->count; i++) {
        vr_node *node = written->items[i];
        if (node->name && !(node->flags & VR_NODE_FINISHED))
            baker->failed |= !vr_scope_define(root, node->name, node);
        else
            node->name = NULL;
    }
    for (size_t i = 0; i < old.capacity; i++) {
        vr_node *heir = old.slots[i].key ? heir_of(baker, old.slots[i].pointer) : NULL;
        const char *name;
        memcpy(&name, &(uintptr_t){(uintptr_t)old.slots[i].key}, sizeof name);
        if (heir)
            baker->failed |= !vr_scope_define(root, name, heir);
        vr_node_release_for_statement(old.slots[i].pointer);
    }
    vr_map_free(&old);
}

static void prune_statements(vr_baker *baker)
{
    vr_scope *root = baker->graph->root;
    size_t kept = 0;
    for (size_t i = 0; i < root->protos.count; i++) {
        vr_proto *proto = root->protos.items[i];
        if (proto_needs_it(baker, proto)) {
            vr_map_remove(&root->proto_names, vr_key(proto->type.name));
            vr_proto_release(proto);
        } else {
            root->protos.items[kept++] = proto;
        }
    }
    root->protos.count = kept;
    for (size_t i = root->imports.count; i-- > 0;) {
        if (!(vr_bake_flags(baker, root->imports.items[i].inline_node) & VR_BAKE_WRITTEN)) {
            vr_node_release_for_statement(root->imports.items[i].inline_node);
            root->imports.items[i] = root->imports.items[--root->imports.count];
        }
    }
    for (size_t i = root->exports.count; i-- > 0;) {
        vr_node *heir = heir_of(baker, root->exports.items[i].node);
        vr_node_retain_for_statement(heir);
        vr_node_release_for_statement(root->exports.items[i].node);
        root->exports.items[i].node = heir;
        if (!heir)
            root->exports.items[i] = root->exports.items[--root->exports.count];
    }
}

static void bake_scene(vr_baker *baker)
{
    vr_scope *root = baker->graph->root;
    vr_node *top = vr_bake_make(baker, "Group");
    for (size_t i = 0; i < root->roots.count; i++)
        vr_bake_add_child(baker, top, vr_bake_node(baker, root->roots.items[i]));
    vr_node *hidden = baker->undrawn.count > 0 ? vr_bake_make(baker, "Switch") : NULL;
    for (size_t i = 0; i < baker->undrawn.count; i++) {
        vr_node *node = baker->undrawn.items[i];
        vr_bake_add_child(baker, node->type->role || node->type->proto ? hidden : top, node);
    }
    if (hidden && ((const vr_MFNode *)vr_node_value_named(hidden, "children"))->count > 0)
        vr_bake_add_child(baker, top, hidden);

    vr_baked_nodes written = {0};
    list_written(baker, top, &written);
    if (!baker->failed) {
        rename_nodes(baker, &written);
        for (size_t i = 0; !baker->failed && i < baker->made.count; i++)
            baker->failed = !vr_node_finish(baker->made.items[i]);
        prune_statements(baker);
        vr_bake_routes(baker);
        vr_value_assign(VR_MFNode, &root->roots, vr_node_value_named(top, "children"));
    }
    VR_FREE(written);
}

bool vr_bake(vr_graph *graph)
{
    const vr_MFNode *roots = &graph->root->roots;
    vr_baker baker = {.graph = graph,
                      .place = roots->count > 0 && roots->items[0] ? roots->items[0]->place : (vr_place){0}};
    bake_scene(&baker);
    for (size_t i = 0; i < baker.made.count; i++)
        vr_node_release(baker.made.items[i]);
    VR_FREE(baker.made);
    VR_FREE(baker.records);
    VR_FREE(baker.replacements);
    VR_FREE(baker.undrawn);
    VR_FREE(baker.routes);
    vr_map_free(&baker.record_of);
    vr_map_free(&baker.named);
    return !baker.failed;
}
