/* SFNode: a node's fields are its properties. */
#include "script/classes.h"

/* The arguments of a trap. */
enum { TARGET, KEY, VALUE };

static vr_node *target(duk_context *ctx)
{
    return vr_js_cell_at(ctx, TARGET)->value.SFNode;
}

static vr_node *this_node(duk_context *ctx)
{
    return vr_js_this(ctx, VR_SFNode)->value.SFNode;
}

static const vr_field *find_property(const vr_node *node, const char *name, vr_access wanted)
{
    const vr_field *field = vr_node_type_field(node->type, name);
    if (field)
        return field;
    const vr_field *input = vr_node_type_input(node->type, name);
    const vr_field *output = vr_node_type_output(node->type, name);
    return input && (wanted == VR_IN || !output) ? input : output;
}

static duk_ret_t get_field(duk_context *ctx)
{
    vr_node *node = target(ctx);
    const vr_field *field = find_property(node, duk_get_string_default(ctx, KEY, ""), VR_OUT);
    if (field)
        vr_js_push_field(ctx, (vr_js_link){node, field, false});
    else
        duk_get_prop(ctx, TARGET);
    return 1;
}

static duk_ret_t set_field(duk_context *ctx)
{
    vr_node *node = target(ctx);
    const char *name = duk_to_string(ctx, KEY);
    const vr_field *field = find_property(node, name, VR_IN);
    if (field) {
        vr_js_put_field(ctx, (vr_js_link){node, field, false}, VALUE);
    } else {
        const char *nearest = vr_node_type_nearest(node->type, name, VR_IN);
        vr_js_warn(ctx, "assignment ignored: %s has no field \"%s\"%s", vr_node_label(node).chars, name,
                   vr_hint(nearest).chars);
    }
    duk_push_true(ctx);
    return 1;
}

static duk_ret_t has_field(duk_context *ctx)
{
    bool is_field = find_property(target(ctx), duk_get_string_default(ctx, KEY, ""), VR_OUT) != NULL;
    duk_push_boolean(ctx, is_field || duk_has_prop(ctx, TARGET));
    return 1;
}

static duk_ret_t construct_node(duk_context *ctx)
{
    duk_set_top(ctx, 1);
    if (vr_js_cell_at(ctx, 0)) {
        vr_js_node_at(ctx, 0);
        return 1;
    }
    const vr_scope *scope = duk_is_null_or_undefined(ctx, 0) ? NULL : vr_js_push_parsed(ctx, 0);
    if (!scope || scope->roots.count == 0)
        vr_js_throw(ctx, TYPE_ERROR, "new SFNode needs the text of a node; for no node, write null");
    vr_js_push_value(ctx, VR_SFNode, &scope->roots.items[0]);
    return 1;
}

static duk_ret_t get_name(duk_context *ctx)
{
    const vr_node *node = this_node(ctx);
    vr_js_push_text(ctx, node->name ? node->name : "");
    return 1;
}

static duk_ret_t get_node_type_name(duk_context *ctx)
{
    duk_push_string(ctx, this_node(ctx)->type->name);
    return 1;
}

static duk_ret_t get_types(duk_context *ctx)
{
    const vr_node *node = vr_node_resolve(this_node(ctx));
    duk_get_global_literal(ctx, "X3DConstants");
    duk_push_array(ctx);
    if (node) {
        duk_get_prop_string(ctx, -2, node->type->name);
        duk_put_prop_index(ctx, -2, 0);
    }
    return 1;
}

void vr_js_push_field_definitions(duk_context *ctx, const vr_node_type *type)
{
    duk_push_array(ctx);
    for (duk_uarridx_t i = 0; i < type->field_count; i++) {
        duk_push_object(ctx);
        duk_push_string(ctx, type->fields[i].name);
        duk_put_prop_literal(ctx, -2, "name");
        duk_push_uint(ctx, type->fields[i].access);
        duk_put_prop_literal(ctx, -2, "accessType");
        duk_push_uint(ctx, VR_JS_FIRST_TYPE + type->fields[i].type);
        duk_put_prop_literal(ctx, -2, "dataType");
        duk_put_prop_index(ctx, -2, i);
    }
}

static duk_ret_t get_field_definitions(duk_context *ctx)
{
    vr_js_push_field_definitions(ctx, this_node(ctx)->type);
    return 1;
}

static duk_ret_t node_to_source(duk_context *ctx)
{
    vr_node *node = this_node(ctx);
    vr_scope *scope = vr_js_push_new_scene(ctx);
    vr_js_need(ctx, vr_scope_add_root(scope, node));
    return vr_js_return_source(ctx, scope, (vr_script_format)duk_get_current_magic(ctx));
}

void vr_js_define_node(duk_context *ctx)
{
    static const vr_js_method traps[] = {
        {"get", get_field, 2, 0}, {"set", set_field, 3, 0}, {"has", has_field, 2, 0}, {0}};
    static const vr_js_method methods[] = {
        {"getNodeName", get_name, 0, 0},
        {"getNodeTypeName", get_node_type_name, 0, 0},
        {"getNodeType", get_types, 0, 0},
        {"getFieldDefinitions", get_field_definitions, 0, 0},
        {"toXMLString", node_to_source, 0, VR_SCRIPT_XML},
        {"toVRMLString", node_to_source, 0, VR_SCRIPT_CLASSIC},
        {0},
    };
    duk_push_bare_object(ctx);
    vr_js_add_methods(ctx, traps);
    vr_js_engine(ctx)->classes.node_traps = vr_js_keep(ctx);
    vr_js_push_field_class(ctx, VR_SFNode, construct_node, NULL);
    vr_js_add_methods(ctx, methods);
    duk_pop(ctx);
}
