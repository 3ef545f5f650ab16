/* The nodes of the Geospatial component that only hold their fields. */
#include "nodes/grouping/fallback.h"
#include "nodes/networking/url_object.h"

#define NOT_IMPLEMENTED .component = "Geospatial", .not_implemented = true

/* clang-format off */
#define GEO_COORDINATE_FIELDS(F) \
    F(INIT,  SFNode, geoOrigin, "NULL", .accepts = "GeoOrigin") \
    F(INIT,  MFString, geoSystem, "[\"GD\" \"WE\"]") \
    F(INOUT, MFVec3d, point, "[]")
VR_NODE_STRUCT(geo_coordinate, GEO_COORDINATE_FIELDS);
VR_NODE_TYPE(GeoCoordinate, geo_coordinate, GEO_COORDINATE_FIELDS, NOT_IMPLEMENTED, .container = "coord",
             .is_a = "X3DCoordinateNode");

#define GEO_ELEVATION_GRID_FIELDS(F) \
    F(INIT,  SFBool, ccw, "TRUE") \
    F(INOUT, SFNode, color, "NULL", .accepts = "X3DColorNode") \
    F(INIT,  SFBool, colorPerVertex, "TRUE") \
    F(INIT,  SFDouble, creaseAngle, "0", .range = "[0,)") \
    F(INIT,  SFVec3d, geoGridOrigin, "0 0 0") \
    F(INIT,  SFNode, geoOrigin, "NULL", .accepts = "GeoOrigin") \
    F(INIT,  MFString, geoSystem, "[\"GD\" \"WE\"]") \
    F(INIT,  MFDouble, height, "[0 0]") \
    F(INOUT, SFNode, normal, "NULL", .accepts = "X3DNormalNode") \
    F(INIT,  SFBool, normalPerVertex, "TRUE") \
    F(IN,    MFDouble, set_height, "[]") \
    F(INIT,  SFBool, solid, "TRUE") \
    F(INOUT, SFNode, texCoord, "NULL", .accepts = "X3DSingleTextureCoordinateNode") \
    F(INIT,  SFInt32, xDimension, "0", .range = "[0,)") \
    F(INIT,  SFDouble, xSpacing, "1", .range = "(0,)") \
    F(INOUT, SFFloat, yScale, "1", .range = "[0,)") \
    F(INIT,  SFInt32, zDimension, "0", .range = "[0,)") \
    F(INIT,  SFDouble, zSpacing, "1", .range = "(0,)")
VR_NODE_STRUCT(geo_elevation_grid, GEO_ELEVATION_GRID_FIELDS);
VR_NODE_TYPE(GeoElevationGrid, geo_elevation_grid, GEO_ELEVATION_GRID_FIELDS, NOT_IMPLEMENTED,
             .container = "geometry", .is_a = "X3DGeometryNode");

#define GEO_LOCATION_FIELDS(F) \
    VR_GROUP_FIELDS(F) \
    F(INOUT, SFVec3d, geoCoords, "0 0 0") \
    F(INIT,  SFNode, geoOrigin, "NULL", .accepts = "GeoOrigin") \
    F(INIT,  MFString, geoSystem, "[\"GD\" \"WE\"]")
