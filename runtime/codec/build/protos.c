/* PROTO and EXTERNPROTO declarations. */
#include "codec/build/builder.h"

#include "base/ascii.h"
#include "base/nearest.h"
#include "codec/versions.h"
#include "graph/proto.h"

#include <string.h>

bool vr_build_begin_proto(vr_builder *builder, const char *name, vr_place place)
{
    vr_graph *graph = builder->graph;
    if (!vr_within(&graph->quotas, VR_QUOTA_PROTO_NESTING, builder->scopes.count, graph->log, place))
        return false;
    if (!VR_RESERVE(builder->scopes, builder->scopes.count + 1) ||
        !VR_RESERVE(builder->nodes, builder->nodes.count + 1))
        return vr_out_of_memory(graph->log);

    vr_open_scope open = {.place = place, .first_node = builder->nodes.count};
    open.proto_name = vr_build_intern(builder, name);
    open.scope = open.proto_name ? vr_scope_create(graph, true) : NULL;
    if (!open.scope)
        return false;
    builder->scopes.items[builder->scopes.count++] = open;
    builder->nodes.items[builder->nodes.count++] =
        (vr_open_node){.first_declaration = builder->declarations.count, .first_link = builder->links.count};
    return true;
}

bool vr_build_begin_body(vr_builder *builder)
{
    vr_open_scope *open = &VR_LAST(builder->scopes);
    size_t first = VR_LAST(builder->nodes).first_declaration;
    vr_field *fields = vr_build_declared_fields(builder, first);
    if (!fields)
        return false;
    size_t count = builder->declarations.count - first;
    open->proto = vr_proto_create(builder->graph, open->proto_name, fields, count, open->place);
    free(fields);
    if (!open->proto)
        return false;

    /* The body goes on in the scope that has the interface's DEF names. */
    vr_scope_free(open->proto->body);
    open->proto->body = open->scope;
    vr_build_end_declarations(builder, first, open->proto->defaults);
    builder->nodes.count--;
    return true;
}

/* Text that a Script of this file parses later sees the PROTOs at the file's top. */
static bool keep_for_scripts(vr_builder *builder, vr_proto *proto)
{
    vr_file_record *record = vr_loader_record(builder->loader, builder->file);
    if (record && !record->protos)
        record->protos = vr_scope_create(builder->graph, true);
    if (!record || !record->protos)
        return false;
    return vr_scope_find_proto(record->protos, proto->type.name) || vr_scope_add_proto(record->protos, proto);
}

static bool publish(vr_builder *builder)
{
    vr_proto *proto = VR_LAST(builder->scopes).proto;
    size_t outer = builder->scopes.count - 2;
    bool ok = vr_proto_finish(proto) && vr_scope_add_proto(builder->scopes.items[outer].scope, proto) &&
              (outer > 0 || builder->stands_at_origin || keep_for_scripts(builder, proto));
    vr_build_leave_scope(builder);
    return ok;
}

bool vr_build_end_proto(vr_builder *builder)
{
    const vr_proto *proto = VR_LAST(builder->scopes).proto;
    for (size_t i = 0; i < proto->type.field_count; i++) {
        const vr_field *field = &proto->type.fields[i];
        if (!vr_build_convert_units(builder, &proto->type,
                                    (vr_slot){field, vr_node_value(proto->defaults, field)}))
            return false;
    }
    return vr_build_waiting_routes(builder) && publish(builder);
}

static const vr_node_type *definition_by_urn(vr_builder *builder, const vr_proto *external)
{
    for (size_t i = 0; i < external->url.count; i++) {
        const char *url = vr_past_blanks(vr_chars(external->url.items[i]));
        if (!vr_begins_with(url, VR_NODE_URN))
            continue;
        const char *name = url + strlen(VR_NODE_URN);
        const vr_node_type *type = vr_graph_find_type(builder->graph, name);
        if (type)
            return type;
        vr_build_warn(builder, external->place, "url ignored: there is no built-in node \"%.100s\"%s", name,
                      vr_hint(vr_graph_nearest_type(builder->graph, name)).chars);
    }
    return NULL;
}

