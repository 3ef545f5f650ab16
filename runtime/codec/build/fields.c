/* The fields of the innermost open node: values, declarations and IS. */
#include "codec/build/builder.h"

#include "base/nearest.h"
#include "codec/versions.h"
#include "graph/proto.h"

#include <string.h>

enum { MOST_DECLARED_FIELDS = 4096 };

static vr_declaration *find_declaration(const vr_builder *builder, const char *name)
{
    for (size_t i = VR_LAST(builder->nodes).first_declaration; i < builder->declarations.count; i++) {
        if (!strcmp(builder->declarations.items[i]->field.name, name))
            return builder->declarations.items[i];
    }
    return NULL;
}

const vr_field *vr_build_lookup_field(const vr_builder *builder, const char *name)
{
    return vr_node_type_field(VR_LAST(builder->nodes).node->type, name);
}

static const vr_field *field_in_any_case(vr_builder *builder, const char *name, vr_place place)
{
    const vr_node_type *type = VR_LAST(builder->nodes).node->type;
    for (size_t i = 0; i < type->field_count; i++) {
        const vr_field *field = &type->fields[i];
        if (!vr_same_letters(field->name, name))
            continue;
        if (!builder->any_case)
            vr_build_warn(builder, place, "\"%s\" is read as %s; letter case counts in names", name,
                          field->name);
        return field;
    }
    return NULL;
}

static void warn_of_unknown_field(vr_builder *builder, const char *what, const char *name, vr_place place)
{
    builder->loader->bytes_read += VR_MISTAKE_COST;
    if (vr_build_is_silent(builder))
        return;
    const vr_node_type *type = VR_LAST(builder->nodes).node->type;
    const char *nearest = vr_node_type_nearest(type, name, VR_INIT);
    bool wants_system = !nearest && vr_node_type_field(type, "children") &&
                        (!strcmp(name, "key") || !strcmp(name, "keyScope") || !strcmp(name, "matchParent"));
    vr_build_warn(
        builder, place, "%s ignored: %s has no field \"%.100s\"%s", what, vr_build_label(builder).chars, name,
        wants_system ? "; only a vob system has one, so try \"VobTransform\"" : vr_hint(nearest).chars);
}

vr_slot vr_build_slot(vr_builder *builder, const char *name, vr_place place)
{
    const vr_field *field = vr_build_lookup_field(builder, name);
    if (!field)
        field = field_in_any_case(builder, name, place);
    if (!field) {
        warn_of_unknown_field(builder, "value", name, place);
    } else if (!vr_has_initial_value(field)) {
        vr_build_warn(builder, place, "value ignored: %s of %s is %s, so only a ROUTE can use it",
                      field->name, vr_build_label(builder).chars, vr_access_name(field->access));
    } else {
        return (vr_slot){field, vr_node_value(VR_LAST(builder->nodes).node, field)};
    }
    return (vr_slot){0};
}

bool vr_access_find(const char *word, vr_access *access)
{
    for (vr_access each = VR_INIT; each <= VR_INOUT; each++) {
        if (vr_same_letters(word, vr_vrml97_access_name(each)) ||
            vr_same_letters(word, vr_access_name(each))) {
            *access = each;
            return true;
        }
    }
    return false;
}

static bool find_type(vr_builder *builder, const char *type_name, const char *name, vr_place place,
                      vr_type *type)
{
    if (vr_type_find(type_name, type))
        return true;
    vr_nearest nearest = {.wanted = type_name};
    for (size_t i = 0; i < VR_TYPE_COUNT; i++)
        vr_nearest_offer(&nearest, vr_types[i].name);
    if (builder->any_case && nearest.best && vr_same_letters(nearest.best, type_name))
        return vr_type_find(nearest.best, type);
    vr_build_warn(builder, place, "field \"%.100s\" ignored: there is no type \"%.60s\"%s", name, type_name,
                  vr_hint(vr_nearest_hint(&nearest)).chars);
    return false;
}

bool vr_build_declare(vr_builder *builder, vr_access access, const char *type_name, const char *name,
                      vr_place place, vr_slot *slot)
{
    *slot = (vr_slot){0};
    const vr_open_node *top = &VR_LAST(builder->nodes);
    if (top->node && !top->node->type->declares_fields) {
        return vr_build_warn(builder, place,
                             "field \"%.100s\" ignored: %s cannot declare fields, as a Script "
                             "or a PROTO can",
                             name, vr_build_label(builder).chars);
    }
    if (find_declaration(builder, name) || (top->node && !strcmp(name, "url"))) {
        return vr_build_warn(builder, place, "field \"%.100s\" ignored: %s has one of that name already",
                             name, vr_build_label(builder).chars);
    }
    if (builder->declarations.count - top->first_declaration == MOST_DECLARED_FIELDS) {
        return vr_build_fail(builder, place, "%s declares more than %d fields", vr_build_label(builder).chars,
                             MOST_DECLARED_FIELDS);
    }
    vr_field field = {.access = access};
    if (!find_type(builder, type_name, name, place, &field.type))
        return true;
    field.name = vr_build_intern(builder, name);
    if (!field.name)
        return false;

    vr_declaration *declaration = calloc(1, sizeof *declaration);
    if (!declaration || !VR_PUSH(builder->declarations, declaration)) {
        free(declaration);
        return vr_out_of_memory(builder->graph->log);
    }
    declaration->field = field;
    *slot = (vr_slot){&declaration->field, &declaration->value};
    vr_value_assign(field.type, slot->value, vr_type_default(field.type));
    return true;
}

