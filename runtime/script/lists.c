/* The MF classes. They inherit the methods of Array, which reach the items through the traps here. */
#include "script/classes.h"

#include <string.h>

/* The arguments of a trap. */
enum { TARGET, KEY, VALUE };

vr_list *vr_js_resize(duk_context *ctx, vr_js_cell *cell, size_t count)
{
    vr_type item_type = vr_type_item(cell->type);
    size_t size = vr_types[cell->type].item_size;
    vr_list *list = vr_js_storage(cell);
    size_t old_count = list->count;
    if (list == &cell->value.list)
        vr_js_cell_charge(ctx, cell, vr_min_size(count, SIZE_MAX / size));
    else if (count > old_count)
        vr_js_spend(ctx, count - old_count, size);
    /* A list that grows a little in each call is bounded too. */
    if ((double)count * (double)size > (double)vr_js_engine(ctx)->graph->quotas.most[VR_QUOTA_SCRIPT_BYTES])
        vr_js_spend(ctx, count, size);
    if (vr_owner_count(list->items) > 1)
        vr_js_spend_on_copy(ctx, vr_min_size(count, old_count) * size);
    vr_js_need(ctx, vr_list_edit(cell->type, list, count));
    if (count > old_count && vr_types[item_type].width >= 4) {
        double initial[VR_JS_MOST_NUMBERS];
        vr_js_initial_numbers(item_type, initial);
        for (size_t i = old_count; i < count; i++)
            vr_js_store_numbers(item_type, (char *)list->items + i * size, initial, 0,
                                vr_types[item_type].width);
    }
    return list;
}

static size_t count_of(vr_js_cell *cell)
{
    return ((const vr_list *)vr_js_storage(cell))->count;
}

static bool is_length(duk_context *ctx)
{
    return strcmp(duk_get_string_default(ctx, KEY, ""), "length") == 0;
}

/* Past the end a vector is there all the same, so that `list[n].x = 1` makes the list grow. */
static void push_item(duk_context *ctx, vr_js_cell *cell, size_t index)
{
    vr_type type = vr_type_item(cell->type);
    const vr_list *list = vr_js_storage(cell);
    vr_js_cell *item = NULL;
    if (index < list->count) {
        item = vr_js_push_value(ctx, type, (const char *)list->items + index * vr_types[type].size);
    } else if (vr_js_is_tuple(type)) {
        item = vr_js_push_cell(ctx, type, NULL);
        vr_js_initial_numbers(type, item->numbers);
    } else {
        duk_push_undefined(ctx);
    }
    if (item && type != VR_SFNode)
        vr_js_cell_set_parent(item, cell, index);
}

static void put_item(duk_context *ctx, vr_js_cell *cell, size_t index, duk_idx_t from)
{
    vr_type type = vr_type_item(cell->type);
    vr_any scratch;
    const void *item = vr_js_to_value(ctx, from, type, &scratch);
    size_t count = count_of(cell);
    const vr_list *list = vr_js_resize(ctx, cell, vr_max_size(count, index + 1));
    vr_value_assign(type, (char *)list->items + index * vr_types[type].size, item);
    cell->shuffles += index < count;
}

static duk_ret_t get_item(duk_context *ctx)
{
    vr_js_cell *cell = vr_js_cell_at(ctx, TARGET);
    size_t index;
    if (vr_js_index_at(ctx, KEY, &index))
        push_item(ctx, cell, index);
    else if (is_length(ctx))
        duk_push_number(ctx, (double)count_of(cell));
    else
        duk_get_prop(ctx, TARGET);
    return 1;
}

static duk_ret_t set_item(duk_context *ctx)
{
    vr_js_cell *cell = vr_js_cell_at(ctx, TARGET);
    size_t index;
    if (vr_js_index_at(ctx, KEY, &index)) {
        put_item(ctx, cell, index, VALUE);
        vr_js_edited(ctx, cell);
    } else if (is_length(ctx)) {
        duk_to_number(ctx, VALUE);
        if (!vr_js_index_at(ctx, VALUE, &index))
            vr_js_throw(ctx, RANGE_ERROR, "a list cannot have the length %s", duk_to_string(ctx, VALUE));
        cell->shuffles += index < count_of(cell);
        vr_js_resize(ctx, cell, index);
        vr_js_edited(ctx, cell);
    } else if (duk_is_number(ctx, KEY)) {
        vr_js_throw(ctx, RANGE_ERROR, "a list has no index %s", duk_to_string(ctx, KEY));
    } else {
        duk_put_prop(ctx, TARGET);
    }
    duk_push_true(ctx);
    return 1;
}

static duk_ret_t has_item(duk_context *ctx)
{
    size_t index;
    if (vr_js_index_at(ctx, KEY, &index))
        duk_push_boolean(ctx, index < count_of(vr_js_cell_at(ctx, TARGET)));
    else
        duk_push_boolean(ctx, is_length(ctx) || duk_has_prop(ctx, TARGET));
    return 1;
}

/* Duktape lists only keys that the target has as well. */
static duk_ret_t own_keys(duk_context *ctx)
{
    size_t count = count_of(vr_js_cell_at(ctx, TARGET));
    duk_push_array(ctx);
    for (duk_uarridx_t i = 0; i < count; i++) {
        duk_push_null(ctx);
        duk_put_prop_index(ctx, TARGET, i);
        duk_push_sprintf(ctx, "%lu", (unsigned long)i);
        duk_put_prop_index(ctx, -2, i);
    }
    return 1;
}

static duk_ret_t construct_list(duk_context *ctx)
{
    vr_type type = (vr_type)duk_get_current_magic(ctx);
    duk_idx_t count = duk_get_top(ctx);
    const vr_js_cell *first = count == 1 ? vr_js_cell_at(ctx, 0) : NULL;
    if (count == 1 && (duk_is_array(ctx, 0) || (first && first->type == type))) {
        vr_any scratch;
        vr_js_push_value(ctx, type, vr_js_to_value(ctx, 0, type, &scratch));
        return 1;
    }
    vr_js_cell *cell = vr_js_push_cell(ctx, type, NULL);
    for (duk_idx_t i = 0; i < count; i++)
        put_item(ctx, cell, (size_t)i, i);
    return 1;
}

void vr_js_define_lists(duk_context *ctx)
{
    static const vr_js_method traps[] = {
        {"get", get_item, 2, 0},
        {"set", set_item, 3, 0},
        {"has", has_item, 2, 0},
        {"ownKeys", own_keys, 1, 0},
        {0},
    };
    duk_push_bare_object(ctx);
    vr_js_add_methods(ctx, traps);
    vr_js_engine(ctx)->classes.list_traps = vr_js_keep(ctx);

    duk_push_array(ctx);
    duk_get_prototype(ctx, -1);
    vr_js_push_object(ctx, duk_get_heapptr(ctx, -1));
    vr_js_add_field_methods(ctx);
    void *list = vr_js_keep(ctx);
    duk_pop_2(ctx);
    for (vr_type type = 0; type < VR_TYPE_COUNT; type++) {
        if (vr_type_is_list(type)) {
            vr_js_push_field_class(ctx, type, construct_list, list);
            duk_pop(ctx);
        }
    }
}
