/* Declarations that the HAnim nodes share. */
#pragma once

#include "nodes/grouping/grouping.h"
#include "nodes/rendering/properties.h"

/* clang-format off */
#define VR_HANIM_NAME_FIELDS(F)              \
    F(INOUT, SFString, description, "\"\"")  \
    F(INOUT, SFString, name,        "\"\"")

/* A joint starts as a vr_transform does. */
#define VR_HANIM_JOINT_FIELDS(F)                                              \
    VR_TRANSFORM_FIELDS(F)                                                    \
    VR_HANIM_NAME_FIELDS(F)                                                   \
    F(INOUT, MFNode,     displacers,       "[]", .accepts = "HAnimDisplacer") \
    F(INOUT, SFRotation, limitOrientation, "0 0 1 0")                         \
    F(INOUT, MFFloat,    llimit,           "[0 0 0]", .quantity = VR_ANGLE)   \
    F(INOUT, MFFloat,    ulimit,           "[0 0 0]", .quantity = VR_ANGLE)   \
    F(INOUT, MFInt32,    skinCoordIndex,   "[]")                              \
    F(INOUT, MFFloat,    skinCoordWeight,  "[]")                              \
    F(INOUT, MFFloat,    stiffness,        "[0 0 0]", .range = "[0,1]")
/* clang-format on */

typedef struct vr_hanim_joint {
    VR_NODE_MEMBERS(VR_HANIM_JOINT_FIELDS)
    vr_dependent *dependents;
} vr_hanim_joint;

VR_DECLARE_NODE(HAnimJoint);

/* The vr_dependent links of one node that depends on many, as a humanoid does on its joints. */
typedef struct vr_dependencies {
    VR_ARRAY(vr_dependent *) links;
    vr_arena memory;
} vr_dependencies;

/* Adds a link from `dependent` to `list`, which may be NULL. False when memory runs out. */
bool vr_dependencies_add(vr_dependencies *dependencies, vr_node *dependent, vr_dependent **list);
bool vr_dependencies_are_stale(const vr_dependencies *dependencies);
void vr_dependencies_free(vr_dependencies *dependencies);

/* Makes `dependent` depend on the displacers, and warns of their indices past `point_count`. False when
 * memory runs out. */
bool vr_displacers_add_dependencies(vr_MFNode displacers, vr_dependencies *dependencies, vr_node *dependent,
                                    size_t point_count);
/* `matrix` takes the displacements into the frame of the points. */
void vr_displacers_apply(vr_MFNode displacers, const vr_mat4 *matrix, vr_vec3 *points, size_t point_count);
