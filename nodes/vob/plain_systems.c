/* The coordinate systems that are a matrix of their own parameters, and so are plain transforms outside a
 * view. */
#include "nodes/vob/system.h"
#include "vob/plan/local.h"

void vr_system_matrix(const vr_node *node, vr_mat4 *matrix)
{
    const vr_system_role *role = node->type->role->system;
    vr_quad parameters[VR_MOST_QUADS];
    role->read(node, parameters);
    vr_affine map = vr_local_map(role->type, parameters);
    *matrix = vr_affine_mat4(&map);
}

#define PLAIN_ROLE(name, system_type)                                                         \
    static const vr_system_role name##_system = {.type = (system_type), .read = read_##name}; \
    static const vr_role name##_role = {                                                      \
        .children = vr_group_children, .matrix = vr_system_matrix, .system = &name##_system}

/* clang-format off */
#define TRANSLATE_FIELDS(F) \
    VR_SYSTEM_FIELDS(F)     \
    F(INOUT, SFVec3f, translation, "0 0 0", .quantity = VR_LENGTH)
#define SCALE_FIELDS(F) \
    VR_SYSTEM_FIELDS(F) \
    F(INOUT, SFVec3f, scale, "1 1 1")
#define ROTATE_FIELDS(F)              \
    VR_SYSTEM_FIELDS(F)               \
    F(INOUT, SFVec3f, axis,  "0 0 1") \
    F(INOUT, SFFloat, angle, "0", .quantity = VR_ANGLE)
#define POLAR_FIELDS(F)                                   \
    VR_SYSTEM_FIELDS(F)                                   \
    F(INOUT, SFFloat, radius, "0", .quantity = VR_LENGTH) \
    F(INOUT, SFFloat, angle,  "0", .quantity = VR_ANGLE)
#define TRANSFORM_FIELDS(F) VR_SYSTEM_FIELDS(F) VR_POSE_FIELDS(F)
#define AFFINE_FIELDS(F) \
    VR_SYSTEM_FIELDS(F)  \
    F(INOUT, SFMatrix4f, matrix, "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1")
/* clang-format on */

VR_NODE_STRUCT(vob_translate, TRANSLATE_FIELDS);
VR_NODE_STRUCT(vob_scale, SCALE_FIELDS);
VR_NODE_STRUCT(vob_rotate, ROTATE_FIELDS);
VR_NODE_STRUCT(vob_polar, POLAR_FIELDS);
VR_NODE_STRUCT(vob_transform, TRANSFORM_FIELDS);
VR_NODE_STRUCT(vob_affine, AFFINE_FIELDS);

static void read_translate(const vr_node *node, vr_quad *parameters)
{
    parameters[0] = vr_quad_of(((const vob_translate *)node)->translation);
}

static void read_scale(const vr_node *node, vr_quad *parameters)
{
    parameters[0] = vr_quad_of(((const vob_scale *)node)->scale);
}

static void read_rotate(const vr_node *node, vr_quad *parameters)
{
    const vob_rotate *self = (const vob_rotate *)node;
    parameters[0] = vr_rotate_parameters(self->axis, self->angle);
}

static void read_polar(const vr_node *node, vr_quad *parameters)
{
    const vob_polar *self = (const vob_polar *)node;
    parameters[0] = (vr_quad){self->radius, self->angle, 0, 0};
}

static void read_transform(const vr_node *node, vr_quad *parameters)
{
    const vob_transform *self = (const vob_transform *)node;
    vr_pose pose = {self->translation, self->rotation, self->scale, self->scaleOrientation, self->center};
    vr_transform_parameters(&pose, parameters);
}

static void read_affine(const vr_node *node, vr_quad *parameters)
{
    vr_affine_store(vr_affine_of(&((const vob_affine *)node)->matrix), parameters);
}

PLAIN_ROLE(translate, VR_SYSTEM_TRANSLATE);
PLAIN_ROLE(scale, VR_SYSTEM_SCALE);
PLAIN_ROLE(rotate, VR_SYSTEM_ROTATE);
PLAIN_ROLE(polar, VR_SYSTEM_POLAR);
PLAIN_ROLE(transform, VR_SYSTEM_TRANSFORM);
PLAIN_ROLE(affine, VR_SYSTEM_AFFINE);

#define PLAIN_SYSTEM VR_VOB_GROUP, .receive = vr_group_receive

VR_NODE_TYPE(VobTranslate, vob_translate, TRANSLATE_FIELDS, PLAIN_SYSTEM, .role = &translate_role);
VR_NODE_TYPE(VobScale, vob_scale, SCALE_FIELDS, PLAIN_SYSTEM, .role = &scale_role);
VR_NODE_TYPE(VobRotate, vob_rotate, ROTATE_FIELDS, PLAIN_SYSTEM, .role = &rotate_role);
VR_NODE_TYPE(VobPolar, vob_polar, POLAR_FIELDS, PLAIN_SYSTEM, .role = &polar_role);
VR_NODE_TYPE(VobTransform, vob_transform, TRANSFORM_FIELDS, PLAIN_SYSTEM, .role = &transform_role);
VR_NODE_TYPE(VobAffine, vob_affine, AFFINE_FIELDS, PLAIN_SYSTEM, .role = &affine_role);
