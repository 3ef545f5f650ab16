/* PROTO declarations. instance.c makes the copies. */
#include "graph/field_index.h"
#include "graph/state.h"

/* Very many fields or statements cost as much as more nodes would, and count as such. */
enum { BYTES_OF_A_NODE = 2048, STATEMENTS_OF_A_NODE = 4 };

typedef struct declaration {
    vr_proto proto;
    vr_field rows[];
} declaration;

static bool furnish(declaration *made, const char *name, const vr_field *interface, size_t count)
{
    vr_proto *proto = &made->proto;
    made->rows[0] = (vr_field)VR_METADATA_ROW;
    proto->type = (vr_node_type){.name = vr_graph_intern(proto->graph, name),
                                 .component = "Core",
                                 .fields = made->rows,
                                 .field_count = 1,
                                 .size = sizeof(vr_instance),
                                 .proto = proto};
    if (!proto->type.name ||
        !vr_node_type_declare(proto->graph, &proto->type, made->rows + 1, interface, count))
        return false;
    vr_field_index_fill(&proto->type, made->rows);
    proto->body = vr_scope_create(proto->graph, true);
    proto->defaults = proto->body ? vr_node_create(proto->graph, &proto->type, proto->place, true) : NULL;
    return proto->defaults != NULL;
}

vr_proto *vr_proto_create(vr_graph *graph, const char *name, const vr_field *interface, size_t count,
                          vr_place place)
{
    declaration *made = calloc(1, sizeof *made + vr_field_index_room(count + 1));
    if (!made) {
        vr_out_of_memory(graph->log);
        return NULL;
    }
    vr_proto *proto = &made->proto;
    proto->graph = graph;
    proto->place = place;
    if (!furnish(made, name, interface, count)) {
        vr_scope_free(proto->body);
        free(made);
        return NULL;
    }
    proto->defaults->flags |= VR_NODE_DEFAULTS;
    proto->refs = 1;
    return proto;
}

void vr_proto_release(vr_proto *proto)
{
    if (!proto || --proto->refs > 0)
        return;
    vr_scope_free(proto->body);
    proto->body = NULL;
    vr_value_clear(VR_MFString, &proto->url);
    vr_node_type_release(proto->definition);
    VR_FREE(proto->members);
    vr_map_free(&proto->member_places);
    vr_node_release(proto->defaults);
}

bool vr_instance_has_default(const vr_node *instance, const vr_field *field)
{
    const vr_proto *proto = instance->type->proto;
    return proto && instance != proto->defaults &&
           vr_value_equal(field->type, vr_node_value(instance, field), vr_node_value(proto->defaults, field));
}

/* A node on the walk, and how far its children have been seen. */
typedef struct template_visit {
    vr_node *node;
    size_t field, item;
} template_visit;

typedef VR_ARRAY(template_visit) walk;

/* The default nodes of a nested instance belong to its own PROTO. False when none is left. */
static bool next_template_child(template_visit *at, vr_node **child)
{
    const vr_node_type *type = at->node->type;
    for (; at->field < type->field_count; at->field++, at->item = 0) {
        const vr_field *field = &type->fields[at->field];
        if (!vr_field_holds_nodes(field) || (at->item == 0 && vr_instance_has_default(at->node, field)))
            continue;
        vr_list children = vr_value_items(field->type, vr_node_value(at->node, field));
        if (at->item < children.count) {
            *child = ((vr_node **)children.items)[at->item++];
            return true;
        }
    }
    return false;
}

static bool enter_template(vr_proto *proto, walk *path, vr_node *node)
{
    if (!node || !(node->flags & VR_NODE_TEMPLATE) || vr_map_find(&proto->member_places, vr_key(node)))
        return true;
    return vr_map_add(&proto->member_places, vr_key(node)) && VR_PUSH(*path, (template_visit){.node = node});
}

