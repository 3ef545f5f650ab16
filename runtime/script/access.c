/* Reading and writing the fields of nodes, and the events that come of it. */
#include "graph/cascade.h"
#include "script/cell.h"

#include <string.h>

static bool link_is_live(vr_js_link link)
{
    return link.node && !(link.node->flags & VR_NODE_DEAD);
}

static uint64_t link_key(vr_js_link link)
{
    /* Lists are aligned, so the odd address is free. */
    return vr_key(vr_node_value(link.node, link.field)) + link.is_variable;
}

static bool is_shared(vr_type type)
{
    return vr_type_is_list(type) || type == VR_SFImage;
}

void *vr_js_storage(vr_js_cell *cell)
{
    if (link_is_live(cell->link))
        return vr_node_value(cell->link.node, cell->link.field);
    vr_js_cell *parent = cell->parent;
    if (parent && parent->type == VR_SFImage)
        return &((vr_field_image *)vr_js_storage(parent))->pixels;
    if (parent && parent->type == VR_JS_SCENE && vr_js_scope(parent))
        return &vr_js_scope(parent)->roots;
    return &cell->value;
}

static void send_writes(vr_script_engine *engine);

/* The object that stands for a Script's own vector, colour, rotation or matrix, or NULL. */
static vr_js_cell *shared_tuple(const vr_script_engine *engine, vr_js_link link)
{
    bool is_one = link.is_variable && vr_js_is_tuple(link.field->type);
    const vr_map_slot *slot = is_one ? vr_map_find(&engine->objects, link_key(link)) : NULL;
    return slot ? slot->pointer : NULL;
}

/* False if there is none, or if an event has changed the field since. */
static bool push_shared_tuple(duk_context *ctx, vr_js_link link)
{
    vr_js_cell *cell = shared_tuple(vr_js_engine(ctx), link);
    if (!cell)
        return false;
    vr_any value;
    vr_js_store_numbers(cell->type, &value, cell->numbers, 0, vr_types[cell->type].width);
    if (vr_value_equal(cell->type, &value, vr_node_value(link.node, link.field)))
        return vr_js_push_remembered(ctx, link_key(link));
    vr_js_cell_forget(vr_js_engine(ctx), cell);
    return false;
}

static void push_float(duk_context *ctx, vr_js_link link)
{
    double number;
    vr_js_load_numbers(VR_SFFloat, vr_node_value(link.node, link.field), &number);
    vr_js_restore_exact(ctx, link, &number);
    duk_push_number(ctx, number);
}

void vr_js_push_field(duk_context *ctx, vr_js_link link)
{
    vr_script_engine *engine = vr_js_engine(ctx);
    vr_type type = link.field->type;
    /* Scripts set an interpolator's fraction and read its value at once. A Script could not answer yet. */
    if (!link.node->type->extends && vr_map_find(&engine->written, vr_key(link.node)))
        send_writes(engine);
    vr_node_write_back(link.node);
    if (type == VR_SFFloat) {
        push_float(ctx, link);
        return;
    }
    if (is_shared(type) ? vr_js_push_remembered(ctx, link_key(link)) : push_shared_tuple(ctx, link))
        return;
    vr_js_cell *cell = is_shared(type) ? vr_js_push_cell(ctx, type, NULL)
                                       : vr_js_push_value(ctx, type, vr_node_value(link.node, link.field));
    if (!cell || type == VR_SFNode)
        return;
    cell->link = link;
    if (link.is_variable)
        vr_node_retain_weak(link.node);
    else
        vr_node_retain(link.node);
    vr_js_restore_exact(ctx, link, cell->numbers);
    if (is_shared(type) || link.is_variable)
        vr_js_remember(ctx, link_key(link));
}

static void variable_changed(vr_script *script, vr_js_link link)
{
    const void *value = vr_node_value(link.node, link.field);
    if (!(link.field->access & VR_OUT)) {
        vr_node_touch(link.node, value);
        return;
    }
    if (script->node == link.node && script->start_stamp == link.node->graph->stamp) {
        uint8_t *mark = &script->marks[link.field - link.node->type->fields];
        if (script->is_initializing) {
            *mark = VR_JS_SENT_EARLY;
        } else if (*mark == VR_JS_SENT_EARLY && !vr_may_send(link.node, value)) {
            *mark = VR_JS_LATE;
            script->has_late_outputs = true;
            vr_node_set_awake(link.node, true);
        }
    }
    vr_send(link.node, value);
}

