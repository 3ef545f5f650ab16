/* VobScene and VobMatch. */
#pragma once

#include "nodes/grouping/grouping.h"

/* clang-format off */
#define VR_VOB_SCENE_FIELDS(F)                                  \
    VR_GROUP_FIELDS(F)                                          \
    F(INOUT, MFNode, matches, "[]",    .accepts = "VobMatch")   \
    F(INOUT, SFBool, autoKey, "FALSE", .reshapes = true)

#define VR_VOB_MATCH_FIELDS(F)          \
    F(INOUT, MFString, from,    "[]")   \
    F(INOUT, MFString, to,      "[]")   \
    F(INOUT, SFBool,   enabled, "TRUE")
/* clang-format on */

typedef struct vr_scene_node {
    VR_NODE_MEMBERS(VR_VOB_SCENE_FIELDS)
    struct vr_animator *animator; /* used only where it is no child of another animator's node */
} vr_scene_node;

VR_NODE_STRUCT(vr_match_node, VR_VOB_MATCH_FIELDS);

VR_DECLARE_NODE(VobScene);
VR_DECLARE_NODE(VobMatch);
