#include "nodes/rendering/geometry.h"

/* clang-format off */
#define FACE_SET_FIELDS(F)                           \
    VR_COMPOSED_FIELDS(F)                            \
    F(IN,   MFInt32, set_colorIndex,    "[]")        \
    F(INIT, MFInt32, colorIndex,        "[]")        \
    F(IN,   MFInt32, set_coordIndex,    "[]")        \
    F(INIT, MFInt32, coordIndex,        "[]")        \
    F(IN,   MFInt32, set_normalIndex,   "[]")        \
    F(INIT, MFInt32, normalIndex,       "[]")        \
    F(IN,   MFInt32, set_texCoordIndex, "[]")        \
    F(INIT, MFInt32, texCoordIndex,     "[]")        \
    F(INIT, SFBool,  convex,            "TRUE")      \
    F(INIT, SFFloat, creaseAngle,       "0", .range = "[0,)", .quantity = VR_ANGLE)
/* clang-format on */
VR_NODE_STRUCT(face_set, FACE_SET_FIELDS);

static bool read_faces(const vr_node *node, vr_polygons *faces)
{
    const face_set *self = (const face_set *)node;
    *faces = (vr_polygons){.corners = VR_INDICES(self->coordIndex),
                           .colors.index = VR_INDICES(self->colorIndex),
                           .normals.index = VR_INDICES(self->normalIndex),
                           .texcoords.index = VR_INDICES(self->texCoordIndex),
                           .convex = self->convex,
                           .crease_angle = self->creaseAngle};
    return vr_read_surface(node, self->coord, faces);
}

static bool finish(vr_node *node)
{
    vr_polygons faces;
    if (!read_faces(node, &faces))
        return false;
    vr_check_indices(node, "coordIndex", &faces);
    return true;
}

static bool make_face_set_mesh(vr_node *node, vr_mesh_request *request, vr_mesh *mesh)
{
    vr_polygons faces;
    bool ok = read_faces(node, &faces) && vr_geometry_build(node, "coordIndex", &faces, request, mesh);
    mesh->solid = ((face_set *)node)->solid;
    return ok;
}

/* For when it stands in a humanoid's `skin`. */
static vr_shape_parts as_shape(const vr_node *node)
{
    return (vr_shape_parts){.geometry = (vr_node *)node};
}

static const vr_role role = {
    .shape = as_shape, .mesh = make_face_set_mesh, .appearance = vr_surface_appearance};

VR_NODE_TYPE(IndexedFaceSet, face_set, FACE_SET_FIELDS, .component = "Geometry3D", VR_COMPOSED_GEOMETRY,
             .finish = finish, .receive = vr_geometry_receive, .role = &role);