static void send_or_store(vr_node *node, const vr_field *field, const void *value)
{
    vr_any held = VR_ZERO_VALUE;
    vr_value_assign(field->type, &held, value);
    if (field->access == VR_INIT) {
        vr_value_assign(field->type, vr_node_value(node, field), &held);
        vr_node_touch(node, vr_node_value(node, field));
    } else if (node->graph->ticking) {
        vr_deliver(node, field, &held);
    } else {
        vr_post(node, field, &held);
    }
    vr_value_clear(field->type, &held);
}

static void send_writes(vr_script_engine *engine)
{
    for (size_t i = 0; i < engine->writes.count; i++) {
        vr_js_write *write = &engine->writes.items[i];
        send_or_store(write->link.node, write->link.field, &write->value);
        vr_map_remove(&engine->written, link_key(write->link));
        vr_map_remove(&engine->written, vr_key(write->link.node));
        vr_value_clear(write->link.field->type, &write->value);
        vr_node_release(write->link.node);
    }
    engine->writes.count = 0;
}

/* Several writes in one call send one event, with the last value: ISO/IEC 14772-1, C.5.2. */
static void queue_write(duk_context *ctx, vr_js_link link, const void *value)
{
    vr_script_engine *engine = vr_js_engine(ctx);
    vr_map_slot *slot = vr_map_find(&engine->written, link_key(link));
    if (!slot) {
        vr_js_need(ctx, VR_RESERVE(engine->writes, engine->writes.count + 1) &&
                            vr_map_add(&engine->written, vr_key(link.node)));
        slot = vr_map_add(&engine->written, link_key(link));
        vr_js_need(ctx, slot != NULL);
        slot->number = engine->writes.count;
        engine->writes.items[engine->writes.count++] = (vr_js_write){link, VR_ZERO_VALUE};
        vr_node_retain(link.node);
    }
    vr_value_assign(link.field->type, &engine->writes.items[slot->number].value, value);
}

static bool may_write(duk_context *ctx, vr_js_link link)
{
    if (link.is_variable || link.field->access != VR_OUT)
        return true;
    vr_js_warn(ctx, "assignment ignored: \"%s\" is an output of %s", link.field->name,
               vr_node_label(link.node).chars);
    return false;
}

static void write_linked_field(duk_context *ctx, vr_js_link link, const void *value)
{
    if (link.is_variable) {
        vr_value_assign(link.field->type, vr_node_value(link.node, link.field), value);
        variable_changed(vr_js_engine(ctx)->running, link);
    } else if (link.field->access == VR_IN && vr_type_item(link.field->type) != VR_SFNode) {
        queue_write(ctx, link, value);
    } else if (may_write(ctx, link)) {
        /* Nodes go at once, so that each write to addChildren in a loop adds its own. */
        send_or_store(link.node, link.field, value);
    }
}

void vr_js_put_field(duk_context *ctx, vr_js_link link, duk_idx_t index)
{
    vr_script_engine *engine = vr_js_engine(ctx);
    vr_type type = link.field->type;
    vr_any scratch;
    const void *value = vr_js_to_value(ctx, index, type, &scratch);
    void *stored = vr_node_value(link.node, link.field);
    const vr_map_slot *slot = is_shared(type) ? vr_map_find(&engine->objects, link_key(link)) : NULL;
    if (slot && value != stored) {
        /* Whoever holds the old list keeps its items. */
        vr_js_cell *old = slot->pointer;
        vr_value_assign(type, &old->value, stored);
        vr_js_cell_unlink(engine, old);
    }
    if (is_shared(type))
        vr_map_remove(&engine->edited, link_key(link));
    vr_js_cell *tuple = shared_tuple(engine, link);
    const vr_js_cell *given = vr_js_cell_at(ctx, index);
    if (tuple && tuple != given)
        vr_js_cell_forget(engine, tuple);
    if (type == VR_SFFloat && duk_is_number(ctx, index))
        vr_js_keep_exact(ctx, link, &(double){duk_get_number(ctx, index)});
    else if (given && vr_js_is_tuple(given->type))
        vr_js_keep_exact(ctx, link, given->numbers);
    write_linked_field(ctx, link, value);
}

