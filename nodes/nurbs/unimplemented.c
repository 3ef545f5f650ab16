/* The nodes of the NURBS component that only hold their fields. */
#include "nodes/grouping/grouping.h"

#define NOT_IMPLEMENTED .component = "NURBS", .not_implemented = true

/* clang-format off */
#define NURBS_GRID_FIELDS(F) \
    F(INIT,  SFInt32, uDimension, "0", .range = "[0,)") \
    F(INIT,  MFDouble, uKnot, "[]") \
    F(INIT,  SFInt32, uOrder, "3", .range = "[2,)") \
    F(INIT,  SFInt32, vDimension, "0", .range = "[0,)") \
    F(INIT,  MFDouble, vKnot, "[]") \
    F(INIT,  SFInt32, vOrder, "3", .range = "[2,)")

#define NURBS_PATH_FIELDS(F) \
    F(INIT,  SFBool, closed, "FALSE") \
    F(INIT,  MFDouble, knot, "[]") \
    F(INIT,  SFInt32, order, "3", .range = "[2,)") \
    F(INOUT, SFInt32, tessellation, "0")

#define NURBS_SURFACE_GEOMETRY_FIELDS(F) \
    F(INOUT, SFNode, texCoord, "NULL", .accepts = "X3DSingleTextureCoordinateNode|NurbsTextureCoordinate") \
    F(INIT,  SFBool, uClosed, "FALSE") \
    F(INOUT, SFInt32, uTessellation, "0") \
    F(INIT,  SFBool, vClosed, "FALSE") \
    F(INOUT, SFInt32, vTessellation, "0")

#define CONTOUR_2D_FIELDS(F) \
    F(IN,    MFNode, addChildren, "[]", .accepts = "NurbsCurve2D|ContourPolyline2D") \
    F(INOUT, MFNode, children, "[]", .accepts = "NurbsCurve2D|ContourPolyline2D") \
    F(IN,    MFNode, removeChildren, "[]", .accepts = "NurbsCurve2D|ContourPolyline2D")
VR_NODE_STRUCT(contour_2d, CONTOUR_2D_FIELDS);
VR_NODE_TYPE(Contour2D, contour_2d, CONTOUR_2D_FIELDS, NOT_IMPLEMENTED, .container = "trimmingContour",
             .is_a = "X3DNode");

