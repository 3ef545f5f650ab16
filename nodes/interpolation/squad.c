/* Shoemake's spherical quadrangle interpolation. */
#include "nodes/interpolation/interpolator.h"

/* clang-format off */
#define SQUAD_FIELDS(F)                                           \
    VR_INTERPOLATOR_FIELDS(F, MFRotation, SFRotation, "0 0 1 0", ) \
    F(INOUT, SFBool, normalizeVelocity, "FALSE")
/* clang-format on */

typedef struct squad {
    VR_NODE_MEMBERS(SQUAD_FIELDS)
    vr_key_check check;
} squad;

/* The shorter turn from a to b, in a's frame: its axis times its angle. */
static vr_vec3 turn_between(vr_quat a, vr_quat b)
{
    vr_rotation turn = vr_rotation_of(vr_quat_mul(vr_quat_inverse(a), b));
    return vr_scale(turn.axis, turn.angle);
}

/* The inner corner beside key i, for the segment towards key `other`. With normalizeVelocity the speed is the
 * same on both sides of a key, however unevenly the keys are spaced. */
static vr_quat control_point(const squad *self, size_t count, size_t i, size_t other)
{
    const vr_rotation *values = self->keyValue.items;
    vr_quat here = vr_quat_of(values[i]);
    if (i == 0 || i == count - 1)
        return here;
    size_t beyond = 2 * i - other;
    const float *key = self->key.items;
    float share = self->normalizeVelocity ? (key[other] - key[i]) / (key[other] - key[beyond]) : 0.5f;
    vr_vec3 ahead = turn_between(here, vr_quat_of(values[other]));
    vr_vec3 tangent =
        vr_scale(vr_sub(ahead, turn_between(here, vr_quat_of(values[beyond]))), vr_clamp(share, 0, 1));
    vr_vec3 offset = vr_scale(vr_sub(tangent, ahead), 0.5f);
    return vr_quat_mul(here, vr_quat_of((vr_rotation){offset, vr_length(offset)}));
}

static void receive(vr_node *node, const void *field)
{
    squad *self = (squad *)node;
    size_t count = vr_min_size(self->key.count, self->keyValue.count);
    if (!vr_interpolator_is_asked(node, field, &self->value_changed, &self->check) || count == 0)
        return;
    vr_key_span span = vr_key_span_find(self->key.items, count, self->set_fraction);
    const vr_rotation *values = self->keyValue.items;
    self->value_changed = values[span.from];
    if (span.weight != 0) {
        float s = span.weight;
        vr_quat direct = vr_quat_slerp(vr_quat_of(values[span.from]), vr_quat_of(values[span.to]), s);
        vr_quat inner = vr_quat_slerp(control_point(self, count, span.from, span.to),
                                      control_point(self, count, span.to, span.from), s);
        self->value_changed = vr_rotation_of(vr_quat_slerp(direct, inner, 2 * s * (1 - s)));
    }
    vr_send(node, &self->value_changed);
}

VR_NODE_TYPE(SquadOrientationInterpolator, squad, SQUAD_FIELDS, VR_INTERPOLATOR, .receive = receive);
