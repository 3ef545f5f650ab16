/* EaseInEaseOut, by ISO/IEC 19775-1, 19.4.4. */
#include "nodes/interpolation/keys.h"

/* clang-format off */
#define EASE_FIELDS(F)                                \
    VR_KEY_FIELDS(F)                                  \
    F(INOUT, MFVec2f, easeInEaseOut,            "[]") \
    F(OUT,   SFFloat, modifiedFraction_changed, "0")
/* clang-format on */

typedef struct ease_in_ease_out {
    VR_NODE_MEMBERS(EASE_FIELDS)
    bool checked;
} ease_in_ease_out;

/* Speeds up evenly over the first `leaving` of the way, and slows down over the last `arriving`. */
static float eased(float u, float leaving, float arriving)
{
    float sum = leaving + arriving;
    if (!(sum > 0))
        return u;
    if (sum > 1) {
        leaving /= sum;
        arriving /= sum;
    }
    float half_speed = 1 / (2 - leaving - arriving);
    if (u < leaving)
        return half_speed * u * u / leaving;
    if (u <= 1 - arriving)
        return half_speed * (2 * u - leaving);
    return 1 - half_speed * (1 - u) * (1 - u) / arriving;
}

static bool finish(vr_node *node)
{
    const ease_in_ease_out *self = (ease_in_ease_out *)node;
    if (self->easeInEaseOut.count > 0)
        vr_keys_check(VR_NODE_CAST(vr_keyed_node, node), "easeInEaseOut", self->easeInEaseOut.count, false);
    return true;
}

static void receive(vr_node *node, const void *field)
{
    ease_in_ease_out *self = (ease_in_ease_out *)node;
    if (field == &self->set_fraction && !self->checked)
        vr_keys_check(VR_NODE_CAST(vr_keyed_node, node), "easeInEaseOut", self->easeInEaseOut.count, false);
    self->checked = field == &self->set_fraction;
    size_t count = vr_min_size(self->key.count, self->easeInEaseOut.count);
    if (field != &self->set_fraction || count < 2)
        return;
    vr_key_span span = vr_key_span_find(self->key.items, count, self->set_fraction);
    const vr_vec2 *ease = self->easeInEaseOut.items;
    VR_EMIT(self, modifiedFraction_changed,
            span.from == count - 1 ? 1 : eased(span.weight, ease[span.from].y, ease[span.to].x));
}

VR_NODE_TYPE(EaseInEaseOut, ease_in_ease_out, EASE_FIELDS, .component = "Interpolation", .finish = finish,
             .receive = receive);
