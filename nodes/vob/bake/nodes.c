/* Making the nodes of a baked scene. */
#include "field/parse.h"
#include "nodes/vob/bake/state.h"

#include <stdio.h>
#include <string.h>

bool vr_bake_check(vr_baker *baker, bool allocated)
{
    if (!allocated && !baker->failed) {
        baker->failed = true;
        vr_out_of_memory(baker->graph->log);
    }
    return allocated;
}

vr_bake_record *vr_bake_record_of(vr_baker *baker, const vr_node *node)
{
    static const vr_bake_record fresh = {.first_replacement = VR_NONE, .first_route = VR_NONE};
    vr_map_slot *slot = node && vr_bake_check(baker, VR_RESERVE(baker->records, baker->records.count + 1))
                            ? vr_map_add(&baker->record_of, vr_key(node))
                            : NULL;
    if (!node || !vr_bake_check(baker, slot != NULL)) {
        baker->spare = fresh;
        return &baker->spare;
    }
    if (slot->number == 0) {
        baker->records.items[baker->records.count++] = fresh;
        slot->number = baker->records.count;
    }
    return &baker->records.items[slot->number - 1];
}

uint32_t vr_bake_flags(const vr_baker *baker, const vr_node *node)
{
    const vr_map_slot *slot = node ? vr_map_find(&baker->record_of, vr_key(node)) : NULL;
    return slot ? baker->records.items[slot->number - 1].flags : 0;
}

bool vr_bake_descend(vr_baker *baker, const vr_node *node)
{
    vr_graph *graph = baker->graph;
    if (!baker->failed &&
        !vr_may_recurse(&graph->quotas, VR_QUOTA_NESTING, baker->depth + 1, graph->log, node->place))
        baker->failed = true;
    baker->depth += !baker->failed;
    return !baker->failed;
}

vr_node *vr_bake_make_typed(vr_baker *baker, const vr_node_type *type)
{
    if (baker->failed || !vr_bake_check(baker, VR_RESERVE(baker->made, baker->made.count + 1)))
        return NULL;
    vr_node *node = vr_node_create(baker->graph, type, baker->place, false);
    if (node)
        baker->made.items[baker->made.count++] = node;
    baker->failed = !node;
    return node;
}

vr_node *vr_bake_make(vr_baker *baker, const char *type)
{
    return vr_bake_make_typed(baker, vr_graph_find_type(baker->graph, type));
}

vr_node *vr_bake_copy(vr_baker *baker, const vr_node *old)
{
    vr_node *copy = vr_bake_make_typed(baker, old->type);
    if (!copy)
        return NULL;
    copy->place = old->place;
    for (size_t i = 0; i < old->type->field_count; i++) {
        const vr_field *field = &old->type->fields[i];
        vr_value_assign(field->type, vr_node_value(copy, field), vr_node_value(old, field));
    }
    vr_bake_replace(baker, old, copy, NULL);
    return copy;
}

void vr_bake_replace(vr_baker *baker, const vr_node *old, vr_node *node, const char *fields)
{
    vr_bake_record *record = vr_bake_record_of(baker, old);
    if (fields)
        record->flags |= VR_BAKE_REPLACED;
    if (node && vr_bake_check(baker, VR_PUSH(baker->replacements,
                                             (vr_replacement){node, fields, record->first_replacement})))
        record->first_replacement = (uint32_t)baker->replacements.count - 1;
}

void vr_bake_name(vr_baker *baker, vr_node *node, const char *name)
{
    if (!node || baker->failed)
        return;
    char text[160];
    snprintf(text, sizeof text, "%.120s", name);
    const char *wanted = vr_names_intern(&baker->graph->names, text, strlen(text));
    const char *free_name = wanted;
    while (free_name &&
           (vr_map_find(&baker->named, vr_key(free_name)) || vr_scope_find(baker->graph->root, free_name))) {
        vr_map_slot *uses = vr_map_add(&baker->named, vr_key(wanted));
        if (!vr_bake_check(baker, uses != NULL))
            return;
        snprintf(text, sizeof text, "%s_%zu", wanted, ++uses->number + 1);
        free_name = vr_names_intern(&baker->graph->names, text, strlen(text));
    }
    if (vr_bake_check(baker, free_name && vr_map_add(&baker->named, vr_key(free_name))))
        node->name = free_name;
}

void vr_bake_set(vr_node *node, const char *name, const void *value)
{
    const vr_field *field = node ? vr_node_type_field(node->type, name) : NULL;
    if (field && value)
        vr_value_assign(field->type, vr_node_value(node, field), value);
}

void vr_bake_parse(vr_baker *baker, vr_node *node, const char *name, const char *text)
{
    const vr_field *field = node ? vr_node_type_field(node->type, name) : NULL;
    if (field)
        vr_bake_check(baker,
                      vr_value_parse(field->type, vr_node_value(node, field), text, VR_SYNTAX_CLASSIC).ok);
}

void vr_bake_set_pose(vr_node *transform, const vr_pose *pose)
{
    vr_bake_set(transform, "translation", &pose->translation);
    vr_bake_set(transform, "rotation", &pose->rotation);
    vr_bake_set(transform, "scale", &pose->scale);
    vr_bake_set(transform, "scaleOrientation", &pose->scale_orientation);
}

void vr_bake_add_child(vr_baker *baker, vr_node *parent, vr_node *child)
{
    if (parent && child)
        vr_bake_check(baker, vr_list_append(VR_MFNode, vr_node_value_named(parent, "children"), &child));
}

void vr_bake_close_gaps(vr_baker *baker, vr_node *node)
{
    /* Where a place in the list has a meaning, an empty Group keeps it. */
    bool counts_places = vr_node_value_named(node, "whichChoice") || vr_node_value_named(node, "range");
    for (size_t i = 0; node && i < node->type->field_count; i++) {
        const vr_field *field = &node->type->fields[i];
        vr_MFNode *list = vr_node_value(node, field);
        if (field->type != VR_MFNode || !vr_bake_check(baker, vr_list_edit(VR_MFNode, list, list->count)))
            continue;
        size_t kept = 0;
        for (size_t k = 0; k < list->count; k++) {
            vr_node *child = list->items[k];
            if (!child && counts_places) {
                child = vr_bake_make(baker, "Group");
                vr_node_retain(child);
            }
            list->items[k] = NULL;
            if (child)
                list->items[kept++] = child;
        }
        vr_bake_check(baker, vr_list_edit(VR_MFNode, list, kept));
    }
}

void vr_bake_route(vr_baker *baker, vr_node *from, const char *output, vr_node *to, const char *input)
{
    if (!from || !to)
        return;
    vr_route_statement route = {.from = {.node = from, .field = vr_node_type_output(from->type, output)},
                                .to = {.node = to, .field = vr_node_type_input(to->type, input)},
                                .place = baker->place};
    vr_bake_check(baker, VR_PUSH(baker->routes, route));
}

void vr_bake_add_undrawn(vr_baker *baker, vr_node *node)
{
    if (node)
        vr_bake_check(baker, VR_PUSH(baker->undrawn, node));
}
