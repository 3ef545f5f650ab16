/* VobRepeat. Its rows are the roots of a scope of its own, as an Inline's nodes are, so writers leave them
 * out. */
#include "codec/loader.h"
#include "graph/proto.h"
#include "nodes/vob/data/cell_value.h"
#include "nodes/vob/data/table_node.h"
#include "nodes/vob/system.h"
#include "scene/scene.h"

#include <string.h>

/* clang-format off */
#define REPEAT_FIELDS(F)                                            \
    VR_SYSTEM_FIELDS(F)                                             \
    F(INOUT, SFVec3f,  translation, "0 0 0", .quantity = VR_LENGTH) \
    VR_TABLE_FIELDS(F)                                              \
    F(INOUT, SFString, proto,       "\"\"")
/* clang-format on */

enum { DEEPEST_REPEAT = 8 };

VR_DECLARE_NODE(VobTranslate);

typedef struct repeat_rows {
    vr_MFNode holders; /* a VobTranslate for each */
    vr_map by_key;     /* the hash of a key, to its holder */
    vr_map cells;      /* the hash of a key and a field, to that of the value that the table last gave it */
} repeat_rows;

typedef struct vob_repeat {
    VR_NODE_MEMBERS(REPEAT_FIELDS)
    vr_table_state table;
    vr_scope *scope;
    vr_map by_key, cells;
    bool lacks_proto;
} vob_repeat;

typedef struct column_use {
    vr_column *column;
    const vr_field *field;
} column_use;

typedef struct row_maker {
    vob_repeat *self;
    vr_table *table;
    const vr_proto *proto;
    vr_column *id;
    VR_ARRAY(column_use) uses;
    repeat_rows rows;
    vr_buffer key;
} row_maker;

static bool find_uses(row_maker *maker)
{
    const vr_node_type *type = &maker->proto->type;
    for (const vr_field *field = type->fields + 1; field < type->fields + type->field_count; field++) {
        vr_column *column = field->access == VR_OUT ? NULL : vr_table_find(maker->table, field->name);
        if (column && !(vr_table_read_values(maker->table, column) &&
                        (VR_PUSH(maker->uses, (column_use){column, field}) ||
                         vr_out_of_memory(maker->table->source.log))))
            return false;
    }
    if (maker->uses.count == 0 && type->field_count > 1)
        vr_table_warn(maker->table, VR_NONE,
                      "has no column with the name of a field of %s, so all rows look alike; "
                      "name a column \"%s\", for one",
                      type->name, type->fields[1].name);
    return true;
}

/* `value` gets the cell's, or the PROTO's default. Returns whether it is another than that row had. */
static bool read_new_value(row_maker *maker, const column_use *use, uint32_t row, uint64_t key, vr_any *value)
{
    *value = (vr_any)VR_ZERO_VALUE;
    vr_value_assign(use->field->type, value, vr_node_value(maker->proto->defaults, use->field));
    vr_read_cell_value(maker->table, use->column, row, use->field, value);
    uint64_t cell = vr_hash_number(key, use->field->offset) | 1;
    const vr_map_slot *old = vr_map_find(&maker->self->cells, cell);
    vr_map_slot *slot = vr_map_add(&maker->rows.cells, cell);
    if (!slot)
        return vr_out_of_memory(maker->table->source.log);
    slot->number = (size_t)vr_value_hash(use->field->type, value, 0);
    return !old || old->number != slot->number;
}

/* Only cells that have changed are sent, so the rest of its state stays. False if it must be made anew. */
static bool update_instance(row_maker *maker, vr_node *instance, uint32_t row, uint64_t key)
{
    bool can_stay = instance && instance->type == &maker->proto->type;
    for (size_t i = 0; can_stay && i < maker->uses.count; i++) {
        const vr_field *field = maker->uses.items[i].field;
        vr_any value;
        if (read_new_value(maker, &maker->uses.items[i], row, key, &value)) {
            can_stay = field->access != VR_INIT;
            if (can_stay)
                vr_deliver(instance, field, &value);
        }
        vr_value_clear(field->type, &value);
    }
    return can_stay;
}

static vr_node *make_instance(row_maker *maker, uint32_t row, uint64_t key)
{
    const vr_node *node = &maker->self->base;
    vr_node *instance = vr_node_create(node->graph, &maker->proto->type, node->place, false);
    for (size_t i = 0; instance && i < maker->uses.count; i++) {
        const column_use *use = &maker->uses.items[i];
        vr_any value;
        read_new_value(maker, use, row, key, &value);
        if (use->field->access != VR_IN)
            vr_value_assign(use->field->type, vr_node_value(instance, use->field), &value);
        else if (*vr_table_cell(maker->table, row, use->column->index))
            vr_post(instance, use->field, &value);
        vr_value_clear(use->field->type, &value);
    }
    if (!instance || vr_node_finish(instance))
        return instance;
    vr_node_release(instance);
    return NULL;
}

