#include "nodes/vob/layout.h"

#include "nodes/choice.h"
#include "nodes/vob/animator/animator.h"
#include "nodes/vob/system.h"
#include "vob/tidy_tree.h"

/* clang-format off */
#define LAYOUT_FIELDS(F)                                                              \
    VR_SYSTEM_FIELDS(F)                                                               \
    F(INOUT, SFString, type,        "\"row\"")                                        \
    F(INOUT, MFInt32,  order,       "[]")                                             \
    F(INOUT, SFVec2f,  spacing,     "1 1",   .quantity = VR_LENGTH)                   \
    F(INOUT, MFFloat,  gap,         "[]",    .quantity = VR_LENGTH, .reshapes = true) \
    F(INOUT, SFString, align,       "\"center\"")                                     \
    F(INOUT, SFFloat,  width,       "0",     .quantity = VR_LENGTH, .range = "[0,)")  \
    F(INOUT, SFVec2f,  anchor,      "0 0")                                            \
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

typedef enum layout_type { ROW, COLUMN, GRID, RING, TREE } layout_type;

static layout_type layout_type_of(const vob_layout *self)
{
    static const char *const names[] = {
        [ROW] = "row", [COLUMN] = "column", [GRID] = "grid", [RING] = "ring", [TREE] = "tree"};
    for (layout_type each = ROW; each <= TREE; each++)
        if (vr_same_letters(vr_chars(self->type), names[each]))
            return each;
    vr_node_warn(
        &self->base,
        "type \"%s\" is unknown, so it makes a row; use \"row\", \"column\", \"grid\", \"ring\" or \"tree\"",
        vr_chars(self->type));
    return ROW;
}

/* A layout's items. Until the end, an item's `place` is where its box's centre goes. */
typedef struct arranger {
    const vob_layout *layout;
    vr_layout_item *items;
    uint32_t count;
    vr_vec2 gap;
    float align; /* -1 for the start, 1 for the end */
} arranger;

static vr_layout_item *item_at(const arranger *self, uint32_t rank)
{
    return &self->items[self->items[rank].next];
}

static vr_vec2 size_at(const arranger *self, uint32_t rank)
{
    return vr_box_size2(item_at(self, rank)->box);
}

/* Those that `order` leaves out follow the ones that it names. */
static void rank_items(const arranger *self)
{
    const vr_MFInt32 *order = &self->layout->order;
    uint32_t rank = 0;
    for (uint32_t item = 0; item < self->count; item++)
        self->items[item].place.x = NAN;
    for (size_t i = 0; i < order->count + self->count; i++) {
        uint32_t item = i < order->count ? (uint32_t)order->items[i] : (uint32_t)(i - order->count);
        if (item < self->count && isnan(self->items[item].place.x)) {
            self->items[item].place.x = 0;
            self->items[rank++].next = item;
        } else if (i < order->count) {
            vr_node_warn(
                &self->layout->base,
                "order repeats a number or has one that names no item, which is skipped; use each of 0 to %u "
                "at most once",
                self->count - 1);
        }
    }
}

static vr_vec2 ring_direction(const arranger *self, uint32_t rank)
{
    float clockwise = 2 * VR_PI_F / (float)self->count * (float)rank - self->layout->angle;
    return (vr_vec2){sinf(clockwise), cosf(clockwise)};
}

/* The least at which neighbours are a gap apart, across or down. */
static float measure_radius(const arranger *self)
{
    float radius = 0;
    for (uint32_t rank = 0; rank < self->count; rank++) {
        uint32_t next = (rank + 1) % self->count;
        vr_vec2 room = vr_add2(vr_lerp2(size_at(self, rank), size_at(self, next), 0.5f), self->gap);
        vr_vec2 apart = vr_sub2(ring_direction(self, rank), ring_direction(self, next));
        radius = vr_max(radius, fminf(room.x / fabsf(apart.x), room.y / fabsf(apart.y)));
    }
    return radius;
}

static void arrange_in_ring(const arranger *self)
{
    const vob_layout *layout = self->layout;
    float radius = layout->radius > 0 || self->count == 1 ? layout->radius
                   : layout->gap.count > 0                ? measure_radius(self)
                                           : layout->spacing.x / (2 * sinf(VR_PI_F / (float)self->count));
    for (uint32_t rank = 0; rank < self->count; rank++)
        item_at(self, rank)->place = vr_scale2(ring_direction(self, rank), radius);
}

static uint32_t count_columns(const vob_layout *self, layout_type kind, uint32_t count)
{
    if (kind == ROW && self->width > 0 && self->spacing.x > 0)
        return (uint32_t)vr_clamp(self->width / self->spacing.x + 1e-4f, 1, (float)count);
    if (kind != GRID)
        return kind == ROW ? count : 1;
    if (self->columns > 0)
        return (uint32_t)vr_min_size((size_t)self->columns, count);
    return (uint32_t)ceil(sqrt(count));
}

static void arrange_by_spacing(const arranger *self, uint32_t columns)
{
    uint32_t last_row = (self->count - 1) / columns;
    for (uint32_t rank = 0; rank < self->count; rank++) {
        uint32_t row = rank / columns;
        item_at(self, rank)->place =
            (vr_vec2){((float)(rank % columns) - (float)(columns - 1) / 2) * self->layout->spacing.x,
                      ((float)last_row / 2 - (float)row) * self->layout->spacing.y};
    }
}

