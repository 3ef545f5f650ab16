/* Plays an animation once in each subinterval of `key`. */
#include "nodes/interpolation/keys.h"

/* clang-format off */
#define INTERVAL_FIELDS(F)                 \
    VR_KEY_FIELDS(F)                       \
    F(OUT, SFFloat, value_changed,    "0") \
    F(OUT, SFFloat, fraction_changed, "0")
/* clang-format on */

typedef struct interpolator_interpolator {
    VR_NODE_MEMBERS(INTERVAL_FIELDS)
    uint32_t checked_at; /* its revision */
    bool in_order;
} interpolator_interpolator;

static bool check_keys(vr_node *node)
{
    interpolator_interpolator *self = (interpolator_interpolator *)node;
    self->checked_at = node->revision;
    self->in_order = vr_keys_check_order(VR_NODE_CAST(vr_keyed_node, node), "it sends nothing");
    return true;
}

static void receive(vr_node *node, const void *field)
{
    interpolator_interpolator *self = (interpolator_interpolator *)node;
    if (self->checked_at != node->revision)
        check_keys(node);
    size_t count = self->key.count;
    if (field != &self->set_fraction || count < 2 || !self->in_order)
        return;
    float x = self->set_fraction;
    float value = x >= self->key.items[count - 1] ? 1 : vr_key_span_find(self->key.items, count, x).weight;
    VR_EMIT(self, value_changed, value);
    VR_EMIT(self, fraction_changed, value);
}

VR_NODE_TYPE(InterpolatorInterpolator, interpolator_interpolator, INTERVAL_FIELDS,
             .component = "Interpolation", .is_extension = true, .finish = check_keys, .receive = receive);
