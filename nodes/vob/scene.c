#include "nodes/vob/scene.h"

#include "nodes/vob/animator/animator.h"
#include "nodes/vob/system.h"

static const vr_animator_role animator_role = VR_ANIMATOR_ROLE(vr_scene_node, vr_animate_alone);
static const vr_role role = {.children = vr_group_children, .director = &animator_role.director};

VR_NODE_TYPE(VobScene, vr_scene_node, VR_VOB_SCENE_FIELDS, VR_VOB_GROUP, .receive = vr_group_receive,
             .dispose = vr_animator_dispose, .role = &role);
VR_NODE_TYPE(VobMatch, vr_match_node, VR_VOB_MATCH_FIELDS, VR_VOB_NODE, .container = "matches",
             .is_a = "X3DNode");