/* Sets the heights of the items of one line, and returns the top of the next. */
static float hang_line(const arranger *self, uint32_t first, uint32_t end, float top)
{
    float height = 0;
    for (uint32_t rank = first; rank < end; rank++)
        height = vr_max(height, size_at(self, rank).y);
    for (uint32_t rank = first; rank < end; rank++)
        item_at(self, rank)->place.y = top - height / 2 - self->align * (height - size_at(self, rank).y) / 2;
    return top - height - self->gap.y;
}

static void arrange_in_lines(const arranger *self)
{
    float top = 0, most = self->layout->width > 0 ? self->layout->width * 1.0001f : INFINITY;
    for (uint32_t first = 0, end = 0; first < self->count; first = end) {
        float length = -self->gap.x;
        for (; end < self->count && (end == first || length + self->gap.x + size_at(self, end).x <= most);
             end++) {
            length += self->gap.x + size_at(self, end).x;
            item_at(self, end)->place.x = length - size_at(self, end).x / 2;
        }
        for (uint32_t rank = first; rank < end; rank++)
            item_at(self, rank)->place.x -= (1 + self->align) * length / 2;
        top = hang_line(self, first, end, top);
    }
}

static void arrange_in_table(const arranger *self, uint32_t columns)
{
    float left = 0, top = 0;
    for (uint32_t column = 0; column < columns; column++) {
        float width = 0;
        for (uint32_t rank = column; rank < self->count; rank += columns)
            width = vr_max(width, size_at(self, rank).x);
        for (uint32_t rank = column; rank < self->count; rank += columns)
            item_at(self, rank)->place.x =
                left + width / 2 + self->align * (width - size_at(self, rank).x) / 2;
        left += width + self->gap.x;
    }
    for (uint32_t first = 0; first < self->count; first += columns)
        top = hang_line(self, first, (uint32_t)vr_min_size(first + columns, self->count), top);
}

static bool arrange_in_tree(const arranger *self)
{
    vr_tree_node *nodes = calloc(self->count, sizeof *nodes);
    uint32_t *ranks = calloc(self->count, sizeof *ranks);
    bool ok = nodes && ranks;
    for (uint32_t rank = 0; ok && rank < self->count; rank++)
        ranks[self->items[rank].next] = rank;
    for (uint32_t rank = 0; ok && rank < self->count; rank++) {
        uint32_t parent = item_at(self, rank)->parent;
        nodes[rank] = (vr_tree_node){.parent = parent == VR_NONE ? VR_NONE : ranks[parent],
                                     .size = size_at(self, rank)};
    }
    ok = ok && vr_tidy_tree(nodes, self->count, self->gap);
    for (uint32_t rank = 0; ok && rank < self->count; rank++)
        item_at(self, rank)->place = nodes[rank].center;
    free(nodes);
    free(ranks);
    return ok;
}

/* Brings the anchor to the origin, and turns the places of centres into those of origins. */
static void anchor_items(const arranger *self, bool is_centered)
{
    vr_box whole = VR_EMPTY_BOX;
    for (const vr_layout_item *item = self->items; item < self->items + self->count; item++) {
        vr_vec3 place = vr_in_plane(item->place);
        whole = vr_box_union(whole,
                             vr_box_padded((vr_box){place, place}, vr_scale2(vr_box_size2(item->box), 0.5f)));
    }
    vr_vec2 anchor = self->layout->anchor, size = vr_box_size2(whole), center = vr_box_center2(whole);
    vr_vec2 point = {(is_centered && anchor.x == 0 ? 0 : center.x + anchor.x * size.x / 2),
                     (is_centered && anchor.y == 0 ? 0 : center.y + anchor.y * size.y / 2)};
    for (vr_layout_item *item = self->items; item < self->items + self->count; item++)
        item->place = vr_sub2(item->place, vr_add2(point, vr_box_center2(item->box)));
}

bool vr_layout_measures(const vr_node *layout)
{
    return ((const vob_layout *)layout)->gap.count > 0;
}

bool vr_layout_is_tree(const vr_node *layout)
{
    return layout_type_of((const vob_layout *)layout) == TREE;
}

bool vr_layout_arrange(const vr_node *layout, vr_layout_item *items, uint32_t count)
{
    static const char *const aligns[] = {"center", "start", "end", NULL};
    const vob_layout *node = (const vob_layout *)layout;
    const vr_MFFloat *gap = &node->gap;
    layout_type kind = layout_type_of(node);
    arranger self = {node, items, count,
                     gap->count > 0 ? (vr_vec2){gap->items[0], gap->items[gap->count > 1]} : node->spacing,
                     (const float[]){0, -1, 1}[VR_CHOOSE(node, align, aligns)]};
    if (gap->count > 2)
        vr_node_warn(layout,
                     "gap has %zu numbers, of which two are used; give one, or one across and one down",
                     gap->count);
    if (count == 0)
        return true;
    for (uint32_t i = 0; gap->count == 0 && i < count; i++)
        items[i].box = VR_EMPTY_BOX;
    rank_items(&self);
    if (kind == TREE && !arrange_in_tree(&self))
        return false;
    if (kind == RING)
        arrange_in_ring(&self);
    else if (kind != TREE && gap->count == 0)
        arrange_by_spacing(&self, count_columns(node, kind, count));
    else if (kind == ROW)
        arrange_in_lines(&self);
    else if (kind != TREE)
        arrange_in_table(&self, count_columns(node, kind, count));
    anchor_items(&self, kind == RING || (kind != TREE && gap->count == 0));
    return true;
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