/* The caller gets a reference. NULL after an error. */
static vr_node *make_holder(row_maker *maker, uint32_t row, uint64_t key)
{
    const vr_node *node = &maker->self->base;
    vr_node *instance = make_instance(maker, row, key);
    vr_system_node *holder = VR_NODE_CAST(
        vr_system_node,
        instance ? vr_node_create(node->graph, vr_type_VobTranslate(), node->place, false) : NULL);
    bool ok = holder && ((vr_string_set(&holder->key, maker->key.chars, maker->key.length) &&
                          vr_list_append(VR_MFNode, &holder->children, &instance)) ||
                         vr_out_of_memory(node->graph->log));
    if (holder)
        holder->keyScope = true;
    vr_node_release(instance);
    if (ok && vr_node_finish(&holder->base))
        return &holder->base;
    vr_node_release(holder ? &holder->base : NULL);
    return NULL;
}

/* A row with no id, or with one that is taken, is known by its number. */
static uint64_t write_row_key(row_maker *maker, uint32_t row)
{
    const char *name = maker->id && maker->id->name_of[row] != VR_NONE
                           ? vr_column_name_at(maker->id, maker->id->name_of[row])
                           : "";
    vr_buffer_clear(&maker->key);
    vr_buffer_add(&maker->key, name);
    if (*name && vr_map_find(&maker->rows.by_key, vr_hash_string(0, name) | 1))
        vr_table_warn(maker->table, row,
                      "another row has the id \"%.100s\" too, so this one is known by its number; "
                      "name a column that differs in each row",
                      name);
    else if (*name)
        return vr_hash_string(0, name) | 1;
    vr_buffer_format(&maker->key, "%s%u", maker->id ? "#" : "", row + 1);
    return vr_hash_bytes(0, vr_buffer_chars(&maker->key), maker->key.length) | 1;
}

static bool add_holder(row_maker *maker, uint32_t row)
{
    vr_log *log = maker->table->source.log;
    uint64_t key = write_row_key(maker, row);
    const vr_map_slot *old = vr_map_find(&maker->self->by_key, key);
    vr_node *holder = old ? old->pointer : NULL;
    const vr_MFNode *held = holder ? &VR_NODE_CAST(vr_parent, holder)->children : NULL;
    if (held && held->count == 1 && update_instance(maker, held->items[0], row, key))
        vr_node_retain(holder);
    else
        holder = !maker->key.failed || vr_out_of_memory(log) ? make_holder(maker, row, key) : NULL;
    vr_map_slot *slot = holder && vr_list_append(VR_MFNode, &maker->rows.holders, &holder)
                            ? vr_map_add(&maker->rows.by_key, key)
                            : NULL;
    if (slot)
        slot->pointer = holder;
    vr_node_release(holder);
    return slot || (holder && vr_out_of_memory(log));
}

static bool add_holders(row_maker *maker, const vr_row_query *query)
{
    vr_table *table = maker->table;
    vr_column *sort_by = *query->sort_by ? vr_table_need(table, "sortBy", query->sort_by) : NULL;
    maker->id = *query->id ? vr_table_need(table, "id", query->id) : NULL;
    if ((*query->sort_by && !sort_by) || (*query->id && !maker->id))
        return false;
    if (query->order != VR_UNSORTED && !sort_by && !maker->id)
        vr_node_warn(&maker->self->base, "it has no column to sort by; name one in sortBy");
    vr_rows rows = {0};
    bool ok = (!maker->id || vr_table_read_names(table, maker->id)) && find_uses(maker) &&
              vr_table_filter(table, query->where, &rows) &&
              vr_table_sort(table, sort_by ? sort_by : maker->id, query->order, &rows);
    for (size_t i = 0; ok && i < rows.count && (query->limit == 0 || i < query->limit); i++)
        ok = add_holder(maker, rows.items[i]);
    VR_FREE(rows);
    return ok;
}

static const vr_proto *find_repeated_proto(const vob_repeat *self)
{
    return vr_loader_find_proto(self->base.graph->loader, self->base.place.file, vr_chars(self->proto));
}

