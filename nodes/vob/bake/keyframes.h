/* Samples, thinned out to the keys of interpolators. */
#pragma once

#include "nodes/vob/bake/state.h"

/* One transition, laid on a stretch of its player's timeline. */
typedef struct vr_leg {
    uint32_t scenes[2]; /* by side; VR_NONE is an empty one */
    float begin, end;
    float held;     /* its end is held up to here */
    uint32_t steps; /* it is sampled at steps + 1 even places */
} vr_leg;

static inline float vr_leg_key(const vr_leg *leg, uint32_t sample)
{
    return sample == leg->steps || leg->begin == leg->end
               ? leg->end
               : vr_lerp(leg->begin, leg->end, (float)sample / (float)leg->steps);
}

/* The keys and values of one interpolator. All zeroes is an empty one. */
typedef struct vr_curve {
    VR_ARRAY(float) keys, numbers;
} vr_curve;

typedef struct vr_motion_curves {
    vr_curve translation, rotation, scale, scale_orientation;
} vr_motion_curves;

/* Where on the timeline something is shown: from each `on` up to its `off`. */
typedef struct vr_stretch {
    float on, off;
} vr_stretch;
typedef VR_ARRAY(vr_stretch) vr_showing;

/* The node that tells the place on the timeline, and the interpolators that it drives. */
typedef struct vr_timeline {
    vr_baker *baker;
    vr_node *driver;
    const char *output;
    float start;
    vr_map interpolators; /* by hash, so that equal ones are shared */
} vr_timeline;

/* Samples lie `stride` floats apart. The type is SFFloat, SFVec3f or SFColor. */
void vr_curve_fit(vr_baker *baker, vr_curve *curve, vr_type type, const vr_leg *leg, const float *samples,
                  size_t stride);
void vr_motion_fit(vr_baker *baker, vr_motion_curves *motion, const vr_leg *leg, const vr_mat4 *samples);
/* Whether it turns so fast that the samples do not do it justice. */
bool vr_motion_is_coarse(const vr_leg *leg, const vr_mat4 *samples);
bool vr_curve_is_always(const vr_curve *curve, vr_type type, const float *value);
void vr_curve_free(vr_curve *curve);
void vr_motion_free(vr_motion_curves *motion);

void vr_showing_add(vr_baker *baker, vr_showing *showing, vr_stretch stretch);
void vr_showing_join(vr_baker *baker, vr_showing *showing, const vr_showing *more);
bool vr_showing_equal(const vr_showing *a, const vr_showing *b);

/* Gives the field its first value and, unless that is its only one, an interpolator. */
void vr_timeline_drive(vr_timeline *timeline, const vr_curve *curve, vr_node *node, const char *name);
void vr_timeline_move(vr_timeline *timeline, const vr_motion_curves *motion, vr_node *transform);
/* The node in a Switch that shows it only then; itself if that is always, NULL if never. */
vr_node *vr_timeline_gate(vr_timeline *timeline, const vr_showing *showing, vr_node *node);
