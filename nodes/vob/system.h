/* What the nodes that are coordinate systems share. */
#pragma once

#include "nodes/grouping/grouping.h"
#include "vob/coorder.h"

/* clang-format off */
/* These come first in a system's table, so that it can be read as a vr_system_node. `key` does not reshape: a
 * view compares keys itself, which is far cheaper than flattening again. */
#define VR_SYSTEM_FIELDS(F)                                    \
    VR_GROUP_FIELDS(F)                                         \
    F(INOUT, SFString, key,         "\"\"")                    \
    F(INOUT, SFBool,   keyScope,    "FALSE", .reshapes = true) \
    F(INOUT, MFString, matchParent, "[]",    .reshapes = true)

#define VR_DETERMINED_FIELDS(F) \
    VR_SYSTEM_FIELDS(F)         \
    F(INOUT, MFString, determining, "[]", .reshapes = true)
/* clang-format on */

VR_NODE_BASE(vr_system_node, VR_SYSTEM_FIELDS);
VR_NODE_BASE(vr_determined_node, VR_DETERMINED_FIELDS);

typedef struct vr_system_role {
    vr_system_type type;
    /* Writes the type's parameters, and its size if it has one. NULL if it has neither. */
    void (*read)(const vr_node *node, vr_quad *parameters);
    /* Sets the members of the system that are no parameters, such as `clips`. The fields that it reads must
     * reshape. May be NULL. */
    void (*adjust)(const vr_node *node, vr_system *system);
} vr_system_role;

/* The `matrix` hook of a system that needs only its own parameters. */
void vr_system_matrix(const vr_node *node, vr_mat4 *matrix);

/* The last arguments of VR_NODE_TYPE for every node here that has children. */
#define VR_VOB_NODE .component = "Vob", .is_extension = true
#define VR_VOB_GROUP VR_VOB_NODE, .is_a = VR_IS_A_GROUP