vr_field *vr_build_declared_fields(vr_builder *builder, size_t first)
{
    size_t count = builder->declarations.count - first;
    vr_field *fields = calloc(count + 1, sizeof *fields);
    if (!fields)
        vr_out_of_memory(builder->graph->log);
    for (size_t i = 0; fields && i < count; i++)
        fields[i] = builder->declarations.items[first + i]->field;
    return fields;
}

void vr_build_end_declarations(vr_builder *builder, size_t first, vr_node *node)
{
    for (size_t i = first; i < builder->declarations.count; i++) {
        vr_declaration *declaration = builder->declarations.items[i];
        const vr_field *field = node ? vr_node_type_field(node->type, declaration->field.name) : NULL;
        if (field && field->type == declaration->field.type)
            vr_value_assign(field->type, vr_node_value(node, field), &declaration->value);
        vr_value_clear(declaration->field.type, &declaration->value);
        free(declaration);
    }
    builder->declarations.count = first;
}

/* A url that a PROTO hands on to a node of another file still counts from this one. */
static bool note_urls(vr_builder *builder, const vr_MFString *urls)
{
    for (size_t i = 0; i < urls->count; i++) {
        if (!vr_loader_note_url(builder->loader, urls->items[i], builder->file))
            return false;
    }
    return true;
}

bool vr_build_store(vr_builder *builder, vr_slot slot, vr_any *value, vr_place place)
{
    const vr_field *field = slot.field;
    const vr_node *node = VR_LAST(builder->nodes).node;
    vr_value_clear(field->type, slot.value);
    memcpy(slot.value, value, vr_types[field->type].size);

    /* An interface's values are converted once its body has told what they measure. */
    if (node && !vr_build_convert_units(builder, node->type, slot))
        return false;
    if (field->range && !vr_field_in_range(field, slot.value)) {
        vr_build_warn(builder, place, "%s: %s is outside its range %s; it is kept as written",
                      vr_build_label(builder).chars, field->name, field->range);
    }
    if (node && !vr_loader_note_given(builder->loader, node, field))
        return false;
    if (field->type == VR_MFString && builder->loader->has_libraries && (!node || node->type->proto))
        return note_urls(builder, slot.value);
    return true;
}

static const vr_field *linked_field(vr_builder *builder, const char *name, const vr_field *outer,
                                    vr_place place)
{
    const vr_node_type *type = VR_LAST(builder->nodes).node->type;
    const vr_declaration *declaration = find_declaration(builder, name);
    const vr_field *field = declaration ? &declaration->field : vr_node_type_field(type, name);
    /* Where there is both an x and a set_x, the one that takes events is meant. */
    if (!declaration && (!field || (outer->access == VR_IN && !(field->access & VR_IN)))) {
        const vr_field *input = vr_node_type_input(type, name);
        field = input ? input : field;
    }
    if (!field)
        field = vr_node_type_output(type, name);
    return field ? field : field_in_any_case(builder, name, place);
}

/* Looser than the standard: it is enough that a value or an event can pass. */
static bool can_link(const vr_field *inner, const vr_field *outer)
{
    return (inner->access & outer->access) || (vr_has_initial_value(inner) && vr_has_initial_value(outer));
}

bool vr_build_link(vr_builder *builder, const char *field_name, const char *proto_field_name, vr_place place)
{
    const vr_open_scope *open = &VR_LAST(builder->scopes);
    vr_node *node = VR_LAST(builder->nodes).node;
    if (!open->proto || !node)
        return vr_build_warn(builder, place, "IS ignored: it belongs on a node in the body of a PROTO");
    const vr_field *outer = vr_node_type_field(&open->proto->type, proto_field_name);
    if (!outer)
        outer = vr_node_type_input(&open->proto->type, proto_field_name);
    if (!outer)
        outer = vr_node_type_output(&open->proto->type, proto_field_name);
    if (!outer) {
        return vr_build_warn(
            builder, place, "IS ignored: PROTO %.100s has no field \"%.100s\"%s", open->proto_name,
            proto_field_name,
            vr_hint(vr_node_type_nearest(&open->proto->type, proto_field_name, VR_INIT)).chars);
    }
    const vr_field *inner = linked_field(builder, field_name, outer, place);
    if (!inner) {
        warn_of_unknown_field(builder, "IS", field_name, place);
        return true;
    }
    if (inner->type != outer->type || !can_link(inner, outer)) {
        return vr_build_warn(builder, place,
                             "IS ignored: %s of %s is %s %s, but the PROTO's %s is %s %s; make "
                             "them alike",
                             inner->name, vr_node_label(node).chars, vr_access_name(inner->access),
                             vr_types[inner->type].name, outer->name, vr_access_name(outer->access),
                             vr_types[outer->type].name);
    }
    if (node->type->declares_fields)
        return VR_PUSH(builder->links, (vr_waiting_link){inner->name, outer}) ||
               vr_out_of_memory(builder->graph->log);
    return vr_scope_add_link(open->scope, (vr_is_statement){node, inner, outer});
}
