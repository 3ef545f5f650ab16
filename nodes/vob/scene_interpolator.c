#include "nodes/interpolation/keys.h"
#include "nodes/vob/animator/animator.h"
#include "nodes/vob/system.h"

/* clang-format off */
#define INTERPOLATOR_FIELDS(F)        \
    VR_ANIMATOR_FIELDS(F)             \
    F(INOUT, SFFloat, fraction, "0")  \
    F(INOUT, MFFloat, key,      "[]") \
    F(INOUT, SFFloat, hold,     "0", .range = "[0,1]")
/* clang-format on */

typedef struct scene_interpolator {
    VR_NODE_MEMBERS(INTERPOLATOR_FIELDS)
    vr_animator *animator;
} scene_interpolator;

static bool has_sound_keys(const scene_interpolator *self)
{
    const float *keys = self->key.items;
    if (self->key.count == 0)
        return false;
    if (self->key.count != self->children.count) {
        vr_node_warn(
            &self->base,
            "key has %zu values for %zu scenes, so the scenes are spaced evenly; give one for each, or none",
            self->key.count, self->children.count);
        return false;
    }
    for (size_t i = 1; i < self->key.count; i++) {
        if (!(keys[i - 1] <= keys[i])) {
            vr_node_warn(&self->base,
                         "key decreases at key[%zu], so the scenes are spaced evenly; sort its values", i);
            return false;
        }
    }
    return true;
}

/* Gives the scene that is being left, and how far. There must be at least two. */
static uint32_t find_source(const scene_interpolator *self, bool has_keys, float *t)
{
    uint32_t last = (uint32_t)self->children.count - 2;
    float x = self->fraction;
    if (!has_keys) {
        double position = (double)vr_clamp(x, 0, 1) * (last + 1);
        uint32_t source = (uint32_t)fmin(position, last);
        *t = (float)(position - source);
        return source;
    }
    const float *keys = self->key.items;
    *t = (float)(x >= keys[last + 1]);
    if (!(x >= keys[0] && x < keys[last + 1]))
        return *t == 1 ? last : 0;
    uint32_t source = (uint32_t)vr_key_at(keys, self->key.count, x);
    *t = (x - keys[source]) / (keys[source + 1] - keys[source]);
    return source;
}

float vr_time_in_span(const vr_node *node, float share)
{
    float hold = vr_clamp(((const scene_interpolator *)node)->hold, 0, 1);
    return hold < 1 ? vr_clamp((share - hold / 2) / (1 - hold), 0, 1) : (float)(share >= 0.5f);
}

static bool play_by_fraction(vr_animator *animator)
{
    const scene_interpolator *self = (const scene_interpolator *)animator->node;
    bool has_keys = has_sound_keys(self);
    float t = 1;
    bool has_pair = self->children.count >= 2;
    animator->chosen[VR_SOURCE] = has_pair ? find_source(self, has_keys, &t) : VR_NONE;
    animator->chosen[VR_DESTINATION] = has_pair ? animator->chosen[VR_SOURCE] + 1 : 0;
    vr_vob_clock clock =
        vr_animator_clock(animator, vr_time_in_span(&self->base, t), vr_player_easing(&self->base));
    return vr_animator_seek(animator, &clock, false);
}

static void events_processed(vr_node *node)
{
    has_sound_keys((const scene_interpolator *)node);
    vr_player_easing(node);
    vr_animator_check(node);
}

static const vr_animator_role animator_role = VR_ANIMATOR_ROLE(scene_interpolator, play_by_fraction);
static const vr_role role = {.director = &animator_role.director};

VR_NODE_TYPE(VobSceneInterpolator, scene_interpolator, INTERPOLATOR_FIELDS, VR_VOB_GROUP,
             .initialize = vr_node_request_events_processed, .events_processed = events_processed,
             .receive = vr_group_receive, .dispose = vr_animator_dispose, .role = &role);
