/* Reduces sampled motion to keyframes, and makes interpolators of them. */
#pragma once

#include "nodes/vob/bake/state.h"

/* One transition, as a range of its animator's timeline. */
typedef struct vr_bake_segment {
    uint32_t scenes[2]; /* source and destination; VR_NONE is an empty scene */
    float begin, end;
    float held;     /* the last pose is held from `end` to here */
    uint32_t steps; /* it is sampled at steps + 1 evenly spaced times */
} vr_bake_segment;

static inline float vr_bake_segment_key(const vr_bake_segment *segment, uint32_t sample)
{
    return sample == segment->steps || segment->begin == segment->end
               ? segment->end
               : vr_lerp(segment->begin, segment->end, (float)sample / (float)segment->steps);
}

/* The keys and values of one interpolator. All zeroes is an empty one. */
typedef struct vr_keyframes {
    VR_ARRAY(float) keys, numbers;
} vr_keyframes;

typedef struct vr_pose_keyframes {
    vr_keyframes translation, rotation, scale, scale_orientation;
} vr_pose_keyframes;

/* A range of the timeline in which something is shown: from `on` up to `off`. */
typedef struct vr_time_range {
    float on, off;
} vr_time_range;
typedef VR_ARRAY(vr_time_range) vr_visibility;

/* The node whose output is the position on the timeline, and the interpolators that it drives. */
typedef struct vr_timeline {
    vr_baker *baker;
    vr_node *driver;
    const char *output;
    float start;
    vr_map interpolators; /* by hash, so that equal ones are shared */
} vr_timeline;

/* Appends keyframes that fit one segment's samples, which lie `stride` floats apart. The type is SFFloat,
 * SFVec3f or SFColor. */
void vr_keyframes_fit(vr_baker *baker, vr_keyframes *curve, vr_type type, const vr_bake_segment *segment,
                      const float *samples, size_t stride);
void vr_pose_keyframes_fit(vr_baker *baker, vr_pose_keyframes *motion, const vr_bake_segment *segment,
                           const vr_mat4 *samples);
/* Whether the rotation between two samples is too large to interpolate well. */
bool vr_pose_samples_are_coarse(const vr_bake_segment *segment, const vr_mat4 *samples);
bool vr_keyframes_are_always(const vr_keyframes *curve, vr_type type, const float *value);
void vr_keyframes_free(vr_keyframes *curve);
void vr_pose_keyframes_free(vr_pose_keyframes *motion);

void vr_visibility_add(vr_baker *baker, vr_visibility *visibility, vr_time_range stretch);
void vr_visibility_join(vr_baker *baker, vr_visibility *visibility, const vr_visibility *more);
bool vr_visibility_equal(const vr_visibility *a, const vr_visibility *b);

void vr_bake_fill_field(vr_baker *baker, vr_node *node, const char *name, const void *items, size_t count);
/* Sets the field to the first keyframe and, unless the value is constant, routes an interpolator to it. */
void vr_timeline_drive(vr_timeline *timeline, const vr_keyframes *curve, vr_node *node, const char *name);
/* Routes a CoordinateInterpolator to a Coordinate, which has as many points as each key. */
void vr_timeline_morph(vr_timeline *timeline, const vr_keyframes *points, vr_node *coordinate);
void vr_timeline_move(vr_timeline *timeline, const vr_pose_keyframes *motion, vr_node *transform);
/* Wraps the node in a Switch that shows it only in those ranges. Returns the node itself if it is always
 * shown, and NULL if never. */
vr_node *vr_timeline_gate(vr_timeline *timeline, const vr_visibility *visibility, vr_node *node);
