#include "script/classes.h"

#include <string.h>

void *vr_js_keep(duk_context *ctx)
{
    void *object = duk_get_heapptr(ctx, -1);
    duk_push_heap_stash(ctx);
    duk_push_sprintf(ctx, "%p", object);
    duk_dup(ctx, -3);
    duk_put_prop(ctx, -3);
    duk_pop_2(ctx);
    return object;
}

static void push_function(duk_context *ctx, duk_c_function function, duk_idx_t arguments, duk_int_t magic)
{
    duk_push_c_function(ctx, function, arguments);
    duk_set_magic(ctx, -1, magic);
}

/* Takes the name and the value from the stack. A loop with `in` does not see it. */
static void define_quietly(duk_context *ctx)
{
    duk_def_prop(ctx, -3, DUK_DEFPROP_HAVE_VALUE | DUK_DEFPROP_ATTR_WC);
}

void vr_js_add_methods(duk_context *ctx, const vr_js_method *methods)
{
    for (const vr_js_method *method = methods; method->name; method++) {
        duk_push_string(ctx, method->name);
        push_function(ctx, method->function, method->arguments, method->magic);
        define_quietly(ctx);
    }
}

void vr_js_add_property(duk_context *ctx, vr_js_property property)
{
    duk_idx_t object = duk_get_top_index(ctx);
    duk_push_string(ctx, property.name);
    push_function(ctx, property.get, 0, property.magic);
    if (property.set)
        push_function(ctx, property.set, 1, property.magic);
    duk_def_prop(ctx, object, DUK_DEFPROP_HAVE_GETTER | (property.set ? DUK_DEFPROP_HAVE_SETTER : 0U));
}

void vr_js_push_class(duk_context *ctx, const char *name, duk_c_function construct, vr_type type,
                      void *parent)
{
    vr_js_push_object(ctx, parent);
    duk_push_literal(ctx, "constructor");
    push_function(ctx, construct, DUK_VARARGS, (duk_int_t)type);
    duk_dup(ctx, -3);
    duk_put_prop_literal(ctx, -2, "prototype");
    duk_dup_top(ctx);
    duk_put_global_string(ctx, name);
    define_quietly(ctx);
    duk_dup_top(ctx);
    vr_js_keep(ctx);
}

void vr_js_push_field_class(duk_context *ctx, vr_type type, duk_c_function construct, void *parent)
{
    vr_js_classes *classes = &vr_js_engine(ctx)->classes;
    vr_js_push_class(ctx, vr_types[type].name, construct, type, parent ? parent : classes->field);
    classes->prototypes[type] = duk_get_heapptr(ctx, -1);
}

static vr_js_cell *this_cell(duk_context *ctx)
{
    duk_push_this(ctx);
    vr_js_cell *cell = vr_js_cell_at(ctx, -1);
    duk_pop(ctx);
    return cell;
}

vr_js_cell *vr_js_this(duk_context *ctx, vr_type type)
{
    vr_js_cell *cell = this_cell(ctx);
    if (!cell || cell->type != type)
        vr_js_throw(ctx, TYPE_ERROR, "`this` is no %s", type == VR_JS_SCENE ? "scene" : vr_types[type].name);
    return cell;
}

vr_js_cell *vr_js_this_field(duk_context *ctx)
{
    vr_js_cell *cell = this_cell(ctx);
    if (!cell || cell->type == VR_JS_SCENE)
        vr_js_throw(ctx, TYPE_ERROR, "`this` is no field value");
    return cell;
}

vr_js_cell *vr_js_this_tuple(duk_context *ctx, size_t least, size_t most)
{
    vr_js_cell *cell = vr_js_this_field(ctx);
    if (!vr_js_is_tuple(cell->type) || vr_types[cell->type].width < least ||
        vr_types[cell->type].width > most)
        vr_js_throw(ctx, TYPE_ERROR, "an %s has no such member", vr_types[cell->type].name);
    return cell;
}