static bool use_for_rows(vr_node *node, vr_table *table)
{
    vob_repeat *self = (vob_repeat *)node;
    row_maker maker = {.self = self, .table = table, .proto = find_repeated_proto(self)};
    vr_row_query query = vr_table_node_query(node, &VR_TABLE_FIELDS_OF(self));
    bool ok = !maker.proto || table->columns.count == 0 || add_holders(&maker, &query);
    repeat_rows dropped = maker.rows;
    if (ok) {
        dropped = (repeat_rows){self->scope->roots, self->by_key, self->cells};
        self->scope->roots = maker.rows.holders;
        self->by_key = maker.rows.by_key;
        self->cells = maker.rows.cells;
        if ((node->flags & VR_NODE_FINISHED) &&
            (dropped.holders.count != self->scope->roots.count ||
             !vr_value_equal(VR_MFNode, &dropped.holders, &self->scope->roots)))
            vr_node_reshape(node);
    }
    vr_value_clear(VR_MFNode, &dropped.holders);
    vr_map_free(&dropped.by_key);
    vr_map_free(&dropped.cells);
    VR_FREE(maker.uses);
    vr_buffer_free(&maker.key);
    return ok;
}

static void make_rows(vob_repeat *self)
{
    vr_scene *scene = self->base.graph->scene;
    if (!scene)
        return;
    if (scene->repeat_depth == DEEPEST_REPEAT) {
        vr_node_warn(&self->base,
                     "it lies in the rows of %d others, so it makes none; a PROTO cannot repeat itself",
                     DEEPEST_REPEAT);
        return;
    }
    scene->repeat_depth++;
    vr_table_node_use(&self->base, &VR_TABLE_FIELDS_OF(self), &self->table, use_for_rows);
    scene->repeat_depth--;
    self->lacks_proto = !find_repeated_proto(self);
}

const vr_table_state *vr_table_state_of_repeat(const vr_node *node)
{
    return &((const vob_repeat *)node)->table;
}

static void read_repeat_table(vob_repeat *self)
{
    vr_table_node_read(&self->base, &VR_TABLE_FIELDS_OF(self),
                       (const char *const[]){vr_chars(self->id), vr_chars(self->sortBy), NULL}, &self->table);
}

static bool finish(vr_node *node)
{
    vob_repeat *self = (vob_repeat *)node;
    self->scope = vr_scope_create(node->graph, false);
    if (!self->scope)
        return false;
    if (self->children.count > 0)
        vr_node_warn(node, "its children are not shown; put them beside it, or into its PROTO");
    read_repeat_table(self);
    make_rows(self);
    return node->graph->log->fault < VR_FAULT_LIMIT;
}

static void events_processed(vr_node *node)
{
    vob_repeat *self = (vob_repeat *)node;
    make_rows(self);
    if (self->lacks_proto)
        vr_node_warn(
            node, "proto \"%.100s\" names no PROTO at the top of its file, so nothing is shown%s",
            vr_chars(self->proto),
            vr_hint(vr_loader_nearest_proto(node->graph->loader, node->place.file, vr_chars(self->proto)))
                .chars);
}

/* Its PROTO may be declared further down. */
static void initialize(vr_node *node)
{
    if (((const vob_repeat *)node)->lacks_proto)
        events_processed(node);
}

static void receive(vr_node *node, const void *field)
{
    vob_repeat *self = (vob_repeat *)node;
    if (field == &self->url || field == &self->data) {
        self->table.prefers_data = field == &self->data;
        read_repeat_table(self);
    }
    if ((const char *)field >= (const char *)&self->url)
        vr_node_request_events_processed(node);
}

static void dispose(vr_node *node)
{
    vob_repeat *self = (vob_repeat *)node;
    vr_scope_free(self->scope);
    self->scope = NULL;
    vr_map_free(&self->by_key);
    vr_map_free(&self->cells);
    vr_table_state_free(&self->table);
}

static vr_scope *inner_scope(const vr_node *node)
{
    return ((const vob_repeat *)node)->scope;
}

static vr_node_span children(const vr_node *node, uint32_t part)
{
    (void)part;
    return inner_scope(node) ? VR_SPAN(inner_scope(node)->roots) : VR_NO_NODES;
}

static void read_repeat(const vr_node *node, vr_quad *parameters)
{
    parameters[0] = vr_quad_of(((const vob_repeat *)node)->translation);
}

static const vr_system_role repeat_system = {
    .type = VR_SYSTEM_TRANSLATE, .read = read_repeat, .is_scope = true};
static const vr_role role = {
    .children = children, .matrix = vr_system_matrix, .passes_cells_on = true, .system = &repeat_system};

VR_NODE_TYPE(VobRepeat, vob_repeat, REPEAT_FIELDS, VR_VOB_GROUP, .finish = finish, .initialize = initialize,
             .receive = receive, .events_processed = events_processed, .dispose = dispose,
             .inner_scope = inner_scope, .role = &role);
