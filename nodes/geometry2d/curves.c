/* Arc2D, ArcClose2D, Circle2D and Disk2D. */
#include "geom/flat/shapes_2d.h"
#include "nodes/choice.h"
#include "nodes/rendering/geometry.h"

/* clang-format off */
#define ARC_FIELDS(F)                                                                              \
    F(INIT,  SFFloat,  radius,      "1",        .range = "(0,)", .quantity = VR_LENGTH)            \
    F(INIT,  SFFloat,  startAngle,  "0",        .range = "(-6.2832,6.2832)", .quantity = VR_ANGLE) \
    F(INIT,  SFFloat,  endAngle,    "1.570796", .range = "(-6.2832,6.2832)", .quantity = VR_ANGLE)
#define CLOSED_ARC_FIELDS(F)                                                                       \
    F(INIT,  SFFloat,  radius,      "1",        .range = "(0,)", .quantity = VR_LENGTH)            \
    F(INIT,  SFFloat,  startAngle,  "0",        .range = "(-6.2832,6.2832)", .quantity = VR_ANGLE) \
    F(INIT,  SFFloat,  endAngle,    "1.570796", .range = "(-6.2832,6.2832)", .quantity = VR_ANGLE) \
    F(INIT,  SFString, closureType, "\"PIE\"")                                                     \
    F(INIT,  SFBool,   solid,       "FALSE")
#define CIRCLE_FIELDS(F) F(INIT, SFFloat, radius, "1", .range = "(0,)", .quantity = VR_LENGTH)
#define DISK_FIELDS(F)                                                           \
    F(INIT,  SFFloat,  innerRadius, "0", .range = "[0,)", .quantity = VR_LENGTH) \
    F(INIT,  SFFloat,  outerRadius, "1", .range = "(0,)", .quantity = VR_LENGTH) \
    F(INIT,  SFBool,   solid,       "FALSE")
/* clang-format on */
VR_NODE_STRUCT(arc, ARC_FIELDS);
VR_NODE_STRUCT(closed_arc, CLOSED_ARC_FIELDS);
VR_NODE_STRUCT(circle, CIRCLE_FIELDS);
VR_NODE_STRUCT(disk, DISK_FIELDS);

static bool is_pie(const closed_arc *self)
{
    static const char *const closures[] = {"PIE", "CHORD", NULL};
    return VR_CHOOSE(self, closureType, closures) == 0;
}

static bool check_closure(vr_node *node)
{
    is_pie((closed_arc *)node);
    return true;
}

static bool mesh_arc(vr_node *node, vr_mesh_request *request, vr_mesh *mesh)
{
    const arc *self = (arc *)node;
    vr_mesh_job job = vr_geometry_job(node, request, mesh);
    return vr_mesh_arc(&job, (vr_arc){self->radius, self->startAngle, self->endAngle});
}

static bool mesh_closed_arc(vr_node *node, vr_mesh_request *request, vr_mesh *mesh)
{
    const closed_arc *self = (closed_arc *)node;
    vr_mesh_job job = vr_geometry_job(node, request, mesh);
    bool ok = vr_mesh_sector(&job, (vr_arc){self->radius, self->startAngle, self->endAngle}, is_pie(self));
    mesh->solid = self->solid;
    return ok;
}

static bool mesh_circle(vr_node *node, vr_mesh_request *request, vr_mesh *mesh)
{
    const circle *self = (circle *)node;
    vr_mesh_job job = vr_geometry_job(node, request, mesh);
    return vr_mesh_arc(&job, (vr_arc){.radius = self->radius});
}

static bool mesh_disk(vr_node *node, vr_mesh_request *request, vr_mesh *mesh)
{
    const disk *self = (disk *)node;
    vr_mesh_job job = vr_geometry_job(node, request, mesh);
    bool ok = vr_mesh_ring(&job, self->innerRadius, self->outerRadius);
    mesh->solid = self->solid;
    return ok;
}

static const vr_role arc_role = {.mesh = mesh_arc};
static const vr_role closed_arc_role = {.mesh = mesh_closed_arc};
static const vr_role circle_role = {.mesh = mesh_circle};
static const vr_role disk_role = {.mesh = mesh_disk};

VR_NODE_TYPE(Arc2D, arc, ARC_FIELDS, .component = "Geometry2D", VR_GEOMETRY, .role = &arc_role);
VR_NODE_TYPE(ArcClose2D, closed_arc, CLOSED_ARC_FIELDS, .component = "Geometry2D", VR_GEOMETRY,
             .finish = check_closure, .role = &closed_arc_role);
VR_NODE_TYPE(Circle2D, circle, CIRCLE_FIELDS, .component = "Geometry2D", VR_GEOMETRY, .role = &circle_role);
VR_NODE_TYPE(Disk2D, disk, DISK_FIELDS, .component = "Geometry2D", VR_GEOMETRY, .role = &disk_role);
