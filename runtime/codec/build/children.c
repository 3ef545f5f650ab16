/* Which field of its parent a node goes into. */
#include "codec/build/builder.h"

#include <string.h>

const vr_node_type *vr_built_in_type(const vr_node_type *type)
{
    while (type && type->proto) {
        const vr_MFNode *roots = &type->proto->body->roots;
        if (type->proto->is_external)
            type = type->proto->definition;
        else
            type = roots->count > 0 ? roots->items[0]->type : NULL;
    }
    return type && type->extends ? type->extends : type;
}

static uint64_t pair_key(const void *a, const void *b)
{
    return vr_hash_number(vr_key(a), vr_key(b)) | 1;
}

static bool takes_nodes(const vr_field *field)
{
    return field && vr_is_node_type(field->type) && vr_has_initial_value(field);
}

/* `kind` is a built-in type, or NULL for one that is unknown and so fits anywhere. */
static bool accepts(vr_builder *builder, const vr_field *field, const vr_node_type *kind)
{
    if (!field->accepts || !kind)
        return true;
    uint64_t key = pair_key(field->accepts, kind);
    if (vr_map_find(&builder->loader->accepted, key))
        return true;
    if (!vr_field_accepts(field, kind))
        return false;
    if (!vr_map_add(&builder->loader->accepted, key))
        vr_out_of_memory(builder->graph->log);
    return true;
}

void vr_build_aim(vr_builder *builder, vr_slot slot)
{
    vr_open_node *top = &VR_LAST(builder->nodes);
    top->target = slot;
    if (slot.field && (slot.field->type == VR_SFNode || (top->node && top->node->type->proto)))
        vr_value_clear(slot.field->type, slot.value);
}

static const vr_field *default_container(const vr_builder *builder, const vr_node *parent,
                                         const vr_node_type *kind)
{
    const char *name = kind && kind->container ? kind->container : "children";
    if (kind && !strncmp(kind->name, "Metadata", strlen("Metadata"))) {
        /* X3D 4.0 changed the default from "metadata" to "value". */
        bool in_set = !strcmp(parent->type->name, "MetadataSet");
        name = in_set && (builder->version >= VR_X3D_4_0 || parent->metadata) ? "value" : "metadata";
    }
    return vr_node_type_field(parent->type, name);
}

/* The first field that accepts it and has room, else the first that accepts it. */
static const vr_field *fitting_field(vr_builder *builder, const vr_node *parent, const vr_node_type *kind,
                                     size_t *count)
{
    const vr_field *first = NULL;
    const vr_field *first_free = NULL;
    for (size_t i = 0; kind && i < parent->type->field_count; i++) {
        const vr_field *field = &parent->type->fields[i];
        if (!takes_nodes(field) || !field->accepts || !accepts(builder, field, kind))
            continue;
        ++*count;
        first = first ? first : field;
        if (!first_free && (field->type == VR_MFNode || !*(vr_node **)vr_node_value(parent, field)))
            first_free = field;
    }
    return first_free ? first_free : first;
}

static const vr_field *choose_field(vr_builder *builder, const vr_node *parent, const vr_node *child,
                                    const char *container, vr_place place)
{
    const vr_node_type *kind = vr_built_in_type(child->type);
    const vr_field *named = container ? vr_node_type_field(parent->type, container) : NULL;
    if (takes_nodes(named) && accepts(builder, named, kind))
        return named;

    size_t fitting = 1;
    const vr_field *field = default_container(builder, parent, kind);
    if (!takes_nodes(field) || !accepts(builder, field, kind)) {
        named = container ? named : field;
        fitting = 0;
        field = fitting_field(builder, parent, kind, &fitting);
    }
    if (!field)
        return takes_nodes(named) ? named : NULL;
    if (container && !vr_same_letters(container, field->name)) {
        vr_build_warn(builder, place,
                      "%s has no field \"%.100s\" that takes %s, so it goes into %s; write "
                      "containerField=\"%s\"",
                      vr_node_label(parent).chars, container, vr_node_label(child).chars, field->name,
                      field->name);
    } else if (!container && fitting > 1) {
        vr_build_warn(builder, place,
                      "%s fits several fields of %s, and goes into %s; give it a containerField",
                      vr_node_label(child).chars, vr_node_label(parent).chars, field->name);
    }
    return field;
}

/* What an author most likely forgot around a node that does not belong where it is. */
static const char *advice(const vr_node_type *kind)
{
    const char *container = kind && kind->container ? kind->container : "";
    if (!strcmp(container, "geometry") || !strcmp(container, "appearance"))
        return "; put it in a Shape";
    if (!strcmp(container, "material") || !strcmp(container, "texture") ||
        !strcmp(container, "textureTransform"))
        return "; put it in an Appearance";
    return "";
}

static bool put_child(vr_builder *builder, vr_slot slot, vr_node *child, vr_place place)
{
    const vr_field *field = slot.field;
    const vr_node_type *kind = vr_built_in_type(child->type);
    bool accepted = accepts(builder, field, kind);
    if (!accepted) {
        vr_build_warn(builder, place, "%s has no effect here: %s of %s takes %s%s",
                      vr_node_label(child).chars, field->name, vr_build_label(builder).chars, field->accepts,
                      advice(kind));
    }
    if (field->type == VR_MFNode)
        return vr_list_append(VR_MFNode, slot.value, &child) || vr_out_of_memory(builder->graph->log);

    const vr_node *earlier = *(vr_node **)slot.value;
    if (earlier && !accepted)
        return true;
    if (earlier) {
        vr_build_warn(builder, place, "%s of %s holds only one node, so %s replaces the %s before it",
                      field->name, vr_build_label(builder).chars, vr_node_label(child).chars,
                      vr_node_label(earlier).chars);
    }
    vr_value_assign(VR_SFNode, slot.value, &child);
    return true;
}

static bool add_root(vr_builder *builder, vr_node *node, vr_place place)
{
    static const vr_field roots = {.accepts = "X3DChildNode|X3DMetadataObject|LayerSet"};
    vr_scope *scope = VR_LAST(builder->scopes).scope;
    const vr_node_type *kind = vr_built_in_type(node->type);
    /* A node with a name may stand there only to be used later. */
    if (!scope->is_template && !builder->stands_at_origin && !node->name && !accepts(builder, &roots, kind)) {
        vr_build_warn(builder, place, "%s has no effect at the top of a scene%s", vr_node_label(node).chars,
                      advice(kind));
    }
    return vr_scope_add_root(scope, node);
}

bool vr_build_attach(vr_builder *builder, vr_node *child, const char *container, vr_place place)
{
    const vr_open_node *top = vr_build_top(builder);
    if (!top)
        return add_root(builder, child, place);
    if (top->target.field)
        return put_child(builder, top->target, child, place);

    const vr_node *parent = top->node;
    const vr_field *field = parent ? choose_field(builder, parent, child, container, place) : NULL;
    if (!field) {
        return vr_build_warn(builder, place, "%s ignored: %s has no field that takes it%s",
                             vr_node_label(child).chars, vr_build_label(builder).chars,
                             advice(vr_built_in_type(child->type)));
    }
    vr_slot slot = {field, vr_node_value(parent, field)};
    const vr_proto *proto = parent->type->proto;
    if (proto && vr_value_equal(field->type, slot.value, vr_node_value(proto->defaults, field)))
        vr_value_clear(field->type, slot.value);
    return put_child(builder, slot, child, place);
}
