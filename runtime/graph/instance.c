/* Expanding a PROTO instance: a copy of the template, joined to the instance by its IS statements. */
#include "graph/state.h"

typedef struct expansion {
    vr_node *instance;
    vr_scope *body;
    const vr_proto *proto;
    vr_node **copies;  /* by member; NULL for one that this instance does not need */
    vr_node **pending; /* the members whose copies lack their values */
    size_t pending_count;
} expansion;

static vr_node **copy_slot(const expansion *job, const vr_node *member)
{
    const vr_map_slot *slot = vr_map_find(&job->proto->member_places, vr_key(member));
    return slot ? &job->copies[slot->number] : NULL;
}

/* Turns a template node into its copy, which it makes if need be. Other nodes stay. False after an error. */
static bool translate(expansion *job, vr_node **node)
{
    vr_node **copy = copy_slot(job, *node);
    if (!copy)
        return true;
    if (!*copy) {
        *copy = vr_node_create(job->instance->graph, (*node)->type, (*node)->place, false);
        if (!*copy)
            return false;
        vr_node_set_name(*copy, (*node)->name);
        job->pending[job->pending_count++] = *node;
    }
    *node = *copy;
    return true;
}

static bool translate_field(expansion *job, vr_node *node, const vr_field *field)
{
    void *value = vr_node_value(node, field);
    size_t count = vr_value_items(field->type, value).count;
    if (field->type == VR_MFNode && !vr_list_edit(VR_MFNode, value, count))
        return vr_out_of_memory(node->graph->log);
    vr_node **items = vr_value_items(field->type, value).items;
    for (size_t i = 0; i < count; i++) {
        vr_node *copy = items[i];
        if (!translate(job, &copy))
            return false;
        vr_value_assign(VR_SFNode, &items[i], &copy);
    }
    return true;
}

static bool fill_pending(expansion *job)
{
    while (job->pending_count > 0) {
        const vr_node *member = job->pending[--job->pending_count];
        vr_node *copy = *copy_slot(job, member);
        for (size_t i = 0; i < member->type->field_count; i++) {
            const vr_field *field = &member->type->fields[i];
            if (!vr_field_holds_state(field))
                continue;
            vr_value_assign(field->type, vr_node_value(copy, field), vr_node_value(member, field));
            if (vr_field_holds_nodes(field) && !vr_instance_has_default(member, field) &&
                !translate_field(job, copy, field))
                return false;
        }
    }
    return true;
}

static bool copy_nodes(expansion *job)
{
    const vr_node_type *type = job->instance->type;
    for (size_t i = 1; i < type->field_count; i++)
        if (vr_field_holds_nodes(&type->fields[i]) && !translate_field(job, job->instance, &type->fields[i]))
            return false;
    const vr_scope *template = job->proto->body;
    if (!vr_list_edit(VR_MFNode, &job->body->roots, template->roots.count))
        return vr_out_of_memory(template->graph->log);
    for (size_t i = 0; i < template->roots.count; i++) {
        vr_node *root = template->roots.items[i];
        if (!translate(job, &root))
            return false;
        vr_value_assign(VR_SFNode, &job->body->roots.items[i], &root);
    }
    return fill_pending(job);
}

/* The copy if one was made, NULL if none was, and the node itself if it is no member. */
static vr_node *copy_of(const expansion *job, vr_node *node)
{
    vr_node *const *copy = copy_slot(job, node);
    return copy ? *copy : node;
}

static bool link_fields(vr_node *instance, const vr_field *outer, vr_node *node, const vr_field *inner)
{
    if (outer->type != inner->type)
        return true;
    if (vr_field_holds_state(outer) && vr_field_holds_state(inner))
        vr_value_assign(inner->type, vr_node_value(node, inner), vr_node_value(instance, outer));
    return vr_link(instance, outer, node, inner);
}

static bool copy_links(const expansion *job)
{
    const vr_scope *template = job->proto->body;
    for (size_t i = 0; i < template->links.count; i++) {
        vr_is_statement link = template->links.items[i];
        vr_node *const *copy = copy_slot(job, link.node);
        if (copy && *copy && !link_fields(job->instance, link.proto_field, *copy, link.field))
            return false;
    }
    return true;
}

/* Copies share their lists, but one that is checked or made into a mesh takes its time for each. */
static bool spend_on_lists(const vr_node *copy)
{
    const vr_node_type *type = copy->type;
    if (type->proto || (!type->finish && !type->role))
        return true;
    uint64_t items = 0;
    for (size_t i = 0; i < type->field_count; i++)
        if (vr_type_is_list(type->fields[i].type))
            items += ((const vr_list *)vr_node_value(copy, &type->fields[i]))->count;
    return vr_node_spend_values(copy, items);
}

static bool finish_copies(const expansion *job)
{
    for (size_t i = 0; i < job->proto->members.count; i++) {
        vr_node *copy = job->copies[i];
        if (copy && ((copy->name && !vr_scope_define_interned(job->body, copy->name, copy)) ||
                     !spend_on_lists(copy) || !vr_node_finish(copy)))
            return false;
    }
    return true;
}