static bool gather(vr_proto *proto, walk *path, vr_node *root)
{
    bool ok = enter_template(proto, path, root);
    while (ok && path->count > 0) {
        vr_node *child;
        if (next_template_child(&VR_LAST(*path), &child)) {
            ok = enter_template(proto, path, child);
        } else {
            vr_node *done = path->items[--path->count].node;
            vr_map_find(&proto->member_places, vr_key(done))->number = proto->members.count;
            ok = VR_PUSH(proto->members, done);
        }
    }
    return ok;
}

static bool gather_members(vr_proto *proto)
{
    const vr_scope *body = proto->body;
    walk path = {0};
    bool ok = gather(proto, &path, proto->defaults);
    if (ok)
        vr_map_remove(&proto->member_places, vr_key(proto->members.items[--proto->members.count]));
    for (size_t i = 0; ok && i < body->roots.count; i++)
        ok = gather(proto, &path, body->roots.items[i]);
    for (size_t i = 0; ok && i < body->routes.count; i++)
        ok = gather(proto, &path, body->routes.items[i].from.node) &&
             gather(proto, &path, body->routes.items[i].to.node);
    for (size_t i = 0; ok && i < body->imports.count; i++)
        ok = gather(proto, &path, body->imports.items[i].inline_node);
    VR_FREE(path);
    return ok || vr_out_of_memory(proto->graph->log);
}

static void count_in(vr_proto *proto, const vr_node_type *member)
{
    uint64_t nodes = 1 + member->size / BYTES_OF_A_NODE + (member->proto ? member->proto->expansion : 0);
    proto->expansion += nodes;
    if (proto->expansion > UINT64_MAX / 4)
        proto->expansion = UINT64_MAX / 4;
    if (member->proto && member->proto->nesting >= proto->nesting)
        proto->nesting = member->proto->nesting + 1;
}

bool vr_proto_finish(vr_proto *proto)
{
    if (proto->nesting > 0 || proto->is_external)
        return true;
    if (!gather_members(proto))
        return false;
    for (size_t i = 0; i < proto->members.count; i++) {
        const vr_node *member = proto->members.items[i];
        const vr_proto *nested = member->type->proto;
        if (nested && nested->nesting == 0 && !nested->is_external)
            return vr_fail(
                proto->graph->log, member->place,
                "PROTO %s is used inside its own declaration, so it would never end; remove this use",
                nested->type.name);
    }
    size_t statements = proto->body->links.count + proto->body->routes.count + proto->body->imports.count;
    size_t usual = proto->members.count * 2 * STATEMENTS_OF_A_NODE;
    proto->expansion = statements > usual ? (statements - usual) / STATEMENTS_OF_A_NODE : 0;
    proto->nesting = 1;
    for (size_t i = 0; i < proto->members.count; i++)
        count_in(proto, proto->members.items[i]->type);
    return true;
}

const vr_field *vr_proto_counterpart(const vr_proto *external, const vr_field *field)
{
    const vr_node_type *definition = external->definition;
    const vr_field *found = field->access == VR_IN    ? vr_node_type_input(definition, field->name)
                            : field->access == VR_OUT ? vr_node_type_output(definition, field->name)
                                                      : vr_node_type_field(definition, field->name);
    return found && found->type == field->type ? found : NULL;
}

void vr_proto_define(vr_proto *external, const vr_node_type *definition)
{
    if (!definition || external->definition || definition->proto == external)
        return;
    vr_node_type_retain(definition);
    external->definition = definition;
    external->nesting = 1;
    count_in(external, definition);
    for (size_t i = 1; i < external->type.field_count; i++) {
        const vr_field *field = &external->type.fields[i];
        const vr_field *inner = vr_proto_counterpart(external, field);
        const void *value = inner ? vr_field_default(external->graph, definition, inner) : NULL;
        if (value)
            vr_value_assign(field->type, vr_node_value(external->defaults, field), value);
    }
}
