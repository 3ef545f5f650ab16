/* An HAnimMotion bound to the joints of one humanoid. */
#pragma once

#include "nodes/hanim/hanim.h"

/* X3D's channels: three positions, then three rotations. */
typedef enum vr_channel { VR_X_POSITION = 0, VR_X_ROTATION = 3, VR_CHANNEL_KINDS = 6 } vr_channel;

typedef struct vr_motion_track {
    vr_hanim_joint *joint;
    size_t first, count; /* its channels */
} vr_motion_track;

typedef struct vr_motion_binding {
    vr_node *motion; /* NULL if the node was no HAnimMotion */
    VR_ARRAY(vr_motion_track) tracks;
    uint32_t shown; /* the motion's count of steps when its frame was last sent */
} vr_motion_binding;

/* The key of a joint's name in `joints`. Letter case and underscores do not count. */
uint64_t vr_hanim_joint_key(const char *name, size_t length);

/* Start `binding` from all zeroes. It is valid until `dependencies` are stale. False when memory runs out. */
bool vr_motion_bind(vr_motion_binding *binding, const vr_node *motion, const vr_map *joints,
                    vr_dependencies *dependencies, vr_node *dependent);
/* Sends the joints their pose, if the motion has stepped since. */
void vr_motion_pose_joints(vr_motion_binding *binding);
