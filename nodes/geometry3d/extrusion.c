#include "geom/grid_surfaces.h"
#include "nodes/rendering/geometry.h"

/* clang-format off */
#define EXTRUSION_FIELDS(F)                                                                              \
    F(IN,   MFVec2f,    set_crossSection, "[]")                                                          \
    F(INIT, MFVec2f,    crossSection,     "[1 1, 1 -1, -1 -1, -1 1, 1 1]", .quantity = VR_LENGTH)        \
    F(IN,   MFRotation, set_orientation,  "[]")                                                          \
    F(INIT, MFRotation, orientation,      "[0 0 1 0]")                                                   \
    F(IN,   MFVec2f,    set_scale,        "[]")                                                          \
    F(INIT, MFVec2f,    scale,            "[1 1]")                                                       \
    F(IN,   MFVec3f,    set_spine,        "[]")                                                          \
    F(INIT, MFVec3f,    spine,            "[0 0 0, 0 1 0]",                .quantity = VR_LENGTH)        \
    F(INIT, SFBool,     beginCap,         "TRUE")                                                        \
    F(INIT, SFBool,     endCap,           "TRUE")                                                        \
    F(INIT, SFBool,     ccw,              "TRUE")                                                        \
    F(INIT, SFBool,     convex,           "TRUE")                                                        \
    F(INIT, SFFloat,    creaseAngle,      "0", .range = "[0,)",            .quantity = VR_ANGLE)         \
    F(INIT, SFBool,     solid,            "TRUE")
/* clang-format on */
VR_NODE_STRUCT(extrusion, EXTRUSION_FIELDS);

static bool check_extrusion(vr_node *node)
{
    const extrusion *self = (extrusion *)node;
    if (self->scale.count > 1)
        vr_check_count(node, "scale", self->scale.count, self->spine.count);
    if (self->orientation.count > 1)
        vr_check_count(node, "orientation", self->orientation.count, self->spine.count);
    vr_mesh_job job = vr_geometry_job(node, NULL, NULL);
    return vr_job_allows(&job, (uint64_t)self->spine.count * self->crossSection.count);
}

static bool make_extrusion_mesh(vr_node *node, vr_mesh_request *request, vr_mesh *mesh)
{
    const extrusion *self = (extrusion *)node;
    vr_extrusion shape = {.section = self->crossSection.items,
                          .section_count = self->crossSection.count,
                          .scales = self->scale.items,
                          .scale_count = self->scale.count,
                          .spine = self->spine.items,
                          .spine_count = self->spine.count,
                          .orientations = self->orientation.items,
                          .orientation_count = self->orientation.count,
                          .begin_cap = self->beginCap,
                          .end_cap = self->endCap};
    vr_polygons style = {.clockwise = !self->ccw, .convex = self->convex, .crease_angle = self->creaseAngle};
    vr_mesh_job job = vr_geometry_job(node, request, mesh);
    bool ok = vr_mesh_extrusion(&job, &shape, style);
    mesh->solid = self->solid;
    return ok;
}

static const vr_role role = {.mesh = make_extrusion_mesh};

VR_NODE_TYPE(Extrusion, extrusion, EXTRUSION_FIELDS, .component = "Geometry3D", VR_GEOMETRY,
             .finish = check_extrusion, .receive = vr_geometry_receive, .role = &role);
