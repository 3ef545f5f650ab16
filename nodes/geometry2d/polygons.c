/* Rectangle2D, TriangleSet2D, Polyline2D and Polypoint2D. */
#include "geom/flat/shapes_2d.h"
#include "nodes/rendering/geometry.h"

/* clang-format off */
#define RECTANGLE_FIELDS(F)                                                 \
    F(INIT,  SFVec2f, size,  "2 2", .range = "(0,)", .quantity = VR_LENGTH) \
    F(INIT,  SFBool,  solid, "FALSE")
#define TRIANGLES_FIELDS(F)                                  \
    F(INOUT, MFVec2f, vertices, "[]", .quantity = VR_LENGTH) \
    F(INIT,  SFBool,  solid,    "FALSE")
#define POLYLINE_FIELDS(F) F(INIT, MFVec2f, lineSegments, "[]", .quantity = VR_LENGTH)
#define POLYPOINT_FIELDS(F) F(INOUT, MFVec2f, point, "[]", .quantity = VR_LENGTH)
/* clang-format on */
VR_NODE_STRUCT(rectangle, RECTANGLE_FIELDS);
VR_NODE_STRUCT(triangles, TRIANGLES_FIELDS);
VR_NODE_STRUCT(polyline, POLYLINE_FIELDS);
VR_NODE_STRUCT(polypoint, POLYPOINT_FIELDS);

static bool mesh_rectangle(vr_node *node, vr_mesh_request *request, vr_mesh *mesh)
{
    const rectangle *self = (rectangle *)node;
    vr_mesh_job job = vr_geometry_job(node, request, mesh);
    bool ok = vr_mesh_rectangle(&job, self->size);
    mesh->solid = self->solid;
    return ok;
}

static bool mesh_triangles(vr_node *node, vr_mesh_request *request, vr_mesh *mesh)
{
    const triangles *self = (triangles *)node;
    vr_mesh_job job = vr_geometry_job(node, request, mesh);
    bool ok = vr_mesh_shape_2d(&job, VR_TRIANGLES, self->vertices.items, self->vertices.count);
    mesh->solid = self->solid;
    return ok;
}

static bool mesh_polyline(vr_node *node, vr_mesh_request *request, vr_mesh *mesh)
{
    const polyline *self = (polyline *)node;
    vr_mesh_job job = vr_geometry_job(node, request, mesh);
    return vr_mesh_shape_2d(&job, VR_LINES, self->lineSegments.items, self->lineSegments.count);
}

static bool mesh_polypoint(vr_node *node, vr_mesh_request *request, vr_mesh *mesh)
{
    const polypoint *self = (polypoint *)node;
    vr_mesh_job job = vr_geometry_job(node, request, mesh);
    return vr_mesh_shape_2d(&job, VR_POINTS, self->point.items, self->point.count);
}

static const vr_role rectangle_role = {.mesh = mesh_rectangle};
static const vr_role triangles_role = {.mesh = mesh_triangles};
static const vr_role polyline_role = {.mesh = mesh_polyline};
static const vr_role polypoint_role = {.mesh = mesh_polypoint};

VR_NODE_TYPE(Rectangle2D, rectangle, RECTANGLE_FIELDS, .component = "Geometry2D", VR_GEOMETRY,
             .role = &rectangle_role);
VR_NODE_TYPE(TriangleSet2D, triangles, TRIANGLES_FIELDS, .component = "Geometry2D", VR_GEOMETRY,
             .role = &triangles_role);
VR_NODE_TYPE(Polyline2D, polyline, POLYLINE_FIELDS, .component = "Geometry2D", VR_GEOMETRY,
             .role = &polyline_role);
VR_NODE_TYPE(Polypoint2D, polypoint, POLYPOINT_FIELDS, .component = "Geometry2D", VR_GEOMETRY,
             .role = &polypoint_role);