/* An output that stands for an inputOutput field starts with its value: ISO/IEC 14772-1, 4.8.2. */
static void start_output(vr_node *instance, const vr_field *outer, const vr_node *node, const vr_field *inner)
{
    if (outer->access == VR_OUT && outer->type == inner->type &&
        (inner->access == VR_INOUT || node->type->proto))
        vr_value_assign(outer->type, vr_node_value(instance, outer), vr_node_value(node, inner));
}

/* After the copies are finished, so that the instances among them have started theirs. */
static void start_outputs(const expansion *job)
{
    const vr_scope *template = job->proto->body;
    for (size_t i = 0; i < template->links.count; i++) {
        vr_is_statement link = template->links.items[i];
        vr_node *const *copy = copy_slot(job, link.node);
        if (copy && *copy)
            start_output(job->instance, link.proto_field, *copy, link.field);
    }
}

static bool copy_statements(const expansion *job)
{
    const vr_scope *template = job->proto->body;
    for (size_t i = 0; i < template->imports.count; i++) {
        vr_import import = template->imports.items[i];
        import.inline_node = copy_of(job, import.inline_node);
        if (import.inline_node && !vr_scope_add_import(job->body, import))
            return false;
    }
    for (size_t i = 0; i < template->routes.count; i++) {
        vr_route_statement route = template->routes.items[i];
        route.from.node = copy_of(job, route.from.node);
        route.to.node = copy_of(job, route.to.node);
        if (route.from.import || route.to.import) {
            if (!vr_scope_add_route(job->body, route))
                return false;
        } else if (route.from.node && route.to.node &&
                   !vr_route_add(route.from.node, route.from.field, route.to.node, route.to.field)) {
            return false;
        }
    }
    return true;
}

static bool expand_template(vr_instance *instance)
{
    const vr_proto *proto = instance->base.type->proto;
    size_t count = proto->members.count;
    vr_node **room = calloc(2 * count + 1, sizeof *room);
    if (!room)
        return vr_out_of_memory(proto->graph->log);
    expansion job = {.instance = &instance->base,
                     .body = instance->body,
                     .proto = proto,
                     .copies = room,
                     .pending = room + count};
    bool ok = copy_nodes(&job) && copy_links(&job) && finish_copies(&job) && copy_statements(&job);
    if (ok)
        start_outputs(&job);
    for (size_t i = 0; i < count; i++)
        vr_node_release(job.copies[i]);
    free(room);
    return ok;
}

/* The body of an EXTERNPROTO's instance is one node of its definition. */
static bool expand_external(vr_instance *instance)
{
    vr_node *outer = &instance->base;
    const vr_proto *proto = outer->type->proto;
    vr_node *inner = vr_node_create(proto->graph, proto->definition, outer->place, false);
    bool ok = inner && vr_scope_add_root(instance->body, inner);
    if (ok)
        vr_node_set_name(inner, outer->name);
    for (size_t i = 1; ok && i < proto->type.field_count; i++) {
        const vr_field *field = &proto->type.fields[i];
        const vr_field *counterpart = vr_proto_counterpart(proto, field);
        ok = !counterpart || link_fields(outer, field, inner, counterpart);
    }
    ok = ok && vr_node_finish(inner);
    /* Default nodes went in as templates, and come back as that node's copies. */
    for (size_t i = 1; ok && i < proto->type.field_count; i++) {
        const vr_field *field = &proto->type.fields[i];
        const vr_field *counterpart = vr_proto_counterpart(proto, field);
        if (counterpart)
            start_output(outer, field, inner, counterpart);
        if (counterpart && vr_field_holds_nodes(field) && vr_field_holds_state(counterpart))
            vr_value_assign(field->type, vr_node_value(outer, field), vr_node_value(inner, counterpart));
    }
    vr_node_release(inner);
    return ok;
}

bool vr_instance_expand(vr_instance *instance)
{
    const vr_proto *proto = instance->base.type->proto;
    vr_graph *graph = proto->graph;
    vr_graph_state *state = graph->state;
    vr_place place = instance->base.place;
    if (instance->body)
        return true;
    /* Inlines in bodies nest instances that no count of templates foresees, hence the depth. */
    uint64_t nodes = graph->nodes.count - state->free_indices.count + proto->expansion;
    if (!vr_within(&graph->quotas, VR_QUOTA_NODES, nodes, graph->log, place) ||
        !vr_may_recurse(&graph->quotas, VR_QUOTA_PROTO_NESTING, (uint64_t)state->expanding + proto->nesting,
                        graph->log, place))
        return false;
    instance->body = vr_scope_create(graph, false);
    if (!instance->body || proto->nesting == 0)
        return instance->body != NULL;
    state->expanding++;
    bool ok = proto->definition ? expand_external(instance) : expand_template(instance);
    state->expanding--;
    return ok;
}

void vr_instance_dispose(vr_instance *instance)
{
    vr_scope_free(instance->body);
    instance->body = NULL;
}
