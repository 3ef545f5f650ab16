/* What the interpolators share. A node's table starts with VR_INTERPOLATOR_FIELDS. */
#pragma once

#include "graph/curve.h"
#include "nodes/interpolation/keys.h"

/* clang-format off */
#define VR_INTERPOLATOR_FIELDS(F, List, Output, initial, ...) \
    VR_KEY_FIELDS(F)                                          \
    F(OUT,   Output, value_changed, initial, __VA_ARGS__)     \
    F(INOUT, List,   keyValue,      "[]", __VA_ARGS__)
/* clang-format on */

#define VR_INTERPOLATOR_KIND .component = "Interpolation", .is_a = "X3DInterpolatorNode|X3DChildNode"
#define VR_INTERPOLATOR VR_INTERPOLATOR_KIND, .finish = vr_interpolator_finish

/* The cached result of checking `key` and `keyValue`. They are checked at the next fraction and not when they
 * are set, since two events may set them one after the other. */
typedef struct vr_key_check {
    uint32_t revision; /* the node's, plus one, when it was made */
    bool in_order;
} vr_key_check;

/* The `finish` hook: checks the keys, and sets the output to the first keyValue. */
bool vr_interpolator_finish(vr_node *node);
/* Warns of what is wrong with the lists. False if the keys decrease. */
bool vr_interpolator_check(const vr_node *node);

/* Checks the lists if they have changed, and says whether they had. */
static inline bool vr_interpolator_recheck(const vr_node *node, vr_key_check *check)
{
    if (check->revision == node->revision + 1)
        return false;
    *check = (vr_key_check){node->revision + 1, vr_interpolator_check(node)};
    return true;
}

/* Call first in `receive`. True if the event is set_fraction and `output` may still send in this tick. */
static inline bool vr_interpolator_is_asked(vr_node *node, const void *field, const void *output,
                                            vr_key_check *check)
{
    if (field != &VR_NODE_CAST(vr_keyed_node, node)->set_fraction)
        return false;
    vr_interpolator_recheck(node, check);
    return vr_may_send(node, output);
}

/* Sets the bounds of the piece of the curve that holds x. Its shape is `between`, or constant at a key and
 * beyond the ends. Returns the index of its first key. */
static inline size_t vr_piece_place(vr_curve_piece *piece, vr_piece_shape between, const float *keys,
                                    size_t count, float x)
{
    piece->shape = VR_PIECE_CONSTANT;
    if (!(x > keys[0])) {
        piece->low = -INFINITY;
        piece->high = keys[0];
        return 0;
    }
    size_t from = vr_key_at(keys, count, x);
    piece->low = keys[from];
    if (from == count - 1) {
        piece->high = INFINITY;
    } else if (x == keys[from]) {
        piece->high = x;
    } else {
        piece->high = keys[from + 1];
        piece->shape = between;
    }
    return from;
}
