#include "nodes/grouping/grouping.h"
#include "scene/input/pointer.h"

/* clang-format off */
#define COLLISION_FIELDS(F)                                               \
    VR_GROUP_FIELDS(F)                                                    \
    F(INOUT, SFString, description, "\"\"")                               \
    F(INOUT, SFBool,   enabled,     "TRUE", .alias = "collide")           \
    F(INIT,  SFNode,   proxy,       "NULL", .accepts = "X3DChildNode")    \
    F(OUT,   SFTime,   collideTime, "0")                                  \
    F(OUT,   SFBool,   isActive,    "FALSE")
/* clang-format on */
VR_NODE_STRUCT(collision, COLLISION_FIELDS);

static void initialize(vr_node *node)
{
    if (((collision *)node)->proxy && node->graph->scene)
        vr_viewer_expect_proxies(node->graph->scene->viewer);
}

static bool collides(const vr_node *node)
{
    return ((const collision *)node)->enabled;
}

static vr_node *proxy(const vr_node *node)
{
    return ((const collision *)node)->proxy;
}

static void collide(vr_node *node, bool touching)
{
    collision *self = (collision *)node;
    if (touching && !self->isActive)
        VR_EMIT(self, collideTime, node->graph->now);
    vr_viewer_send_state(node, &self->isActive, touching);
}

static const vr_handler_role handler = {
    .kind = VR_HANDLES_COLLISION, .enabled = collides, .collide = collide, .proxy = proxy};
static const vr_role role = {.children = vr_group_children, .reach = VR_REACH_CHILDREN, .handler = &handler};

VR_NODE_TYPE(Collision, collision, COLLISION_FIELDS, .component = "Navigation",
             .is_a = VR_IS_A_GROUP "|X3DSensorNode", .initialize = initialize, .receive = vr_group_receive,
             .role = &role);
