#include "graph/cascade.h"
#include "scene/input/pointer.h"

/* clang-format off */
#define TOUCH_FIELDS(F)                               \
    VR_POINTING_FIELDS(F)                             \
    F(OUT, SFVec3f, hitNormal_changed,   "0 0 0")     \
    F(OUT, SFVec3f, hitPoint_changed,    "0 0 0")     \
    F(OUT, SFVec2f, hitTexCoord_changed, "0 0")       \
    F(OUT, SFTime,  touchTime,           "0")
/* clang-format on */
VR_NODE_STRUCT(touch_sensor, TOUCH_FIELDS);

static void hover(vr_node *node, const vr_touch *touch)
{
    touch_sensor *self = (touch_sensor *)node;
    VR_EMIT(self, hitPoint_changed, touch->point);
    VR_EMIT(self, hitNormal_changed, touch->normal);
    VR_EMIT(self, hitTexCoord_changed, touch->texcoord);
}

static void release(vr_node *node, bool is_over)
{
    if (is_over)
        VR_EMIT((touch_sensor *)node, touchTime, node->graph->now);
}

static const vr_handler_role handler = {.kind = VR_HANDLES_TOUCH, .hover = hover, .release = release};
static const vr_role role = {.reach = VR_REACH_SIBLINGS, .handler = &handler};

VR_NODE_TYPE(TouchSensor, touch_sensor, TOUCH_FIELDS, .component = "PointingDeviceSensor",
             .is_a = VR_IS_A_POINTING_SENSOR "|X3DTouchSensorNode", .receive = vr_pointing_receive,
             .role = &role);
