#include "nodes/vob/layout.h"

#include "nodes/vob/animator/animator.h"
#include "nodes/vob/system.h"

#include <string.h>

/* clang-format off */
#define LAYOUT_FIELDS(F)                                                              \
    VR_SYSTEM_FIELDS(F)                                                               \
    F(INOUT, SFString, type,        "\"row\"")                                        \
    F(INOUT, MFInt32,  order,       "[]")                                             \
    F(INOUT, SFVec2f,  spacing,     "1 1",   .quantity = VR_LENGTH)                   \
    F(INOUT, SFInt32,  columns,     "0",     .range = "[0,)")                         \
    F(INOUT, SFFloat,  radius,      "0",     .quantity = VR_LENGTH, .range = "[0,)")  \
    F(INOUT, SFFloat,  angle,       "0",     .quantity = VR_ANGLE)                    \
    F(INOUT, SFVec3f,  translation, "0 0 0", .quantity = VR_LENGTH)
/* clang-format on */

typedef struct vob_layout {
    VR_NODE_MEMBERS(LAYOUT_FIELDS)
    vr_animator *animator;
    uint32_t arrangement;
} vob_layout;

typedef enum layout_type { ROW, COLUMN, GRID, RING } layout_type;

static layout_type layout_type_of(const vob_layout *self)
{
    static const char *const names[] = {[ROW] = "row", [COLUMN] = "column", [GRID] = "grid", [RING] = "ring"};
    for (layout_type each = ROW; each <= RING; each++)
        if (vr_same_letters(vr_chars(self->type), names[each]))
            return each;
    vr_node_warn(&self->base,
                 "type \"%s\" is unknown, so it makes a row; use \"row\", \"column\", \"grid\" or \"ring\"",
                 vr_chars(self->type));
    return ROW;
}

/* Those that `order` leaves out follow the ones that it names. */
static void rank_items(const vob_layout *self, uint32_t count, uint32_t *ranks)
{
    uint32_t next = 0;
    memset(ranks, 0xFF, count * sizeof *ranks);
    for (size_t i = 0; i < self->order.count; i++) {
        uint32_t item = (uint32_t)self->order.items[i];
        if (item < count && ranks[item] == VR_NONE)
            ranks[item] = next++;
    }
    if (next < self->order.count)
        vr_node_warn(
            &self->base,
            "order repeats a number or has one that names no item, which is skipped; use each of 0 to %u "
            "at most once",
            count - 1);
    for (uint32_t item = 0; item < count; item++)
        if (ranks[item] == VR_NONE)
            ranks[item] = next++;
}

static void arrange_in_ring(const vob_layout *self, uint32_t count, const uint32_t *ranks, vr_vec2 *places)
{
    float step = 2 * VR_PI_F / (float)count;
    float radius = self->radius > 0 || count == 1 ? self->radius : self->spacing.x / (2 * sinf(step / 2));
    for (uint32_t item = 0; item < count; item++) {
        float clockwise = step * (float)ranks[item] - self->angle;
        places[item] = (vr_vec2){radius * sinf(clockwise), radius * cosf(clockwise)};
    }
}

static uint32_t count_columns(const vob_layout *self, layout_type kind, uint32_t count)
{
    if (kind != GRID)
        return kind == ROW ? count : 1;
    if (self->columns > 0)
        return (uint32_t)vr_min_size((size_t)self->columns, count);
    return (uint32_t)ceil(sqrt(count));
}

void vr_layout_arrange(const vr_node *layout, uint32_t count, uint32_t *ranks, vr_vec2 *places)
{
    const vob_layout *self = (const vob_layout *)layout;
    layout_type kind = layout_type_of(self);
    if (count == 0)
        return;
    rank_items(self, count, ranks);
    if (kind == RING) {
        arrange_in_ring(self, count, ranks, places);
        return;
    }
    uint32_t columns = count_columns(self, kind, count);
    uint32_t last_row = (count - 1) / columns;
    for (uint32_t item = 0; item < count; item++) {
        uint32_t row = ranks[item] / columns;
        places[item] =
            (vr_vec2){((float)(ranks[item] % columns) - (float)(columns - 1) / 2) * self->spacing.x,
                      ((float)last_row / 2 - (float)row) * self->spacing.y};
    }
}

uint32_t vr_layout_arrangement(const vr_node *layout)
{
    return ((const vob_layout *)layout)->arrangement;
}

static void receive(vr_node *node, const void *field)
{
    vob_layout *self = (vob_layout *)node;
    self->arrangement += field == &self->type || field == &self->order || field == &self->columns;
    vr_group_receive(node, field);
}

static void read_translation(const vr_node *node, vr_quad *parameters)
{
    parameters[0] = vr_quad_of(((const vob_layout *)node)->translation);
}

static const vr_system_role system_role = {.type = VR_SYSTEM_TRANSLATE, .read = read_translation};
static const vr_animator_role animator_role = VR_ANIMATOR_ROLE(vob_layout, vr_animate_alone);
static const vr_role role = {.children = vr_group_children,
                             .has_cells = true,
                             .director = &animator_role.director,
                             .system = &system_role};

VR_NODE_TYPE(VobLayout, vob_layout, LAYOUT_FIELDS, VR_VOB_GROUP, .receive = receive,
             .dispose = vr_animator_dispose, .role = &role);