static void *list_item(const vr_list *list, vr_type type, size_t index)
{
    return (char *)list->items + index * vr_types[type].item_size;
}

/* Where to write an item back to; NULL if another has taken its place since it was read. */
static void *place_in_list(duk_context *ctx, vr_js_cell *item, const void *as_read)
{
    vr_js_cell *list = item->parent;
    const vr_list *items = vr_js_storage(list);
    if (item->shuffles != list->shuffles &&
        (item->index >= items->count ||
         !vr_value_equal(item->type, list_item(items, item->type, item->index), as_read)))
        return NULL;
    return list_item(vr_js_resize(ctx, list, vr_max_size(items->count, item->index + (size_t)1)), item->type,
                     item->index);
}

/* An event for each item would copy the whole list each time. */
static void queue_edit(duk_context *ctx, vr_js_link link)
{
    vr_script_engine *engine = vr_js_engine(ctx);
    if (vr_map_find(&engine->edited, link_key(link)))
        return;
    vr_node_touch(link.node, vr_node_value(link.node, link.field));
    if (!may_write(ctx, link))
        return;
    vr_js_need(ctx, VR_RESERVE(engine->edits, engine->edits.count + 1) &&
                        vr_map_add(&engine->edited, link_key(link)));
    if (!link.is_variable)
        vr_node_retain(link.node);
    engine->edits.items[engine->edits.count++] = link;
}

void vr_js_edited(duk_context *ctx, vr_js_cell *cell)
{
    vr_script_engine *engine = vr_js_engine(ctx);
    vr_js_cell *parent = cell->parent;
    if (link_is_live(cell->link)) {
        queue_edit(ctx, cell->link);
    } else if (parent && parent->type == VR_JS_SCENE) {
        engine->running->host->reshape(engine->graph);
    } else if (parent) {
        void *image = parent->type == VR_MFImage ? place_in_list(ctx, cell, &cell->value) : NULL;
        if (image)
            vr_value_assign(VR_SFImage, image, &cell->value);
        vr_js_edited(ctx, parent);
    }
}

void vr_js_set_numbers(duk_context *ctx, vr_js_cell *cell, const double *numbers, size_t first, size_t count)
{
    vr_js_cell *parent = cell->parent;
    size_t width = vr_types[cell->type].width;
    vr_any value;
    if (link_is_live(cell->link)) {
        memcpy(&value, vr_node_value(cell->link.node, cell->link.field), vr_types[cell->type].size);
        vr_js_store_numbers(cell->type, &value, numbers, first, count);
        write_linked_field(ctx, cell->link, &value);
    } else if (parent && vr_js_is_tuple(parent->type)) {
        vr_js_set_numbers(ctx, parent, numbers, cell->index * width + first, count);
    } else if (parent) {
        vr_js_store_numbers(cell->type, &value, cell->numbers, 0, width);
        void *item = place_in_list(ctx, cell, &value);
        if (item) {
            vr_js_store_numbers(cell->type, item, numbers, first, count);
            vr_js_edited(ctx, parent);
        }
    }
    memmove(cell->numbers + first, numbers, count * sizeof *numbers);
    if (link_is_live(cell->link))
        vr_js_keep_exact(ctx, cell->link, cell->numbers);
}

void vr_js_send_edits(vr_script_engine *engine)
{
    send_writes(engine);
    for (size_t i = 0; i < engine->edits.count; i++) {
        vr_js_link link = engine->edits.items[i];
        bool is_due = vr_map_find(&engine->edited, link_key(link)) != NULL;
        vr_map_remove(&engine->edited, link_key(link));
        if (is_due && link.is_variable)
            variable_changed(engine->running, link);
        else if (is_due)
            send_or_store(link.node, link.field, vr_node_value(link.node, link.field));
        if (!link.is_variable)
            vr_node_release(link.node);
    }
    engine->edits.count = 0;
}
