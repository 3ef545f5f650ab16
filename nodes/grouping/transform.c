#include "nodes/grouping/grouping.h"

_Static_assert(offsetof(vr_transform, center) - offsetof(vr_transform, translation) ==
                   offsetof(vr_pose, center),
               "the pose fields lie as in a vr_pose");

static const vr_pose *pose_in(const vr_node *node)
{
    return (const vr_pose *)&VR_NODE_CAST(vr_transform, node)->translation;
}

vr_pose vr_transform_pose(const vr_node *node)
{
    return *pose_in(node);
}

void vr_transform_matrix(const vr_node *node, vr_mat4 *matrix)
{
    vr_mat4_set_pose(matrix, pose_in(node));
}

const vr_role vr_transform_role = {.children = vr_group_children,
                                   .matrix = vr_transform_matrix,
                                   .pose_offset = offsetof(vr_transform, translation)};

VR_NODE_TYPE(Transform, vr_transform, VR_TRANSFORM_FIELDS, .component = "Grouping", .is_a = VR_IS_A_GROUP,
             .receive = vr_group_receive, .heeds_only_inputs = true, .keeps_no_revision = true,
             .role = &vr_transform_role);
