/* VRML97 and X3D Classic. It recurses, with small frames, as deep as the quota of nesting allows. */
#include "codec/write/writer.h"

#include "codec/build/builder.h"
#include "codec/versions.h"
#include "field/print.h"

#include <string.h>

enum { LINE_LENGTH = 100 };

static void write_node(vr_writer *writer, const vr_node *node);
static void write_statements(vr_writer *writer, const vr_scope *scope);

static bool is_vrml97(const vr_writer *writer)
{
    return writer->encoding == VR_ENCODING_VRML97;
}

/* Long lists of numbers are broken between items. */
static void write_plain_value(vr_writer *writer, vr_type type, const void *value)
{
    vr_buffer_clear(&writer->value);
    vr_value_print(&writer->value, type, value, VR_SYNTAX_CLASSIC);
    const char *rest = vr_buffer_chars(&writer->value);
    const char *end = rest + writer->value.length;
    writer->indent++;
    while (vr_types[type].scalar != VR_SCALAR_STRING && end - rest > LINE_LENGTH) {
        bool has_commas = vr_types[type].width > 1;
        const char *gap = strchr(rest + LINE_LENGTH * 3 / 4, has_commas ? ',' : ' ');
        if (!gap)
            break;
        vr_buffer_add_bytes(writer->out, rest, (size_t)(gap - rest) + has_commas);
        vr_write_line(writer, "");
        rest = gap + has_commas + 1;
    }
    writer->indent--;
    vr_buffer_add(writer->out, rest);
}

__attribute__((noinline)) static void write_plain_field(vr_writer *writer, const vr_node *node,
                                                        const vr_field *field)
{
    vr_any value = VR_ZERO_VALUE;
    vr_write_get_value(writer, node, field, &value);
    write_plain_value(writer, field->type, &value);
    vr_value_clear(field->type, &value);
}

static void write_nodes(vr_writer *writer, const vr_MFNode *nodes)
{
    for (size_t i = 0; i < nodes->count; i++) {
        if (vr_write_node_plan(writer, nodes->items[i])) {
            vr_write_line(writer, "");
            write_node(writer, nodes->items[i]);
        }
    }
}

static void write_value(vr_writer *writer, const vr_node *node, const vr_field *field)
{
    vr_buffer_add(writer->out, " ");
    const void *value = vr_node_value(node, field);
    if (field->type == VR_SFNode) {
        write_node(writer, *(vr_node *const *)value);
    } else if (field->type == VR_MFNode && ((const vr_MFNode *)value)->count > 0) {
        vr_buffer_add(writer->out, "[");
        writer->indent++;
        write_nodes(writer, value);
        writer->indent--;
        vr_write_line(writer, "]");
    } else {
        write_plain_field(writer, node, field);
    }
}

static void write_declaration(vr_writer *writer, const vr_field *field, vr_place place)
{
    const vr_type_info *type = &vr_types[field->type];
    if (is_vrml97(writer) && !vr_vrml97_has_type(field->type) && vr_write_is_news(writer, type)) {
        vr_warn(writer->graph->log, place,
                "VRML97 has no type %s; it is written anyway, but other browsers may "
                "refuse it",
                type->name);
    }
    vr_write_line(writer,
                  is_vrml97(writer) ? vr_vrml97_access_name(field->access) : vr_access_name(field->access));
    vr_buffer_format(writer->out, " %s %s", type->name, vr_write_legal_name(writer, field->name, place));
}

static void write_is(vr_writer *writer, const vr_is_statement *link)
{
    vr_buffer_format(writer->out, " IS %s",
                     vr_write_legal_name(writer, link->proto_field->name, link->node->place));
}

/* The link that is written in the declaration of a Script's field, or NULL. */
static const vr_is_statement *declaring_link(const vr_writer *writer, const vr_node_plan *plan,
                                             const vr_field *field)
{
    for (uint32_t i = plan->first_link; i != VR_NONE; i = writer->plan->next_link[i]) {
        const vr_is_statement *link = &writer->plan->scope->links.items[i];
        if (link->field == field && vr_write_is_declared(plan->node->type, field) &&
            vr_has_initial_value(field) == vr_has_initial_value(link->proto_field))
            return link;
    }
    return NULL;
}