VR_NODE_STRUCT(geo_location, GEO_LOCATION_FIELDS);
VR_NODE_TYPE(GeoLocation, geo_location, GEO_LOCATION_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DGroupingNode|X3DChildNode", VR_SHOWN_AS_GROUP);

#define GEO_LOD_FIELDS(F) \
    VR_BOUNDED_FIELDS(F) \
    F(INIT,  SFVec3d, center, "0 0 0") \
    F(INIT,  MFString, child1Url, "[]") \
    F(INIT,  MFString, child2Url, "[]") \
    F(INIT,  MFString, child3Url, "[]") \
    F(INIT,  MFString, child4Url, "[]") \
    F(OUT,   MFNode, children, "[]", .accepts = "X3DChildNode") \
    F(INIT,  SFNode, geoOrigin, "NULL", .accepts = "GeoOrigin") \
    F(INIT,  MFString, geoSystem, "[\"GD\" \"WE\"]") \
    F(OUT,   SFInt32, level_changed, "0", .range = "[0,1]") \
    F(INIT,  SFFloat, range, "10", .range = "[0,)") \
    F(INIT,  MFNode, rootNode, "[]", .accepts = "X3DChildNode") \
    F(INIT,  MFString, rootUrl, "[]")
VR_NODE_STRUCT(geo_lod, GEO_LOD_FIELDS);

static vr_node_span root_tile(const vr_node *node, uint32_t part)
{
    (void)part;
    const geo_lod *self = (const geo_lod *)node;
    return VR_SPAN(self->rootNode);
}

static const vr_role geo_lod_role = {.children = root_tile};

VR_NODE_TYPE(GeoLOD, geo_lod, GEO_LOD_FIELDS, NOT_IMPLEMENTED, .role = &geo_lod_role);

#define GEO_METADATA_FIELDS(F) \
    VR_URL_FIELDS(F) \
    F(INOUT, MFNode, data, "[]") \
    F(INOUT, MFString, summary, "[]")
VR_NODE_STRUCT(geo_metadata, GEO_METADATA_FIELDS);
VR_NODE_TYPE(GeoMetadata, geo_metadata, GEO_METADATA_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DChildNode|X3DUrlObject");

#define GEO_ORIGIN_FIELDS(F) \
    F(INOUT, SFVec3d, geoCoords, "0 0 0") \
    F(INIT,  MFString, geoSystem, "[\"GD\" \"WE\"]") \
    F(INIT,  SFBool, rotateYUp, "FALSE")
VR_NODE_STRUCT(geo_origin, GEO_ORIGIN_FIELDS);
VR_NODE_TYPE(GeoOrigin, geo_origin, GEO_ORIGIN_FIELDS, NOT_IMPLEMENTED, .container = "geoOrigin",
             .is_a = "X3DNode");

#define GEO_POSITION_INTERPOLATOR_FIELDS(F) \
    F(INIT,  SFNode, geoOrigin, "NULL", .accepts = "GeoOrigin") \
    F(INIT,  MFString, geoSystem, "[\"GD\" \"WE\"]") \
    F(OUT,   SFVec3d, geovalue_changed, "0 0 0") \
    F(INOUT, MFFloat, key, "[]") \
    F(INOUT, MFVec3d, keyValue, "[]") \
    F(IN,    SFFloat, set_fraction, "0") \
    F(OUT,   SFVec3f, value_changed, "0 0 0")
VR_NODE_STRUCT(geo_position_interpolator, GEO_POSITION_INTERPOLATOR_FIELDS);
VR_NODE_TYPE(GeoPositionInterpolator, geo_position_interpolator, GEO_POSITION_INTERPOLATOR_FIELDS,
             NOT_IMPLEMENTED);

#define GEO_PROXIMITY_SENSOR_FIELDS(F) \
    F(INOUT, SFVec3d, center, "0 0 0") \
    F(OUT,   SFVec3f, centerOfRotation_changed, "0 0 0") \
    F(INOUT, SFString, description, "\"\"") \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(OUT,   SFTime, enterTime, "0") \
    F(OUT,   SFTime, exitTime, "0") \
    F(INOUT, SFVec3d, geoCenter, "0 0 0") \
    F(OUT,   SFVec3d, geoCoord_changed, "0 0 0") \
    F(INIT,  SFNode, geoOrigin, "NULL", .accepts = "GeoOrigin") \
    F(INIT,  MFString, geoSystem, "[\"GD\" \"WE\"]") \
    F(OUT,   SFBool, isActive, "FALSE") \
    F(OUT,   SFRotation, orientation_changed, "0 0 1 0") \
    F(OUT,   SFVec3f, position_changed, "0 0 0") \
    F(INOUT, SFVec3f, size, "0 0 0", .range = "[0,)")
VR_NODE_STRUCT(geo_proximity_sensor, GEO_PROXIMITY_SENSOR_FIELDS);
VR_NODE_TYPE(GeoProximitySensor, geo_proximity_sensor, GEO_PROXIMITY_SENSOR_FIELDS, NOT_IMPLEMENTED);

#define GEO_TOUCH_SENSOR_FIELDS(F) \
    F(INOUT, SFString, description, "\"\"") \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INIT,  SFNode, geoOrigin, "NULL", .accepts = "GeoOrigin") \
    F(INIT,  MFString, geoSystem, "[\"GD\" \"WE\"]") \
    F(OUT,   SFVec3d, hitGeoCoord_changed, "0 0 0") \
    F(OUT,   SFVec3f, hitNormal_changed, "0 0 0") \
    F(OUT,   SFVec3f, hitPoint_changed, "0 0 0") \
    F(OUT,   SFVec2f, hitTexCoord_changed, "0 0") \
    F(OUT,   SFBool, isActive, "FALSE") \
    F(OUT,   SFBool, isOver, "FALSE") \
    F(OUT,   SFTime, touchTime, "0")
VR_NODE_STRUCT(geo_touch_sensor, GEO_TOUCH_SENSOR_FIELDS);
VR_NODE_TYPE(GeoTouchSensor, geo_touch_sensor, GEO_TOUCH_SENSOR_FIELDS, NOT_IMPLEMENTED);

#define GEO_TRANSFORM_FIELDS(F) \
    VR_GROUP_FIELDS(F) \
    F(INOUT, SFVec3d, geoCenter, "0 0 0") \
    F(INIT,  SFNode, geoOrigin, "NULL", .accepts = "GeoOrigin") \
    F(INIT,  MFString, geoSystem, "[\"GD\" \"WE\"]") \
    F(INOUT, SFRotation, rotation, "0 0 1 0") \
    F(INOUT, SFVec3f, scale, "1 1 1") \
    F(INOUT, SFRotation, scaleOrientation, "0 0 1 0") \
    F(INOUT, SFVec3f, translation, "0 0 0")
VR_NODE_STRUCT(geo_transform, GEO_TRANSFORM_FIELDS);

static void local_matrix(const vr_node *node, vr_mat4 *matrix)
{
    const geo_transform *self = (const geo_transform *)node;
    vr_pose pose = {self->translation, self->rotation, self->scale, self->scaleOrientation, {0, 0, 0}};
    vr_mat4_set_pose(matrix, &pose);
}

static const vr_role geo_transform_role = {.children = vr_group_children, .matrix = local_matrix};

VR_NODE_TYPE(GeoTransform, geo_transform, GEO_TRANSFORM_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DGroupingNode|X3DChildNode",
             .receive = vr_group_receive, .role = &geo_transform_role);

#define GEO_VIEWPOINT_FIELDS(F) \
    F(OUT,   SFTime, bindTime, "0") \
    F(INOUT, SFVec3d, centerOfRotation, "0 0 0") \
    F(INOUT, SFString, description, "\"\"") \
    F(INOUT, SFFloat, farDistance, "-1") \
    F(INOUT, SFFloat, fieldOfView, "0.7854", .range = "(0,3.1416)") \
    F(INIT,  SFNode, geoOrigin, "NULL", .accepts = "GeoOrigin") \
    F(INIT,  MFString, geoSystem, "[\"GD\" \"WE\"]") \
    F(OUT,   SFBool, isBound, "FALSE") \
    F(INOUT, SFBool, jump, "TRUE") \
    F(INOUT, SFNode, navigationInfo, "NULL", .accepts = "NavigationInfo") \
    F(INOUT, SFFloat, nearDistance, "-1") \
    F(INOUT, SFRotation, orientation, "0 0 1 0") \
    F(INOUT, SFVec3d, position, "0 0 100000") \
    F(INOUT, SFBool, retainUserOffsets, "FALSE") \
    F(IN,    SFBool, set_bind, "FALSE") \
    F(INIT,  SFFloat, speedFactor, "1", .range = "[0,)") \
    F(INOUT, SFBool, viewAll, "FALSE")
VR_NODE_STRUCT(geo_viewpoint, GEO_VIEWPOINT_FIELDS);
VR_NODE_TYPE(GeoViewpoint, geo_viewpoint, GEO_VIEWPOINT_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DViewpointNode|X3DChildNode");
/* clang-format on */
