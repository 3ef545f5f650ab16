#include "script/cell.h"

duk_idx_t vr_js_push_object(duk_context *ctx, void *prototype)
{
    duk_idx_t index = duk_push_object(ctx);
    duk_push_heapptr(ctx, prototype);
    duk_set_prototype(ctx, index);
    return index;
}

static void attach_cell(duk_context *ctx, vr_js_cell *cell)
{
    cell->object = duk_get_heapptr(ctx, -1);
    cell->refs++;
    vr_js_block_of(cell->object)->cell = cell;
}

vr_js_cell *vr_js_push_cell(duk_context *ctx, vr_type type, void *prototype)
{
    vr_script_engine *engine = vr_js_engine(ctx);
    vr_js_push_object(ctx, prototype ? prototype : engine->classes.prototypes[type]);
    vr_js_cell *cell = calloc(1, sizeof *cell);
    vr_js_need(ctx, cell != NULL);
    cell->type = type;
    engine->heap.bytes += sizeof *cell;
    attach_cell(ctx, cell);

    /* Lists and nodes answer to any index or field name. Traps are given the target, methods the proxy. */
    if (type == VR_SFNode || (type != VR_JS_SCENE && vr_type_is_list(type))) {
        duk_push_heapptr(ctx, type == VR_SFNode ? engine->classes.node_traps : engine->classes.list_traps);
        duk_push_proxy(ctx, 0);
        attach_cell(ctx, cell);
    }
    return cell;
}

vr_js_cell *vr_js_cell_at(duk_context *ctx, duk_idx_t index)
{
    return duk_is_object(ctx, index) ? vr_js_block_of(duk_get_heapptr(ctx, index))->cell : NULL;
}

void vr_js_cell_set_parent(vr_js_cell *cell, vr_js_cell *parent, size_t index)
{
    parent->refs++;
    cell->parent = parent;
    cell->index = (uint32_t)index;
    cell->shuffles = parent->shuffles;
}

void vr_js_cell_charge(duk_context *ctx, vr_js_cell *cell, size_t count)
{
    vr_js_heap *heap = &vr_js_engine(ctx)->heap;
    size_t bytes = count * (cell->type == VR_SFImage ? sizeof(int32_t) : vr_types[cell->type].item_size);
    if (bytes > cell->charged) {
        vr_js_spend(ctx, bytes - cell->charged, 1);
        heap->made_bytes -= bytes - cell->charged;
    }
    heap->bytes += bytes - cell->charged;
    cell->charged = bytes;
}

void vr_js_cell_forget(vr_script_engine *engine, vr_js_cell *cell)
{
    if (cell->key != 0)
        vr_map_remove(&engine->objects, cell->key);
    cell->key = 0;
}

void vr_js_cell_unlink(vr_script_engine *engine, vr_js_cell *cell)
{
    vr_js_cell_forget(engine, cell);
    if (cell->link.is_variable)
        vr_node_release_weak(cell->link.node);
    else
        vr_node_release(cell->link.node);
    cell->link = (vr_js_link){0};
}

void vr_js_cell_leave(vr_script_engine *engine, vr_js_cell *cell, const void *object)
{
    if (cell->object == object)
        vr_js_cell_forget(engine, cell);
    while (cell && --cell->refs == 0) {
        vr_js_cell *parent = cell->parent;
        vr_js_cell_unlink(engine, cell);
        if (cell->type == VR_JS_SCENE && cell->scene.own)
            vr_scope_free(cell->scene.own);
        else if (cell->type == VR_JS_SCENE && cell->scene.enclosure)
            vr_node_release_weak(cell->scene.enclosure);
        else if (cell->type != VR_JS_SCENE && !vr_js_is_tuple(cell->type))
            vr_value_clear(cell->type, &cell->value);
        engine->heap.bytes -= sizeof *cell + cell->charged;
        free(cell);
        cell = parent;
    }
}

void vr_js_remember(duk_context *ctx, uint64_t key)
{
    vr_script_engine *engine = vr_js_engine(ctx);
    vr_js_cell *cell = vr_js_cell_at(ctx, -1);
    vr_map_slot *slot = vr_map_add(&engine->objects, key);
    vr_js_need(ctx, slot != NULL);
    slot->pointer = cell;
    cell->key = key;

    /* So that a loop over node.list[i] does not make both objects anew for each item. */
    duk_push_heapptr(ctx, engine->classes.recent);
    duk_dup(ctx, -2);
    duk_put_prop_index(ctx, -2, engine->recent_count++ % VR_JS_RECENT);
    duk_pop(ctx);
}

bool vr_js_push_remembered(duk_context *ctx, uint64_t key)
{
    const vr_map_slot *slot = vr_map_find(&vr_js_engine(ctx)->objects, key);
    if (slot)
        duk_push_heapptr(ctx, ((const vr_js_cell *)slot->pointer)->object);
    return slot != NULL;
}

static duk_ret_t empty_recent(duk_context *ctx, void *recent)
{
    duk_push_heapptr(ctx, recent);
    duk_set_length(ctx, -1, 0);
    return 0;
}

void vr_js_forget_recent(vr_script_engine *engine)
{
    if (engine->recent_count == 0)
        return;
    engine->recent_count = 0;
    duk_safe_call(engine->context, empty_recent, engine->classes.recent, 0, 0);
}