static void write_field(vr_writer *writer, const vr_node_plan *plan, const vr_field *field)
{
    const vr_node *node = plan->node;
    if (!vr_write_is_declared(node->type, field)) {
        const char *name =
            vr_write_has_value(writer, node, field) ? vr_write_field_name(writer, node, field) : NULL;
        if (name) {
            vr_write_line(writer, name);
            write_value(writer, node, field);
        }
        return;
    }
    if (is_vrml97(writer) && field->access == VR_INOUT && vr_write_is_news(writer, node->type->extends)) {
        vr_warn(writer->graph->log, node->place,
                "VRML97 has no exposedField in a Script; it is written anyway, "
                "but other browsers may refuse it");
    }
    write_declaration(writer, field, node->place);
    const vr_is_statement *link = declaring_link(writer, plan, field);
    if (link)
        write_is(writer, link);
    else if (vr_has_initial_value(field))
        write_value(writer, node, field);
}

static void write_links(vr_writer *writer, const vr_node_plan *plan)
{
    for (uint32_t i = plan->first_link; i != VR_NONE; i = writer->plan->next_link[i]) {
        const vr_is_statement *link = &writer->plan->scope->links.items[i];
        const char *name =
            link == declaring_link(writer, plan, link->field) ? NULL : vr_write_link_name(writer, link);
        if (name) {
            vr_write_line(writer, name);
            write_is(writer, link);
        }
    }
}

static void write_node(vr_writer *writer, const vr_node *node)
{
    vr_node_plan *plan = vr_write_node_plan(writer, node);
    if (!plan || plan->written) {
        vr_buffer_format(writer->out, "%s%s", plan ? "USE " : "NULL", plan ? plan->name : "");
        return;
    }
    if (!vr_write_descend(writer, node))
        return;
    plan->written = true;
    if (plan->name)
        vr_buffer_format(writer->out, "DEF %s ", plan->name);
    vr_buffer_format(writer->out, "%s {", vr_write_type_name(writer, node->type));

    size_t length = writer->out->length;
    writer->indent++;
    /* A Script's own fields come after its url, which one of them could hide, and keep their order. */
    if (node->type->extends) {
        for (size_t i = 0; i < node->type->field_count; i++)
            write_field(writer, plan, &node->type->fields[i]);
    } else {
        for (const vr_field *field = NULL; (field = vr_write_next_field(node, field)) != NULL;)
            write_field(writer, plan, field);
    }
    write_links(writer, plan);
    writer->indent--;
    if (writer->out->length > length)
        vr_write_line(writer, "");
    vr_buffer_add(writer->out, "}");
    writer->depth--;
}

static void write_proto(vr_writer *writer, const vr_proto *proto)
{
    vr_write_line(writer, proto->is_external ? "EXTERNPROTO " : "PROTO ");
    vr_buffer_format(writer->out, "%s [", vr_write_type_name(writer, &proto->type));
    vr_scope_plan *outer = proto->is_external ? writer->plan : vr_write_enter(writer, proto->body);
    writer->indent++;
    for (size_t i = 1; i < proto->type.field_count; i++) {
        const vr_field *field = &proto->type.fields[i];
        write_declaration(writer, field, proto->place);
        if (!proto->is_external && vr_has_initial_value(field))
            write_value(writer, proto->defaults, field);
    }
    writer->indent--;
    vr_write_line(writer, "] ");
    if (proto->is_external) {
        vr_MFString url = {0};
        vr_value_assign(VR_MFString, &url, &proto->url);
        vr_write_rebase(writer, proto->defaults, &url);
        write_plain_value(writer, VR_MFString, &url);
        vr_value_clear(VR_MFString, &url);
    } else {
        vr_buffer_add(writer->out, "{");
        writer->indent++;
        write_statements(writer, proto->body);
        writer->indent--;
        vr_write_line(writer, "}");
    }
    writer->plan = outer;
}

