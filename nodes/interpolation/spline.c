/* Hermite splines: ISO/IEC 19775-1, 19.2.4. */
#include "nodes/interpolation/interpolator.h"

#include <string.h>

/* clang-format off */
#define SPLINE_FIELDS(F, List, Output, initial, ...)              \
    VR_INTERPOLATOR_FIELDS(F, List, Output, initial, __VA_ARGS__) \
    F(INOUT, List,   keyVelocity,       "[]", __VA_ARGS__)        \
    F(INOUT, SFBool, closed,            "FALSE")                  \
    F(INOUT, SFBool, normalizeVelocity, "FALSE")
/* clang-format on */

#define SCALAR_FIELDS(F) SPLINE_FIELDS(F, MFFloat, SFFloat, "0", )
#define POSITION_2D_FIELDS(F) SPLINE_FIELDS(F, MFVec2f, SFVec2f, "0 0", )
#define POSITION_FIELDS(F) SPLINE_FIELDS(F, MFVec3f, SFVec3f, "0 0 0", .quantity = VR_LENGTH)

typedef struct spline {
    vr_keyed_node *node;
    const vr_list *values, *velocities;
    size_t width, count;
    bool closed, normalize;
} spline;

static vr_vec3 item(const spline *curve, const vr_list *list, size_t i)
{
    vr_vec3 value = {0};
    memcpy(&value, (const float *)list->items + i * curve->width, curve->width * sizeof(float));
    return value;
}

static float value_distance(const spline *curve, size_t i, size_t j)
{
    return vr_length(vr_sub(item(curve, curve->values, i), item(curve, curve->values, j)));
}

/* Velocities are given for every key, or for the first and the last. False if this key has none. */
static bool given_velocity(const spline *curve, size_t i, vr_vec3 *velocity)
{
    size_t given = curve->velocities->count;
    bool is_end = i == 0 || i == curve->count - 1;
    if (given != curve->node->key.count && !(given == 2 && is_end))
        return false;
    *velocity = item(curve, curve->velocities, given == 2 ? i > 0 : i);
    if (curve->normalize) {
        float path = 0;
        for (size_t k = 1; k < curve->count; k++)
            path += value_distance(curve, k - 1, k);
        *velocity = vr_scale(vr_unit(*velocity), path);
    }
    return true;
}

/* The tangent at key i, for a segment that takes `span`. */
static vr_vec3 tangent(const spline *curve, size_t i, float span)
{
    size_t last = curve->count - 1;
    vr_vec3 velocity = {0};
    bool given = given_velocity(curve, i, &velocity);
    if ((i == 0 || i == last) && (given || !curve->closed || value_distance(curve, 0, last) != 0))
        return velocity;
    size_t before = i == 0 ? last - 1 : i - 1;
    size_t after = i == last ? 1 : i + 1;
    if (!given)
        velocity =
            vr_scale(vr_sub(item(curve, curve->values, after), item(curve, curve->values, before)), 0.5f);
    const float *key = curve->node->key.items;
    float around = (key[before + 1] - key[before]) + (key[after] - key[after - 1]);
    return vr_scale(velocity, around > 0 ? 2 * span / around : 0);
}

static void interpolate_spline(spline curve, void *output)
{
    vr_keyed_node *node = curve.node;
    size_t given = curve.velocities->count;
    if (given != 0 && given != 2 && given != node->key.count)
        vr_node_warn(&node->base, "its keyVelocity is ignored; give one for each key, or two for the ends");
    curve.count = vr_min_size(node->key.count, curve.values->count);
    if (curve.count == 0)
        return;
    vr_key_span at = vr_key_span_find(node->key.items, curve.count, node->set_fraction);
    vr_vec3 value = item(&curve, curve.values, at.from);
    if (at.weight != 0) {
        float s = at.weight;
        float span = node->key.items[at.to] - node->key.items[at.from];
        value = vr_lerp3(value, item(&curve, curve.values, at.to), s * s * (3 - 2 * s));
        value = vr_add(value, vr_scale(tangent(&curve, at.from, span), s * (1 - s) * (1 - s)));
        value = vr_add(value, vr_scale(tangent(&curve, at.to, span), s * s * (s - 1)));
    }
    memcpy(output, &value, curve.width * sizeof(float));
    vr_send(&node->base, output);
}

#define SPLINE_NODE(name, FIELDS)                                                            \
    typedef struct name {                                                                    \
        VR_NODE_MEMBERS(FIELDS)                                                              \
        vr_key_check check;                                                                  \
    } name;                                                                                  \
    static void name##_receive(vr_node *node, const void *field)                             \
    {                                                                                        \
        name *self = (name *)node;                                                           \
        if (vr_interpolator_is_asked(node, field, &self->value_changed, &self->check))       \
            interpolate_spline((spline){.node = VR_NODE_CAST(vr_keyed_node, node),           \
                                        .values = (vr_list *)&self->keyValue,                \
                                        .velocities = (vr_list *)&self->keyVelocity,         \
                                        .width = sizeof self->value_changed / sizeof(float), \
                                        .closed = self->closed,                              \
                                        .normalize = self->normalizeVelocity},               \
                               &self->value_changed);                                        \
    }                                                                                        \
    struct name

SPLINE_NODE(scalar, SCALAR_FIELDS);
VR_NODE_TYPE(SplineScalarInterpolator, scalar, SCALAR_FIELDS, VR_INTERPOLATOR, .receive = scalar_receive);

SPLINE_NODE(position_2d, POSITION_2D_FIELDS);
VR_NODE_TYPE(SplinePositionInterpolator2D, position_2d, POSITION_2D_FIELDS, VR_INTERPOLATOR,
             .receive = position_2d_receive);

SPLINE_NODE(position, POSITION_FIELDS);
VR_NODE_TYPE(SplinePositionInterpolator, position, POSITION_FIELDS, VR_INTERPOLATOR,
             .receive = position_receive);
