/* Hooks for grouping nodes that are not implemented, so that their children are still shown. */
#pragma once

#include "nodes/grouping/grouping.h"

/* For the types whose structs start as a vr_group does, and as a vr_transform does. */
#define VR_SHOWN_AS_GROUP .receive = vr_group_receive, .role = &vr_group_role
#define VR_SHOWN_AS_TRANSFORM .receive = vr_group_receive, .role = &vr_transform_role

/* clang-format off */
#define VR_LAYER_FIELDS(F) \
    VR_PARENT_FIELDS(F) \
    F(INOUT, MFString, objectType, "[\"ALL\"]") \
    F(INOUT, SFBool, pickable, "TRUE") \
    F(INOUT, SFNode, viewport, "NULL", .accepts = "X3DViewportNode") \
    F(INOUT, SFBool, visible, "TRUE", .reshapes = true)
/* clang-format on */

extern const vr_role vr_layer_role;
#define VR_SHOWN_AS_LAYER .receive = vr_group_receive, .role = &vr_layer_role