static void write_imports_and_exports(vr_writer *writer, const vr_scope *scope)
{
    static const char loss[] =
        "VRML97 has no %s, so that of \"%.100s\" is left out; convert to .x3dv to keep it";
    for (size_t i = 0; i < scope->imports.count; i++) {
        const vr_import *import = &scope->imports.items[i];
        const vr_node_plan *plan = vr_write_node_plan(writer, import->inline_node);
        if (is_vrml97(writer)) {
            vr_warn(writer->graph->log, import->place, loss, "IMPORT", import->name);
        } else if (plan) {
            vr_write_line(writer, "IMPORT ");
            vr_buffer_format(writer->out, "%s.%s AS %s", plan->name,
                             vr_write_legal_name(writer, import->exported_name, import->place),
                             vr_write_legal_name(writer, import->name, import->place));
        }
    }
    for (size_t i = 0; i < scope->exports.count; i++) {
        const vr_export *export = &scope->exports.items[i];
        const vr_node_plan *plan = vr_write_node_plan(writer, export->node);
        if (is_vrml97(writer)) {
            vr_warn(writer->graph->log, export->node->place, loss, "EXPORT", export->name);
        } else if (plan) {
            vr_write_line(writer, "EXPORT ");
            vr_buffer_format(writer->out, "%s AS %s", plan->name,
                             vr_write_legal_name(writer, export->name, export->node->place));
        }
    }
}

static void write_statements(vr_writer *writer, const vr_scope *scope)
{
    for (size_t i = 0; i < scope->protos.count; i++)
        write_proto(writer, scope->protos.items[i]);
    write_nodes(writer, &scope->roots);
    write_imports_and_exports(writer, scope);
    for (size_t i = 0; i < scope->routes.count; i++) {
        vr_route_names names;
        if (vr_write_route_names(writer, &scope->routes.items[i], &names)) {
            vr_write_line(writer, "ROUTE ");
            vr_buffer_format(writer->out, "%s.%s TO %s.%s", names.from, names.output, names.to, names.input);
        }
    }
}

/* A node that VRML97 lacks is declared, so that other browsers can at least read past it. */
static void declare_built_in(vr_writer *writer, const vr_node_type *type)
{
    vr_write_line(writer, "EXTERNPROTO ");
    vr_buffer_format(writer->out, "%s [", type->name);
    writer->indent++;
    for (size_t i = 1; i < type->field_count; i++) {
        if (vr_map_find(&writer->used, vr_key(&type->fields[i])))
            write_declaration(writer, &type->fields[i], (vr_place){.file = writer->graph->loader->main_file});
    }
    writer->indent--;
    vr_write_line(writer, "] ");
    vr_buffer_format(writer->out, "\"" VR_NODE_URN "%s\"", type->name);
}

static void write_comment_text(vr_writer *writer, const char *text)
{
    for (; *text; text++)
        vr_buffer_add_bytes(writer->out, (unsigned char)*text < ' ' ? " " : text, 1);
}

static void write_vrml97_head(vr_writer *writer)
{
    vr_buffer_add(writer->out, "#VRML V2.0 utf8");
    for (size_t i = 0; i < writer->head->metas.count; i++) {
        vr_write_line(writer, "# ");
        write_comment_text(writer, writer->head->metas.items[i].name);
        vr_buffer_add(writer->out, ": ");
        write_comment_text(writer, writer->head->metas.items[i].content);
    }
    for (size_t i = 0; i < writer->built_ins.count; i++) {
        if (!vr_vrml97_has_node(writer->built_ins.items[i]))
            declare_built_in(writer, writer->built_ins.items[i]);
    }
}

static void write_meta_text(vr_writer *writer, const char *text)
{
    vr_buffer_add(writer->out, " ");
    write_plain_value(writer, VR_SFString, &(vr_string){(char *)text});
}

static void write_x3d_head(vr_writer *writer)
{
    const vr_head *head = writer->head;
    vr_place place = {.file = writer->graph->loader->main_file};
    vr_buffer_format(writer->out, "#X3D V%d.%d utf8\nPROFILE %s", (int)writer->version / 10,
                     (int)writer->version % 10, vr_write_legal_name(writer, vr_write_profile(writer), place));
    for (size_t i = 0; i < head->components.count; i++) {
        vr_buffer_format(writer->out, "\nCOMPONENT %s:%d",
                         vr_write_legal_name(writer, head->components.items[i].name, place),
                         (int)head->components.items[i].level);
    }
    for (size_t i = 0; i < head->metas.count; i++) {
        vr_write_line(writer, "META");
        write_meta_text(writer, head->metas.items[i].name);
        write_meta_text(writer, head->metas.items[i].content);
    }
}

void vr_write_classic(vr_writer *writer, const vr_scope *scope)
{
    (is_vrml97(writer) ? write_vrml97_head : write_x3d_head)(writer);
    vr_buffer_add(writer->out, "\n");
    write_statements(writer, scope);
}
