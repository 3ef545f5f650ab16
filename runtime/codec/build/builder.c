#include "codec/build/builder.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_SIZE = 768, MOST_WARNINGS = 1000 };

#define NOT_QUOTED \
    "as the file is not known to be a scene; begin it with <X3D>, #X3D V4.0 utf8 or #VRML V2.0 utf8"

bool vr_build_begin(vr_builder *builder, vr_scope *scope)
{
    builder->version = VR_X3D_4_0;
    builder->length_factor = builder->angle_factor = 1;
    return VR_PUSH(builder->scopes, (vr_open_scope){.scope = scope}) || vr_out_of_memory(builder->graph->log);
}

bool vr_build_end(vr_builder *builder)
{
    return vr_build_waiting_routes(builder);
}

void vr_build_leave_scope(vr_builder *builder)
{
    vr_open_scope *open = &VR_LAST(builder->scopes);
    for (size_t i = 0; i < open->routes.count; i++) {
        vr_node_release(open->routes.items[i].from.node);
        vr_node_release(open->routes.items[i].to.node);
    }
    VR_FREE(open->routes);
    vr_map_free(&open->imports);
    if (open->proto)
        vr_proto_release(open->proto);
    else if (open->proto_name)
        vr_scope_free(open->scope);
    builder->scopes.count--;
}

void vr_build_free(vr_builder *builder)
{
    vr_build_end_declarations(builder, 0, NULL);
    for (size_t i = 0; i < builder->nodes.count; i++)
        vr_node_release(builder->nodes.items[i].node);
    for (size_t i = 0; i < builder->holders.count; i++)
        vr_node_release(builder->holders.items[i]);
    while (builder->scopes.count > 0)
        vr_build_leave_scope(builder);
    VR_FREE(builder->nodes);
    VR_FREE(builder->scopes);
    VR_FREE(builder->declarations);
    VR_FREE(builder->links);
    VR_FREE(builder->holders);
}

const char *vr_build_intern(vr_builder *builder, const char *name)
{
    const char *interned = vr_names_intern(&builder->graph->names, name, strlen(name));
    if (!interned)
        vr_out_of_memory(builder->graph->log);
    return interned;
}

bool vr_build_fail(vr_builder *builder, vr_place place, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    if (builder->must_not_quote)
        snprintf(message, sizeof message, "this is no X3D or VRML97, and is not quoted, " NOT_QUOTED);
    if (!builder->source->is_optional)
        return vr_fail(builder->graph->log, place, "%s", message);
    vr_warn(builder->graph->log, place, "%s not loaded: %s", builder->source->text ? "text" : "file",
            message);
    return false;
}

bool vr_build_is_silent(const vr_builder *builder)
{
    return builder->loader->warnings > MOST_WARNINGS;
}

bool vr_build_warn(vr_builder *builder, vr_place place, const char *format, ...)
{
    builder->loader->bytes_read += VR_MISTAKE_COST;
    if (vr_build_is_silent(builder))
        return true;
    if (builder->must_not_quote) {
        vr_warn(builder->graph->log, vr_build_place(builder, 1, 1),
                "its mistakes are not quoted, " NOT_QUOTED);
        return true;
    }
    if (++builder->loader->warnings > MOST_WARNINGS) {
        vr_warn(builder->graph->log, place, "more warnings are left out; mend the first %d", MOST_WARNINGS);
        return true;
    }
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    vr_warn(builder->graph->log, place, "%s", message);
    return true;
}

vr_label vr_build_name_hint(vr_builder *builder, const char *name)
{
    const vr_scope *scope = VR_LAST(builder->scopes).scope;
    return vr_hint(vr_build_is_silent(builder) ? NULL : vr_scope_nearest(scope, name));
}

vr_label vr_build_label(const vr_builder *builder)
{
    const vr_open_node *top = vr_build_top(builder);
    if (top && top->node)
        return vr_node_label(top->node);
    vr_label label = {"the scene"};
    if (VR_LAST(builder->scopes).proto_name)
        snprintf(label.chars, sizeof label.chars, "PROTO %.100s", VR_LAST(builder->scopes).proto_name);
    return label;
}