#define CONTOUR_POLYLINE_2D_FIELDS(F) F(INOUT, MFVec2d, controlPoint, "[]")
VR_NODE_STRUCT(contour_polyline_2d, CONTOUR_POLYLINE_2D_FIELDS);
VR_NODE_TYPE(ContourPolyline2D, contour_polyline_2d, CONTOUR_POLYLINE_2D_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DNurbsControlCurveNode");

#define NURBS_CURVE_FIELDS(F) \
    NURBS_PATH_FIELDS(F) \
    F(INOUT, SFNode, controlPoint, "NULL", .accepts = "Coordinate|CoordinateDouble") \
    F(INOUT, MFDouble, weight, "[]", .range = "(0,)")
VR_NODE_STRUCT(nurbs_curve, NURBS_CURVE_FIELDS);
VR_NODE_TYPE(NurbsCurve, nurbs_curve, NURBS_CURVE_FIELDS, NOT_IMPLEMENTED, .container = "geometry",
             .is_a = "X3DParametricGeometryNode|X3DGeometryNode");

#define NURBS_CURVE_2D_FIELDS(F) \
    NURBS_PATH_FIELDS(F) \
    F(INOUT, MFVec2d, controlPoint, "[]") \
    F(INOUT, MFDouble, weight, "[]", .range = "(0,)")
VR_NODE_STRUCT(nurbs_curve_2d, NURBS_CURVE_2D_FIELDS);
VR_NODE_TYPE(NurbsCurve2D, nurbs_curve_2d, NURBS_CURVE_2D_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DNurbsControlCurveNode");

#define NURBS_ORIENTATION_INTERPOLATOR_FIELDS(F) \
    F(INOUT, SFNode, controlPoint, "NULL", .accepts = "Coordinate|CoordinateDouble") \
    F(INOUT, MFDouble, knot, "[]") \
    F(INOUT, SFInt32, order, "3", .range = "[2,)") \
    F(IN,    SFFloat, set_fraction, "0") \
    F(OUT,   SFRotation, value_changed, "0 0 1 0") \
    F(INOUT, MFDouble, weight, "[]")
VR_NODE_STRUCT(nurbs_orientation_interpolator, NURBS_ORIENTATION_INTERPOLATOR_FIELDS);
VR_NODE_TYPE(NurbsOrientationInterpolator, nurbs_orientation_interpolator, NURBS_ORIENTATION_INTERPOLATOR_FIELDS,
             NOT_IMPLEMENTED);

#define NURBS_PATCH_SURFACE_FIELDS(F) \
    NURBS_GRID_FIELDS(F) NURBS_SURFACE_GEOMETRY_FIELDS(F) \
    F(INOUT, SFNode, controlPoint, "NULL", .accepts = "Coordinate|CoordinateDouble") \
    F(INIT,  SFBool, solid, "TRUE") \
    F(INOUT, MFDouble, weight, "[]", .range = "(0,)")
VR_NODE_STRUCT(nurbs_patch_surface, NURBS_PATCH_SURFACE_FIELDS);
VR_NODE_TYPE(NurbsPatchSurface, nurbs_patch_surface, NURBS_PATCH_SURFACE_FIELDS, NOT_IMPLEMENTED,
             .container = "geometry", .is_a = "X3DParametricGeometryNode|X3DGeometryNode");

#define NURBS_POSITION_INTERPOLATOR_FIELDS(F) \
    F(INOUT, SFNode, controlPoint, "NULL", .accepts = "Coordinate|CoordinateDouble") \
    F(INOUT, MFDouble, knot, "[]") \
    F(INOUT, SFInt32, order, "3", .range = "[2,)") \
    F(IN,    SFFloat, set_fraction, "0") \
    F(OUT,   SFVec3f, value_changed, "0 0 0") \
    F(INOUT, MFDouble, weight, "[]")
VR_NODE_STRUCT(nurbs_position_interpolator, NURBS_POSITION_INTERPOLATOR_FIELDS);
VR_NODE_TYPE(NurbsPositionInterpolator, nurbs_position_interpolator, NURBS_POSITION_INTERPOLATOR_FIELDS,
             NOT_IMPLEMENTED);

#define NURBS_SET_FIELDS(F) \
    VR_BOUNDED_FIELDS(F) \
    F(IN,    MFNode, addGeometry, "[]", .accepts = "X3DParametricGeometryNode") \
    F(INOUT, MFNode, geometry, "[]", .accepts = "X3DParametricGeometryNode") \
    F(IN,    MFNode, removeGeometry, "[]", .accepts = "X3DParametricGeometryNode") \
    F(INOUT, SFFloat, tessellationScale, "1", .range = "(0,)")
VR_NODE_STRUCT(nurbs_set, NURBS_SET_FIELDS);
VR_NODE_TYPE(NurbsSet, nurbs_set, NURBS_SET_FIELDS, NOT_IMPLEMENTED);

#define NURBS_SURFACE_INTERPOLATOR_FIELDS(F) \
    NURBS_GRID_FIELDS(F) \
    F(INOUT, SFNode, controlPoint, "NULL", .accepts = "Coordinate|CoordinateDouble") \
    F(OUT,   SFVec3f, normal_changed, "0 0 0") \
    F(OUT,   SFVec3f, position_changed, "0 0 0") \
    F(IN,    SFVec2f, set_fraction, "0 0") \
    F(INOUT, MFDouble, weight, "[]")
VR_NODE_STRUCT(nurbs_surface_interpolator, NURBS_SURFACE_INTERPOLATOR_FIELDS);
VR_NODE_TYPE(NurbsSurfaceInterpolator, nurbs_surface_interpolator, NURBS_SURFACE_INTERPOLATOR_FIELDS,
             NOT_IMPLEMENTED);

#define NURBS_SWEPT_SURFACE_FIELDS(F) \
    F(INIT,  SFBool, ccw, "TRUE") \
    F(INOUT, SFNode, crossSectionCurve, "NULL", .accepts = "X3DNurbsControlCurveNode") \
    F(INIT,  SFBool, solid, "TRUE") \
    F(INOUT, SFNode, trajectoryCurve, "NULL", .accepts = "NurbsCurve")
VR_NODE_STRUCT(nurbs_swept_surface, NURBS_SWEPT_SURFACE_FIELDS);
VR_NODE_TYPE(NurbsSweptSurface, nurbs_swept_surface, NURBS_SWEPT_SURFACE_FIELDS, NOT_IMPLEMENTED,
             .container = "geometry", .is_a = "X3DParametricGeometryNode|X3DGeometryNode");

#define NURBS_SWUNG_SURFACE_FIELDS(F) \
    F(INIT,  SFBool, ccw, "TRUE") \
    F(INOUT, SFNode, profileCurve, "NULL", .accepts = "X3DNurbsControlCurveNode") \
    F(INIT,  SFBool, solid, "TRUE") \
    F(INOUT, SFNode, trajectoryCurve, "NULL", .accepts = "X3DNurbsControlCurveNode")
VR_NODE_STRUCT(nurbs_swung_surface, NURBS_SWUNG_SURFACE_FIELDS);
VR_NODE_TYPE(NurbsSwungSurface, nurbs_swung_surface, NURBS_SWUNG_SURFACE_FIELDS, NOT_IMPLEMENTED,
             .container = "geometry", .is_a = "X3DParametricGeometryNode|X3DGeometryNode");

#define NURBS_TEXTURE_COORDINATE_FIELDS(F) \
    NURBS_GRID_FIELDS(F) \
    F(INOUT, MFVec2f, controlPoint, "[]") \
    F(INOUT, MFDouble, weight, "[]", .range = "(0,)")
VR_NODE_STRUCT(nurbs_texture_coordinate, NURBS_TEXTURE_COORDINATE_FIELDS);
VR_NODE_TYPE(NurbsTextureCoordinate, nurbs_texture_coordinate, NURBS_TEXTURE_COORDINATE_FIELDS,
             NOT_IMPLEMENTED, .container = "texCoord", .is_a = "X3DNode");

#define NURBS_TRIMMED_SURFACE_FIELDS(F) \
    NURBS_GRID_FIELDS(F) NURBS_SURFACE_GEOMETRY_FIELDS(F) \
    F(IN,    MFNode, addTrimmingContour, "[]", .accepts = "Contour2D") \
    F(INOUT, SFNode, controlPoint, "NULL", .accepts = "Coordinate|CoordinateDouble") \
    F(IN,    MFNode, removeTrimmingContour, "[]", .accepts = "Contour2D") \
    F(INIT,  SFBool, solid, "TRUE") \
    F(INOUT, MFNode, trimmingContour, "[]", .accepts = "Contour2D") \
    F(INOUT, MFDouble, weight, "[]", .range = "(0,)")
VR_NODE_STRUCT(nurbs_trimmed_surface, NURBS_TRIMMED_SURFACE_FIELDS);
VR_NODE_TYPE(NurbsTrimmedSurface, nurbs_trimmed_surface, NURBS_TRIMMED_SURFACE_FIELDS, NOT_IMPLEMENTED,
             .container = "geometry", .is_a = "X3DParametricGeometryNode|X3DGeometryNode");
/* clang-format on */