/* With no name, the file's first PROTO is meant. */
static const vr_node_type *definition_in(vr_builder *builder, const vr_scope *library,
                                         const vr_url_search *search)
{
    const char *name = search->fragment;
    const vr_proto *named = *name ? vr_scope_find_proto(library, name) : NULL;
    if (named)
        return &named->type;
    vr_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < library->protos.count; i++) {
        const vr_proto *proto = library->protos.items[i];
        if (!*name && !proto->is_external)
            return &proto->type;
        vr_nearest_offer(&nearest, proto->type.name);
    }
    vr_build_warn(builder, search->node->place, "EXTERNPROTO %.100s: \"%.200s\" has no PROTO%s%.100s%s",
                  search->node->type->name, vr_buffer_chars(&search->path), *name ? " " : "", name,
                  vr_hint(*name ? vr_nearest_hint(&nearest) : NULL).chars);
    return NULL;
}

static const vr_node_type *find_definition(vr_builder *builder, const vr_proto *external)
{
    const vr_node_type *type = definition_by_urn(builder, external);
    vr_url_search search = vr_url_begin(external->defaults, &external->url, VR_SCENE_FILE);
    while (!type && !vr_loader_must_stop(builder->loader) && vr_url_next(&search)) {
        const vr_scope *library = vr_loader_library(builder->loader, &search);
        type = library ? definition_in(builder, library, &search) : NULL;
    }
    /* Older files declare as EXTERNPROTOs what are standard nodes by now. */
    if (!type && search.found == 0) {
        type = vr_graph_find_type(builder->graph, external->type.name);
        type = type && (type->not_implemented || type->declares_fields) ? NULL : type;
        search.exhausted = !type;
    }
    if (!type && external->url.count == 0) {
        vr_build_warn(builder, external->place, "EXTERNPROTO %.100s has no url, so its instances do nothing",
                      external->type.name);
    }
    vr_url_end(&search);
    return type;
}

static void compare_interfaces(vr_builder *builder, const vr_proto *external)
{
    const vr_node_type *definition = external->definition;
    for (size_t i = 1; i < external->type.field_count; i++) {
        const vr_field *field = &external->type.fields[i];
        if (vr_proto_counterpart(external, field))
            continue;
        const vr_field *real = vr_node_type_field(definition, field->name);
        if (!real) {
            vr_build_warn(builder, external->place,
                          "EXTERNPROTO %.100s: field %.100s does nothing, as %.100s has "
                          "none of that name%s",
                          external->type.name, field->name, definition->name,
                          vr_hint(vr_node_type_nearest(definition, field->name, VR_INIT)).chars);
        } else {
            vr_build_warn(builder, external->place,
                          "EXTERNPROTO %.100s: field %.100s does nothing, as it is %s %s "
                          "here but %s %s in its definition",
                          external->type.name, field->name, vr_access_name(field->access),
                          vr_types[field->type].name, vr_access_name(real->access),
                          vr_types[real->type].name);
        }
    }
}

bool vr_build_end_external(vr_builder *builder, const vr_MFString *url)
{
    if (!vr_build_begin_body(builder))
        return false;
    vr_proto *external = VR_LAST(builder->scopes).proto;
    external->is_external = true;
    vr_value_assign(VR_MFString, &external->url, url);

    const vr_node_type *definition = find_definition(builder, external);
    if (vr_loader_must_stop(builder->loader))
        return false;
    /* With no other url to keep, the declaration adds nothing to the built-in node of its name. */
    if (definition && !definition->proto && url->count == 1 &&
        vr_begins_with(vr_chars(url->items[0]), VR_NODE_URN) &&
        vr_build_lookup_type(builder, external->type.name, false) == definition) {
        vr_build_leave_scope(builder);
        return true;
    }
    if (definition) {
        vr_proto_define(external, definition);
        compare_interfaces(builder, external);
    }
    return publish(builder);
}

/* Where a field goes both to a Script and to another node, the other tells more about it. */
static const vr_is_statement *telling_link(const vr_proto *proto, const vr_field *field)
{
    const vr_is_statement *found = NULL;
    for (size_t i = proto->body->links.count; i-- > 0;) {
        const vr_is_statement *link = &proto->body->links.items[i];
        if (link->proto_field == field && (!found || !link->node->type->declares_fields))
            found = link;
    }
    return found;
}

const vr_field *vr_innermost_field(const vr_node_type *type, const vr_field *field)
{
    while (type->proto) {
        const vr_proto *proto = type->proto;
        const vr_is_statement *link = telling_link(proto, field);
        const vr_field *inner = proto->definition ? vr_proto_counterpart(proto, field)
                                : link            ? link->field
                                                  : NULL;
        if (!inner)
            break;
        type = link ? link->node->type : proto->definition;
        field = inner;
    }
    return field;
}
