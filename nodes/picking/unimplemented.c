/* The nodes of the Picking component that only hold their fields. */
#include "nodes/grouping/fallback.h"

#define NOT_IMPLEMENTED .component = "Picking", .not_implemented = true

/* clang-format off */
#define PICK_FILTER_FIELDS(F) \
    F(INOUT, SFString, description, "\"\"") \
    F(INOUT, MFString, objectType, "[\"ALL\"]")

#define PICK_SENSOR_FIELDS(F) \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INIT,  SFString, intersectionType, "\"BOUNDS\"") \
    F(OUT,   SFBool, isActive, "FALSE") \
    F(INOUT, SFString, matchCriterion, "\"MATCH_ANY\"") \
    F(OUT,   MFNode, pickedGeometry, "[]", .accepts = "X3DChildNode") \
    F(INOUT, SFNode, pickingGeometry, "NULL", .accepts = "X3DGeometryNode") \
    F(INOUT, MFNode, pickTarget, "[]", .accepts = "X3DGroupingNode|X3DShapeNode|Inline") \
    F(INIT,  SFString, sortOrder, "\"CLOSEST\"")

#define LINE_PICK_SENSOR_FIELDS(F) \
    PICK_FILTER_FIELDS(F) PICK_SENSOR_FIELDS(F) \
    F(OUT,   MFVec3f, pickedNormal, "[]") \
    F(OUT,   MFVec3f, pickedPoint, "[]") \
    F(OUT,   MFVec3f, pickedTextureCoordinate, "[]")
VR_NODE_STRUCT(line_pick_sensor, LINE_PICK_SENSOR_FIELDS);
VR_NODE_TYPE(LinePickSensor, line_pick_sensor, LINE_PICK_SENSOR_FIELDS, NOT_IMPLEMENTED);

#define PICKABLE_GROUP_FIELDS(F) \
    VR_GROUP_FIELDS(F) PICK_FILTER_FIELDS(F) \
    F(INOUT, SFBool, pickable, "TRUE")
VR_NODE_STRUCT(pickable_group, PICKABLE_GROUP_FIELDS);
VR_NODE_TYPE(PickableGroup, pickable_group, PICKABLE_GROUP_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DGroupingNode|X3DChildNode", VR_SHOWN_AS_GROUP);

#define POINT_PICK_SENSOR_FIELDS(F) \
    PICK_FILTER_FIELDS(F) PICK_SENSOR_FIELDS(F) \
    F(OUT,   MFVec3f, pickedPoint, "[]")
VR_NODE_STRUCT(point_pick_sensor, POINT_PICK_SENSOR_FIELDS);
VR_NODE_TYPE(PointPickSensor, point_pick_sensor, POINT_PICK_SENSOR_FIELDS, NOT_IMPLEMENTED);

#define PRIMITIVE_PICK_SENSOR_FIELDS(F) PICK_FILTER_FIELDS(F) PICK_SENSOR_FIELDS(F)
VR_NODE_STRUCT(primitive_pick_sensor, PRIMITIVE_PICK_SENSOR_FIELDS);
VR_NODE_TYPE(PrimitivePickSensor, primitive_pick_sensor, PRIMITIVE_PICK_SENSOR_FIELDS, NOT_IMPLEMENTED);

#define VOLUME_PICK_SENSOR_FIELDS(F) PICK_FILTER_FIELDS(F) PICK_SENSOR_FIELDS(F)
VR_NODE_STRUCT(volume_pick_sensor, VOLUME_PICK_SENSOR_FIELDS);
VR_NODE_TYPE(VolumePickSensor, volume_pick_sensor, VOLUME_PICK_SENSOR_FIELDS, NOT_IMPLEMENTED);
/* clang-format on */
