/* Box, Sphere, Cone and Cylinder. */
#include "geom/solids.h"
#include "nodes/rendering/geometry.h"

/* clang-format off */
#define BOX_FIELDS(F)                                                         \
    F(INIT,  SFVec3f, size,  "2 2 2", .range = "(0,)", .quantity = VR_LENGTH) \
    F(INIT,  SFBool,  solid, "TRUE")
#define SPHERE_FIELDS(F)                                                   \
    F(INIT,  SFFloat, radius, "1", .range = "(0,)", .quantity = VR_LENGTH) \
    F(INIT,  SFBool,  solid,  "TRUE")
#define CONE_FIELDS(F)                                                           \
    F(INIT,  SFFloat, bottomRadius, "1", .range = "(0,)", .quantity = VR_LENGTH) \
    F(INIT,  SFFloat, height,       "2", .range = "(0,)", .quantity = VR_LENGTH) \
    F(INOUT, SFBool,  side,         "TRUE")                                      \
    F(INOUT, SFBool,  bottom,       "TRUE")                                      \
    F(INIT,  SFBool,  solid,        "TRUE")
#define CYLINDER_FIELDS(F)                                                 \
    F(INIT,  SFFloat, radius, "1", .range = "(0,)", .quantity = VR_LENGTH) \
    F(INIT,  SFFloat, height, "2", .range = "(0,)", .quantity = VR_LENGTH) \
    F(INOUT, SFBool,  side,   "TRUE")                                      \
    F(INOUT, SFBool,  top,    "TRUE")                                      \
    F(INOUT, SFBool,  bottom, "TRUE")                                      \
    F(INIT,  SFBool,  solid,  "TRUE")
/* clang-format on */
VR_NODE_STRUCT(box, BOX_FIELDS);
VR_NODE_STRUCT(sphere, SPHERE_FIELDS);
VR_NODE_STRUCT(cone, CONE_FIELDS);
VR_NODE_STRUCT(cylinder, CYLINDER_FIELDS);

static float solid_size(const vr_mesh_request *request, float own)
{
    return request->is_model ? 1 : own;
}

static bool mesh_box(vr_node *node, vr_mesh_request *request, vr_mesh *mesh)
{
    const box *self = (box *)node;
    vr_mesh_job job = vr_geometry_job(node, request, mesh);
    bool ok = vr_mesh_box(&job, request->is_model ? (vr_vec3){1, 1, 1} : self->size);
    mesh->solid = self->solid;
    return ok;
}

static bool mesh_sphere(vr_node *node, vr_mesh_request *request, vr_mesh *mesh)
{
    const sphere *self = (sphere *)node;
    vr_mesh_job job = vr_geometry_job(node, request, mesh);
    bool ok = vr_mesh_sphere(&job, solid_size(request, self->radius));
    mesh->solid = self->solid;
    return ok;
}

static bool mesh_cone(vr_node *node, vr_mesh_request *request, vr_mesh *mesh)
{
    const cone *self = (cone *)node;
    vr_mesh_job job = vr_geometry_job(node, request, mesh);
    bool ok = vr_mesh_cone(&job, solid_size(request, self->bottomRadius), solid_size(request, self->height),
                           (vr_solid_parts){.side = self->side, .bottom = self->bottom});
    mesh->solid = self->solid;
    return ok;
}

static bool mesh_cylinder(vr_node *node, vr_mesh_request *request, vr_mesh *mesh)
{
    const cylinder *self = (cylinder *)node;
    vr_mesh_job job = vr_geometry_job(node, request, mesh);
    bool ok =
        vr_mesh_cylinder(&job, solid_size(request, self->radius), solid_size(request, self->height),
                         (vr_solid_parts){.side = self->side, .top = self->top, .bottom = self->bottom});
    mesh->solid = self->solid;
    return ok;
}

static vr_mesh_model box_model(const vr_node *node)
{
    const box *self = (const box *)node;
    return (vr_mesh_model){self->size, self->solid};
}

static vr_mesh_model sphere_model(const vr_node *node)
{
    const sphere *self = (const sphere *)node;
    return (vr_mesh_model){{self->radius, self->radius, self->radius}, self->solid};
}

static vr_mesh_model cone_model(const vr_node *node)
{
    const cone *self = (const cone *)node;
    return (vr_mesh_model){{self->bottomRadius, self->height, self->bottomRadius},
                           self->solid + 2U * self->side + 4U * self->bottom};
}

static vr_mesh_model cylinder_model(const vr_node *node)
{
    const cylinder *self = (const cylinder *)node;
    return (vr_mesh_model){{self->radius, self->height, self->radius},
                           self->solid + 2U * self->side + 4U * self->bottom + 8U * self->top};
}

static const vr_role box_role = {.mesh = mesh_box, .model = box_model};
static const vr_role sphere_role = {.mesh = mesh_sphere, .model = sphere_model};
static const vr_role cone_role = {.mesh = mesh_cone, .model = cone_model};
static const vr_role cylinder_role = {.mesh = mesh_cylinder, .model = cylinder_model};

VR_NODE_TYPE(Box, box, BOX_FIELDS, .component = "Geometry3D", VR_GEOMETRY, .role = &box_role);
VR_NODE_TYPE(Sphere, sphere, SPHERE_FIELDS, .component = "Geometry3D", VR_GEOMETRY, .role = &sphere_role);
VR_NODE_TYPE(Cone, cone, CONE_FIELDS, .component = "Geometry3D", VR_GEOMETRY, .role = &cone_role);
VR_NODE_TYPE(Cylinder, cylinder, CYLINDER_FIELDS, .component = "Geometry3D", VR_GEOMETRY,
             .role = &cylinder_role);