void vr_js_tuple_at(duk_context *ctx, duk_idx_t index, vr_type type, double *numbers)
{
    const vr_js_cell *cell = vr_js_cell_at(ctx, index);
    vr_any scratch;
    if (cell && vr_js_is_tuple(cell->type) && vr_types[cell->type].width == vr_types[type].width)
        memcpy(numbers, cell->numbers, vr_types[type].width * sizeof *numbers);
    else
        vr_js_load_numbers(type, vr_js_to_value(ctx, index, type, &scratch), numbers);
}

duk_ret_t vr_js_return_tuple(duk_context *ctx, vr_type type, const double *numbers, const vr_js_cell *like)
{
    void *prototype = NULL;
    /* Only matrices have more than one class. */
    if (like && like->type == type && vr_types[type].width > 4) {
        duk_push_heapptr(ctx, like->object);
        duk_get_prototype(ctx, -1);
        prototype = duk_get_heapptr(ctx, -1);
    }
    memcpy(vr_js_push_cell(ctx, type, prototype)->numbers, numbers, vr_types[type].width * sizeof *numbers);
    return 1;
}

void vr_js_tuple_from_arguments(duk_context *ctx, vr_type type, double *numbers)
{
    size_t count = vr_min_size((size_t)duk_get_top(ctx), vr_types[type].width);
    vr_js_initial_numbers(type, numbers);
    /* The constructor's axis is y, though a field's is z: ISO/IEC 14772-1, C.6.7.2. */
    if (type == VR_SFRotation)
        memcpy(numbers, (const double[]){0, 1, 0}, 3 * sizeof *numbers);
    if (count == 1 && (vr_js_cell_at(ctx, 0) || duk_is_array(ctx, 0))) {
        vr_js_tuple_at(ctx, 0, type, numbers);
        return;
    }
    for (size_t i = 0; i < count; i++)
        numbers[i] = duk_to_number(ctx, (duk_idx_t)i);
}

static duk_ret_t get_component(duk_context *ctx)
{
    size_t index = (size_t)duk_get_current_magic(ctx);
    duk_push_number(ctx, vr_js_this_tuple(ctx, index + 1, VR_JS_MOST_NUMBERS)->numbers[index]);
    return 1;
}

static duk_ret_t set_component(duk_context *ctx)
{
    size_t index = (size_t)duk_get_current_magic(ctx);
    double number = duk_to_number(ctx, 0);
    vr_js_set_numbers(ctx, vr_js_this_tuple(ctx, index + 1, VR_JS_MOST_NUMBERS), &number, index, 1);
    return 0;
}

void vr_js_add_components(duk_context *ctx, size_t count, const char *const *names)
{
    for (size_t i = 0; i < count; i++) {
        char digits[24];
        snprintf(digits, sizeof digits, "%zu", i);
        vr_js_add_property(ctx, (vr_js_property){digits, get_component, set_component, (duk_int_t)i});
        if (names)
            vr_js_add_property(ctx, (vr_js_property){names[i], get_component, set_component, (duk_int_t)i});
    }
}

bool vr_js_index_at(duk_context *ctx, duk_idx_t key, size_t *index)
{
    double number = duk_get_number_default(ctx, key, -1);
    const char *text = duk_get_string_default(ctx, key, "");
    if (*text && text[strspn(text, "0123456789")] == '\0')
        number = (double)strtoull(text, NULL, 10);
    if (!(number >= 0 && number < UINT32_MAX))
        return false;
    /* Old scripts count on a fraction being dropped. */
    *index = (size_t)number;
    return true;
}

vr_node *vr_js_node_at(duk_context *ctx, duk_idx_t index)
{
    vr_any scratch;
    vr_node *node = *(vr_node *const *)vr_js_to_value(ctx, index, VR_SFNode, &scratch);
    if (!node)
        vr_js_throw(ctx, TYPE_ERROR, "expected a node, but got null");
    return node;
}

duk_ret_t vr_js_return_text(duk_context *ctx)
{
    vr_buffer *text = &vr_js_engine(ctx)->text;
    bool failed = text->failed;
    if (!failed)
        vr_js_push_text(ctx, vr_buffer_chars(text));
    vr_buffer_free(text);
    vr_js_need(ctx, !failed);
    return 1;
}
