/* What all field objects share, the constructors of plain values, and X3DConstants. */
#include "field/print.h"
#include "script/classes.h"

static const void *value_of(vr_js_cell *cell, vr_any *scratch)
{
    if (!vr_js_is_tuple(cell->type))
        return vr_js_storage(cell);
    vr_js_store_numbers(cell->type, scratch, cell->numbers, 0, vr_types[cell->type].width);
    return scratch;
}

static void print_node(vr_buffer *text, const vr_node *node)
{
    vr_buffer_add(text, node ? node->type->name : "NULL");
    vr_buffer_add(text, node ? " { }" : "");
}

static duk_ret_t field_to_string(duk_context *ctx)
{
    vr_js_cell *cell = vr_js_this_field(ctx);
    vr_buffer *text = &vr_js_engine(ctx)->text;
    vr_any scratch;
    const void *value = value_of(cell, &scratch);
    vr_buffer_clear(text);
    if (cell->type == VR_SFNode) {
        print_node(text, cell->value.SFNode);
    } else if (cell->type == VR_MFNode) {
        const vr_MFNode *nodes = value;
        vr_buffer_add(text, "[ ");
        for (size_t i = 0; i < nodes->count; i++) {
            print_node(text, nodes->items[i]);
            vr_buffer_add(text, " ");
        }
        vr_buffer_add(text, "]");
    } else {
        vr_value_print(text, cell->type, value, VR_SYNTAX_CLASSIC);
    }
    return vr_js_return_text(ctx);
}

static duk_ret_t equals(duk_context *ctx)
{
    vr_js_cell *cell = vr_js_this_field(ctx);
    vr_js_cell *other = vr_js_cell_at(ctx, 0);
    vr_any a;
    vr_any b;
    duk_push_boolean(ctx, other && other->type == cell->type &&
                              vr_value_equal(cell->type, value_of(cell, &a), value_of(other, &b)));
    return 1;
}

static duk_ret_t copy(duk_context *ctx)
{
    vr_js_cell *cell = vr_js_this_field(ctx);
    if (vr_js_is_tuple(cell->type))
        return vr_js_return_tuple(ctx, cell->type, cell->numbers, cell);
    vr_js_push_value(ctx, cell->type, vr_js_storage(cell));
    return 1;
}

static duk_ret_t get_type(duk_context *ctx)
{
    duk_push_uint(ctx, VR_JS_FIRST_TYPE + vr_js_this_field(ctx)->type);
    return 1;
}

static duk_ret_t get_type_name(duk_context *ctx)
{
    duk_push_string(ctx, vr_types[vr_js_this_field(ctx)->type].name);
    return 1;
}

static duk_ret_t has_access(duk_context *ctx)
{
    vr_js_link link = vr_js_this_field(ctx)->link;
    bool is_free = !link.node || link.is_variable;
    duk_push_boolean(ctx, is_free || (link.field->access & (vr_access)duk_get_current_magic(ctx)));
    return 1;
}

/* These types are plain values in a script, but some scenes write `new SFFloat(1)`. */
static duk_ret_t construct_plain(duk_context *ctx)
{
    vr_type type = (vr_type)duk_get_current_magic(ctx);
    vr_any value = VR_ZERO_VALUE;
    vr_js_push_value(ctx, type, duk_get_top(ctx) > 0 ? vr_js_to_value(ctx, 0, type, &value) : &value);
    if (duk_is_constructor_call(ctx))
        duk_to_object(ctx, -1);
    return 1;
}

static void put_constant(duk_context *ctx, const char *name, size_t number)
{
    duk_push_number(ctx, (double)number);
    duk_put_prop_string(ctx, -2, name);
}

static void define_constants(duk_context *ctx)
{
    static const char *const events[] = {"INITIALIZED_EVENT", "SHUTDOWN_EVENT", "CONNECTION_ERROR",
                                         "INITIALIZED_ERROR"};
    static const char *const states[] = {"NOT_STARTED_STATE", "IN_PROGRESS_STATE", "COMPLETE_STATE",
                                         "FAILED_STATE"};
    duk_push_object(ctx);
    for (size_t i = 0; i < 4; i++) {
        put_constant(ctx, events[i], i);
        put_constant(ctx, states[i], i);
        put_constant(ctx, vr_access_name((vr_access)i), i);
    }
    for (size_t type = 0; type < VR_TYPE_COUNT; type++)
        put_constant(ctx, vr_types[type].name, VR_JS_FIRST_TYPE + type);
    vr_node_list builtins = vr_js_engine(ctx)->graph->builtins;
    for (size_t i = 0; i < builtins.count; i++)
        put_constant(ctx, builtins.types[i]()->name, VR_JS_FIRST_NODE_TYPE + i);
    duk_put_global_literal(ctx, "X3DConstants");

    duk_push_true(ctx);
    duk_put_global_literal(ctx, "TRUE");
    duk_push_false(ctx);
    duk_put_global_literal(ctx, "FALSE");
    duk_push_null(ctx);
    duk_put_global_literal(ctx, "NULL");
}

void vr_js_add_field_methods(duk_context *ctx)
{
    static const vr_js_method methods[] = {
        {"toString", field_to_string, 0, 0},
        {"equals", equals, 1, 0},
        {"copy", copy, 0, 0},
        {"getType", get_type, 0, 0},
        {"getTypeName", get_type_name, 0, 0},
        {"isReadable", has_access, 0, VR_OUT},
        {"isWritable", has_access, 0, VR_IN},
        {0},
    };
    vr_js_add_methods(ctx, methods);
}

void vr_js_define_fields(duk_context *ctx)
{
    static const vr_type plain[] = {VR_SFBool, VR_SFInt32, VR_SFFloat, VR_SFDouble, VR_SFTime, VR_SFString};
    duk_push_object(ctx);
    vr_js_add_field_methods(ctx);
    vr_js_engine(ctx)->classes.field = vr_js_keep(ctx);
    for (size_t i = 0; i < VR_COUNT_OF(plain); i++) {
        vr_js_push_field_class(ctx, plain[i], construct_plain, NULL);
        duk_pop(ctx);
    }
    define_constants(ctx);
}
