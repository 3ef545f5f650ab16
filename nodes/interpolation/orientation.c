#include "nodes/interpolation/interpolator.h"

#include <string.h>

#define ORIENTATION_FIELDS(F) VR_INTERPOLATOR_FIELDS(F, MFRotation, SFRotation, "0 0 1 0", )

/* The way from one key's rotation to the next, as a vr_curve_piece has it. The angle is negative until it is
 * worked out. */
typedef struct great_arc {
    vr_quat from, toward;
    float angle;
} great_arc;

typedef struct orientation {
    VR_NODE_MEMBERS(ORIENTATION_FIELDS)
    vr_key_check check;
    great_arc *arcs;
    size_t room; /* for arcs */
} orientation;

static double quaternion_dot(vr_quat a, vr_quat b)
{
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z + (double)a.w * b.w;
}

static great_arc arc_between(vr_rotation first, vr_rotation second)
{
    vr_quat a = vr_quat_of(first);
    vr_quat b = vr_quat_of(second);
    double along = quaternion_dot(a, b) / quaternion_dot(a, a);
    vr_quat across = {(float)(b.x - along * a.x), (float)(b.y - along * a.y), (float)(b.z - along * a.z),
                      (float)(b.w - along * a.w)};
    double sine = sqrt(quaternion_dot(across, across));
    if (!(sine > 1e-20))
        return (great_arc){.from = a};
    float scale = (float)((along < 0 ? -1 : 1) / sine);
    return (great_arc){a,
                       {across.x * scale, across.y * scale, across.z * scale, across.w * scale},
                       (float)atan2(sine, fabs(along))};
}

static bool forget_arcs(orientation *self, size_t count)
{
    if (count > self->room) {
        free(self->arcs);
        self->arcs = malloc(count * sizeof(great_arc));
        self->room = self->arcs ? count : 0;
        if (!self->arcs) {
            self->check.revision = 0;
            return vr_out_of_memory(self->base.graph->log);
        }
    }
    for (size_t i = 0; i < count; i++)
        self->arcs[i].angle = -1;
    return true;
}

static bool piece_at(vr_node *node, float fraction, vr_curve_piece *piece)
{
    orientation *self = (orientation *)node;
    size_t count = vr_min_size(self->key.count, self->keyValue.count);
    bool is_new = vr_interpolator_recheck(node, &self->check);
    if (count == 0 || (is_new && !forget_arcs(self, count - 1)))
        return false;
    size_t from = vr_piece_place(piece, VR_PIECE_ARC, self->key.items, count, fraction);
    const vr_rotation *value = &self->keyValue.items[from];
    piece->lasts = self->check.in_order;
    if (piece->shape == VR_PIECE_CONSTANT) {
        memcpy(piece->from, value, sizeof piece->from);
        return true;
    }
    great_arc *way = &self->arcs[from];
    if (way->angle < 0)
        *way = arc_between(value[0], value[1]);
    memcpy(piece->from, &way->from, sizeof piece->from);
    memcpy(piece->to, &way->toward, sizeof piece->to);
    piece->angle = way->angle;
    return true;
}

static void receive(vr_node *node, const void *field)
{
    orientation *self = (orientation *)node;
    vr_curve_piece piece;
    if (field != &self->set_fraction || !piece_at(node, self->set_fraction, &piece) ||
        !vr_may_send(node, &self->value_changed))
        return;
    if (piece.shape == VR_PIECE_ARC)
        self->value_changed = vr_arc_value(&piece, self->set_fraction);
    else
        memcpy(&self->value_changed, piece.from, sizeof piece.from);
    vr_send(node, &self->value_changed);
}

static void dispose(vr_node *node)
{
    free(((orientation *)node)->arcs);
}

static const vr_curve curve = {offsetof(orientation, set_fraction), offsetof(orientation, value_changed),
                               offsetof(orientation, check.revision), piece_at};

VR_NODE_TYPE(OrientationInterpolator, orientation, ORIENTATION_FIELDS, VR_INTERPOLATOR, .receive = receive,
             .dispose = dispose, .curve = &curve);
