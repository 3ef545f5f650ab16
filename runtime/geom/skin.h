/* Linear blend skinning. */
#pragma once

#include "base/array.h"
#include "base/maths/maths.h"

/* Bone 0 is the rest pose: its matrix must be the identity. */
typedef struct vr_bone_weight {
    uint32_t point, bone;
    float weight;
} vr_bone_weight;

/* Points in a row that have the same weights, so that one blended matrix moves them all. */
typedef struct vr_skin_span {
    uint32_t point_count, weight_count;
} vr_skin_span;

/* All zeroes is an empty one. */
typedef struct vr_skin {
    VR_ARRAY(vr_skin_span) spans;
    VR_ARRAY(vr_bone_weight) weights; /* of each span in turn */
    size_t point_count;
} vr_skin;

/* Each weight must be above 0 and name a point below `point_count`. A point's weights are scaled down if they
 * add up to more than 1, and what they lack of 1 stays at rest. False when memory runs out. */
bool vr_skin_bind(vr_skin *skin, const vr_bone_weight *weights, size_t count, size_t point_count);
void vr_skin_free(vr_skin *skin);

typedef struct vr_skin_pose {
    const vr_mat4 *bones;
    const vr_vec3 *rest;
    vr_vec3 *deformed;
    bool directions; /* they are normals, which no translation moves */
} vr_skin_pose;

/* The first uses AVX2 where the processor has it, and gives the same result as the second. */
void vr_skin_deform(const vr_skin *skin, vr_skin_pose pose);
void vr_skin_deform_portably(const vr_skin *skin, vr_skin_pose pose);
