/* VobChart. */
#include "chart/chart.h"

#include "nodes/choice.h"
#include "nodes/vob/data/table_node.h"
#include "nodes/vob/figures/figure_node.h"
#include "scene/input/pointer.h"
#include "scene/scene.h"

/* clang-format off */
/* Those from `url` to `time` choose the data, and the rest how they look. */
#define CHART_FIELDS(F)                                                                     \
    VR_FIGURE_FIELDS_AS(F, "0 0 0 0")                                                       \
    VR_TABLE_FIELDS(F)                                                                      \
    F(INOUT, SFString,    mark,           "\"bar\"")                                        \
    F(INOUT, SFString,    x,              "\"\"")                                           \
    F(INOUT, SFString,    y,              "\"\"")                                           \
    F(INOUT, SFString,    color,          "\"\"")                                           \
    F(INOUT, SFString,    radius,         "\"\"")                                           \
    F(INOUT, SFString,    time,           "\"\"")                                           \
    F(INOUT, SFFloat,     fraction,       "0")                                              \
    F(INOUT, SFVec2f,     size,           "8 5",     .range = "[0,)", .quantity = VR_LENGTH) \
    F(INOUT, MFDouble,    xRange,         "[]")                                             \
    F(INOUT, MFDouble,    yRange,         "[]")                                             \
    F(INOUT, SFString,    title,          "\"\"")                                           \
    F(INOUT, SFString,    format,         "\"\"")                                           \
    F(INOUT, MFColor,     palette,        "[]",      .range = "[0,1]")                      \
    F(INOUT, SFFloat,     labelSize,      "0",       .range = "[0,)", .quantity = VR_LENGTH) \
    F(INOUT, SFColorRGBA, labelColor,     "0 0 0 0", .range = "[0,1]")                      \
    F(INOUT, SFString,    family,         "\"SANS\"")                                       \
    F(OUT,   SFString,    over_changed,   "\"\"")                                           \
    F(OUT,   SFString,    picked_changed, "\"\"")
/* clang-format on */

typedef struct vob_chart {
    VR_NODE_MEMBERS(CHART_FIELDS)
    vr_figure_state state;
    vr_table_state table;
    vr_chart_data *shown;
    bool is_shown; /* `shown` is up to date */
} vob_chart;

const vr_table_state *vr_table_state_of_chart(const vr_node *node)
{
    return &((const vob_chart *)node)->table;
}

static void read_chart_table(vob_chart *self)
{
    const char *const wanted[] = {vr_chars(self->x), vr_chars(self->y), vr_chars(self->color),
                                  vr_chars(self->id), NULL};
    vr_table_node_read(&self->base, &VR_TABLE_FIELDS_OF(self), wanted, &self->table);
    self->is_shown = false;
}

static bool use_for_chart(vr_node *node, vr_table *table)
{
    static const char *const marks[] = {
        [VR_MARK_BAR] = "bar",     [VR_MARK_LINE] = "line", [VR_MARK_AREA] = "area",
        [VR_MARK_POINT] = "point", [VR_MARK_PIE] = "pie",   NULL};
    vob_chart *self = (vob_chart *)node;
    vr_chart_query query = {(vr_chart_mark)VR_CHOOSE(self, mark, marks),
                            vr_chars(self->x),
                            vr_chars(self->y),
                            vr_chars(self->color),
                            vr_chars(self->radius),
                            vr_chars(self->time),
                            vr_table_node_query(node, &VR_TABLE_FIELDS_OF(self))};
    if (table->columns.count == 0)
        return true;
    self->shown = vr_chart_data_make(table, &query);
    return self->shown != NULL;
}

static void follow_table(vob_chart *self)
{
    if (self->is_shown)
        return;
    vr_chart_data_free(self->shown);
    self->shown = NULL;
    vr_table_node_use(&self->base, &VR_TABLE_FIELDS_OF(self), &self->table, use_for_chart);
    self->is_shown = true;
}

static vr_span range_of(const vr_node *node, const char *field, const vr_MFDouble *range)
{
    if (range->count == 2 && islessgreater(range->items[0], range->items[1]))
        return (vr_span){range->items[0], range->items[1]};
    if (range->count > 0)
        vr_node_warn(node, "%s is not used; give two different numbers, such as 0 100", field);
    return (vr_span){NAN, NAN};
}

static void make_chart(vr_node *node, const vr_figure_job *job, vr_box around)
{
    (void)around;
    vob_chart *self = (vob_chart *)node;
    follow_table(self);
    vr_make_chart(job, self->shown,
                  &(vr_chart_look){.size = self->size,
                                   .x_range = range_of(node, "xRange", &self->xRange),
                                   .y_range = range_of(node, "yRange", &self->yRange),
                                   .fraction = self->fraction,
                                   .label_size = self->labelSize,
                                   .title = vr_chars(self->title),
                                   .format = vr_chars(self->format),
                                   .family = vr_chars(self->family),
                                   .palette = self->palette.items,
                                   .palette_count = self->palette.count,
                                   .label_color = self->labelColor,
                                   .is_on_light = vr_scene_is_light(node->graph->scene),
                                   .color_slots = &node->graph->scene->color_slots});
}

static uint64_t stamp_chart(const vr_node *node)
{
    return 2 * ((const vob_chart *)node)->table.reads + vr_scene_is_light(node->graph->scene);
}

static bool finish(vr_node *node)
{
    if (node->graph->scene)
        node->graph->scene->has_charts = true;
    read_chart_table((vob_chart *)node);
    follow_table((vob_chart *)node);
    return node->graph->log->fault < VR_FAULT_LIMIT;
}

/* A table is tried before another replaces it, since it may be the last good one. */
static void receive(vr_node *node, const void *field)
{
    vob_chart *self = (vob_chart *)node;
    if (field == &self->url || field == &self->data) {
        self->table.prefers_data = field == &self->data;
        if (self->table.latest)
            follow_table(self);
        read_chart_table(self);
    } else if ((const char *)field > (const char *)&self->data &&
               (const char *)field <= (const char *)&self->time) {
        self->is_shown = false;
    }
    vr_group_receive(node, field);
}

static void dispose(vr_node *node)
{
    vob_chart *self = (vob_chart *)node;
    vr_figure_node_dispose(node);
    vr_chart_data_free(self->shown);
    self->shown = NULL;
    vr_table_state_free(&self->table);
}

static const vr_pickable_role pickable = {offsetof(vob_chart, over_changed),
                                          offsetof(vob_chart, picked_changed)};

VR_STAMPED_FIGURE_ROLE(vob_chart, make_chart, stamp_chart, &pickable, .type = VR_SYSTEM_TRANSLATE,
                       .read = vr_figure_node_read, .is_scope = true);

VR_NODE_TYPE(VobChart, vob_chart, CHART_FIELDS, VR_VOB_GROUP, .finish = finish, .receive = receive,
             .dispose = dispose, .role = &vob_chart_role);
