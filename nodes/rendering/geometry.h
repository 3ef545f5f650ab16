/* What geometry nodes share. */
#pragma once

#include "nodes/rendering/properties.h"
#include "scene/role.h"

#define VR_GEOMETRY .container = "geometry", .is_a = "X3DGeometryNode"
#define VR_COMPOSED_GEOMETRY .container = "geometry", .is_a = "X3DComposedGeometryNode|X3DGeometryNode"

/* A geometry's table starts with one of these, so that the node can be read as the matching struct below. */
/* clang-format off */
#define VR_VERTEX_FIELDS(F)                                                   \
    F(INOUT, MFNode, attrib,   "[]",   .accepts = "X3DVertexAttributeNode")   \
    F(INOUT, SFNode, color,    "NULL", .accepts = "X3DColorNode")             \
    F(INOUT, SFNode, fogCoord, "NULL", .accepts = "FogCoordinate")            \
    F(INOUT, SFNode, normal,   "NULL", .accepts = "X3DNormalNode")
#define VR_SURFACE_FIELDS(F, texcoord_types)                                  \
    VR_VERTEX_FIELDS(F)                                                       \
    F(INOUT, SFNode, texCoord,        "NULL", .accepts = (texcoord_types))    \
    F(INIT,  SFBool, ccw,             "TRUE")                                 \
    F(INIT,  SFBool, colorPerVertex,  "TRUE")                                 \
    F(INIT,  SFBool, normalPerVertex, "TRUE")                                 \
    F(INIT,  SFBool, solid,           "TRUE")
#define VR_COORD_FIELD(F) F(INOUT, SFNode, coord, "NULL", .accepts = "X3DCoordinateNode")
#define VR_GRID_FIELDS(F) VR_SURFACE_FIELDS(F, "X3DSingleTextureCoordinateNode")
#define VR_COMPOSED_FIELDS(F) \
    VR_SURFACE_FIELDS(F, "X3DSingleTextureCoordinateNode|MultiTextureCoordinate") VR_COORD_FIELD(F)
/* clang-format on */

VR_NODE_BASE(vr_vertex_node, VR_VERTEX_FIELDS);
VR_NODE_BASE(vr_surface_node, VR_GRID_FIELDS);
VR_NODE_BASE(vr_composed_node, VR_COMPOSED_FIELDS);

/* `request` and `mesh` are NULL for a job that only checks and measures. */
vr_mesh_job vr_geometry_job(const vr_node *node, const vr_mesh_request *request, vr_mesh *mesh);

/* These two fill `polygons` from the node's property nodes, all but its indices. The first takes a
 * vr_vertex_node, the second a vr_surface_node. False after an error. */
bool vr_read_vertices(const vr_node *node, const vr_node *coord, vr_polygons *polygons);
bool vr_read_surface(const vr_node *node, const vr_node *coord, vr_polygons *polygons);
void vr_surface_appearance(vr_node *node, vr_appearance *appearance);

/* Warns of the first index of each kind that is out of range. `field` names the field with the corners, such
 * as "coordIndex". */
void vr_check_indices(const vr_node *node, const char *field, const vr_polygons *polygons);
/* Warns if a list that is not indexed is too short. */
void vr_check_count(const vr_node *node, const char *field, size_t count, size_t needed);
/* Checks the indices if they may have changed, and builds the mesh. */
bool vr_geometry_build(const vr_node *node, const char *field, const vr_polygons *polygons,
                       vr_mesh_request *request, vr_mesh *mesh);

/* The `receive` hook for nodes where an input set_x replaces the field x, whose row follows its own. */
void vr_geometry_receive(vr_node *node, const void *field);
