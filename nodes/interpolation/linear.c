/* The interpolators that send one value on a straight line. */
#include "nodes/interpolation/interpolator.h"

#include <string.h>

#define SCALAR_FIELDS(F) VR_INTERPOLATOR_FIELDS(F, MFFloat, SFFloat, "0", )
#define POSITION_2D_FIELDS(F) VR_INTERPOLATOR_FIELDS(F, MFVec2f, SFVec2f, "0 0", )
#define POSITION_FIELDS(F) VR_INTERPOLATOR_FIELDS(F, MFVec3f, SFVec3f, "0 0 0", .quantity = VR_LENGTH)

typedef struct line {
    vr_keyed_node *node;
    const vr_list *values;
    vr_key_check *check;
    size_t width;
} line;

static inline __attribute__((always_inline)) bool find_piece(line self, float x, vr_curve_piece *piece)
{
    vr_interpolator_recheck(&self.node->base, self.check);
    size_t count = vr_min_size(self.node->key.count, self.values->count);
    if (count == 0)
        return false;
    size_t from = vr_piece_place(piece, VR_PIECE_LINE, self.node->key.items, count, x);
    const float *value = (const float *)self.values->items + from * self.width;
    memcpy(piece->from, value, self.width * sizeof *value);
    memcpy(piece->to, piece->shape == VR_PIECE_LINE ? value + self.width : value, self.width * sizeof *value);
    piece->lasts = self.check->in_order;
    return true;
}

static inline __attribute__((always_inline)) void answer(line self, const void *field, float *output)
{
    vr_curve_piece piece;
    float x = self.node->set_fraction;
    if (field != &self.node->set_fraction || !find_piece(self, x, &piece) ||
        !vr_may_send(&self.node->base, output))
        return;
    if (piece.shape == VR_PIECE_LINE)
        vr_line_value(&piece, x, output, self.width);
    else
        memcpy(output, piece.from, self.width * sizeof *output);
    vr_send(&self.node->base, output);
}

#define LINEAR_NODE(name, FIELDS)                                                                      \
    typedef struct name {                                                                              \
        VR_NODE_MEMBERS(FIELDS)                                                                        \
        vr_key_check check;                                                                            \
    } name;                                                                                            \
    static inline line name##_line(vr_node *node)                                                      \
    {                                                                                                  \
        name *self = (name *)node;                                                                     \
        return (line){VR_NODE_CAST(vr_keyed_node, node), (vr_list *)&self->keyValue, &self->check,     \
                      sizeof self->value_changed / sizeof(float)};                                     \
    }                                                                                                  \
    static void name##_receive(vr_node *node, const void *field)                                       \
    {                                                                                                  \
        answer(name##_line(node), field, (float *)&((name *)node)->value_changed);                     \
    }                                                                                                  \
    static bool name##_piece_at(vr_node *node, float fraction, vr_curve_piece *piece)                  \
    {                                                                                                  \
        return find_piece(name##_line(node), fraction, piece);                                         \
    }                                                                                                  \
    static const vr_curve name##_curve = {offsetof(name, set_fraction), offsetof(name, value_changed), \
                                          offsetof(name, check.revision), name##_piece_at}

#define LINEAR(name) VR_INTERPOLATOR, .receive = name##_receive, .curve = &name##_curve

LINEAR_NODE(scalar, SCALAR_FIELDS);
VR_NODE_TYPE(ScalarInterpolator, scalar, SCALAR_FIELDS, LINEAR(scalar));

LINEAR_NODE(position_2d, POSITION_2D_FIELDS);
VR_NODE_TYPE(PositionInterpolator2D, position_2d, POSITION_2D_FIELDS, LINEAR(position_2d));

LINEAR_NODE(position, POSITION_FIELDS);
VR_NODE_TYPE(PositionInterpolator, position, POSITION_FIELDS, LINEAR(position));
