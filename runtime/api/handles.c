/* From public handles and names to nodes and fields, and back. */
#include "api/world.h"

#include "graph/cascade.h"

vr_node_id vr_world_id_of(const vr_world *world, const vr_node *node)
{
    if (!node)
        return (vr_node_id){0};
    return (vr_node_id){node->index + 1, world->graph->generations.items[node->index] ^ world->salt};
}

vr_status vr_world_node_of(vr_world *world, vr_node_id id, vr_node **node)
{
    *node = NULL;
    if (!world)
        return VR_BAD_CALL;
    if (id.index == 0) {
        vr_world_fail(world, VR_BAD_CALL, "the handle is all zeroes, which is no node");
        return VR_BAD_CALL;
    }
    vr_node *found = id.index <= world->graph->nodes.count ? world->graph->nodes.items[id.index - 1] : NULL;
    if (!found || (found->flags & (VR_NODE_DEAD | VR_NODE_TEMPLATE)) ||
        vr_world_id_of(world, found).generation != id.generation) {
        vr_world_fail(world, VR_STALE, "the node is gone, or belongs to another world");
        return VR_STALE;
    }
    *node = found;
    return VR_OK;
}

static const vr_field *find_field(const vr_node_type *type, const char *name, vr_access access)
{
    if (access == VR_IN)
        return vr_node_type_input(type, name);
    if (access == VR_OUT)
        return vr_node_type_output(type, name);
    const vr_field *field = vr_node_type_field(type, name);
    field = field ? field : vr_node_type_output(type, name);
    return field ? field : vr_node_type_input(type, name);
}

static vr_status no_such_field(vr_world *world, const vr_node *node, const char *name, vr_access access)
{
    vr_label label = vr_node_label(node);
    const char *wanted = access == VR_IN ? "input" : access == VR_OUT ? "output" : "field";
    const vr_field *other = find_field(node->type, name, VR_INIT);
    if (other)
        return vr_world_fail(world, VR_BAD_CALL, "%s of %s is %s, and so no %s", other->name, label.chars,
                             vr_access_name(other->access), wanted);
    const char *nearest = vr_node_type_nearest(node->type, name, access);
    if (nearest)
        return vr_world_fail(world, VR_NOT_FOUND, "%s has no %s \"%s\"; try \"%s\"", label.chars, wanted,
                             name, nearest);
    return vr_world_fail(world, VR_NOT_FOUND, "%s has no %s \"%s\"", label.chars, wanted, name);
}

vr_status vr_world_field_of(vr_world *world, vr_node_id id, const char *name, vr_access access,
                            vr_node **node, const vr_field **field)
{
    VR_TRY(vr_world_node_of(world, id, node));
    if (!name)
        return vr_world_fail(world, VR_BAD_CALL, "the field's name is NULL");
    vr_node_write_back(*node);
    *field = find_field((*node)->type, name, access);
    return *field ? VR_OK : no_such_field(world, *node, name, access);
}

vr_status vr_world_find(vr_world *world, const char *name, vr_node_id *node)
{
    if (!world || !name || !node)
        return vr_world_fail(world, VR_BAD_CALL, "the name, or the place for the node, is NULL");
    *node = vr_world_id_of(world, vr_scope_find(world->graph->root, name));
    if (node->index != 0)
        return VR_OK;
    const char *nearest = vr_scope_nearest(world->graph->root, name);
    if (nearest)
        return vr_world_fail(world, VR_NOT_FOUND, "no node is named \"%s\"; try \"%s\"", name, nearest);
    return vr_world_fail(world, VR_NOT_FOUND, "no node is named \"%s\"; name one with DEF", name);
}

bool vr_world_next_node(const vr_world *world, vr_node_id *node)
{
    if (!world || !node)
        return false;
    for (size_t i = node->index; i < world->graph->nodes.count; i++) {
        const vr_node *next = world->graph->nodes.items[i];
        if (next && !(next->flags & (VR_NODE_DEAD | VR_NODE_TEMPLATE))) {
            *node = vr_world_id_of(world, next);
            return true;
        }
    }
    return false;
}

vr_status vr_world_describe_node(vr_world *world, vr_node_id node, vr_node_info *info)
{
    vr_node *found;
    VR_TRY(vr_world_node_of(world, node, &found));
    VR_TRY(vr_world_needs(world, info));
    *info = (vr_node_info){.type = found->type->name,
                           .name = found->name ? found->name : "",
                           .origin = vr_world_origin_of(world, found->place),
                           .field_count = found->type->field_count};
    return VR_OK;
}

static vr_field_info describe_field(const vr_node *node, const vr_field *field)
{
    const vr_type_info *type = &vr_types[field->type];
    return (vr_field_info){.name = field->name,
                           .type = type->name,
                           .holds = vr_content_of(field->type),
                           .is_list = vr_type_is_list(field->type),
                           .is_input = (field->access & VR_IN) != 0,
                           .is_output = (field->access & VR_OUT) != 0,
                           .count = vr_items_of(field->type, vr_node_value(node, field)).count,
                           .width = type->scalar == VR_SCALAR_IMAGE ? 0 : type->width};
}

vr_status vr_world_describe_field(vr_world *world, vr_node_id node, const char *field, vr_field_info *info)
{
    vr_node *found;
    const vr_field *row;
    VR_TRY(vr_world_field_of(world, node, field, VR_INIT, &found, &row));
    VR_TRY(vr_world_needs(world, info));
    *info = describe_field(found, row);
    return VR_OK;
}

vr_status vr_world_field_at(vr_world *world, vr_node_id node, size_t index, vr_field_info *info)
{
    vr_node *found;
    VR_TRY(vr_world_node_of(world, node, &found));
    VR_TRY(vr_world_needs(world, info));
    if (index >= found->type->field_count)
        return vr_world_fail(world, VR_NOT_FOUND, "%s has only %zu fields", vr_node_label(found).chars,
                             found->type->field_count);
    *info = describe_field(found, &found->type->fields[index]);
    return VR_OK;
}
