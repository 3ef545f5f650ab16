/* The CAD grouping nodes: groups with names. */
#include "nodes/grouping/grouping.h"

/* clang-format off */
#define NAME_FIELD(F) F(INOUT, SFString, name, "\"\"")
#define NAMED_GROUP_FIELDS(F) VR_GROUP_FIELDS(F) NAME_FIELD(F)
#define PART_FIELDS(F) VR_TRANSFORM_FIELDS(F) NAME_FIELD(F)
#define FACE_FIELDS(F)                                                \
    F(INOUT, SFNode, shape, "NULL", .accepts = "Shape|LOD|Transform") \
    NAME_FIELD(F)                                                     \
    VR_BOUNDED_FIELDS(F)
/* clang-format on */
VR_NODE_STRUCT(named_group, NAMED_GROUP_FIELDS);
VR_NODE_STRUCT(cad_part, PART_FIELDS);
VR_NODE_STRUCT(cad_face, FACE_FIELDS);

static vr_node_span face_shape(const vr_node *node, uint32_t part)
{
    (void)part;
    const cad_face *self = (const cad_face *)node;
    return (vr_node_span){&self->shape, 1};
}

static const vr_role face_role = {.children = face_shape};

VR_NODE_TYPE(CADLayer, named_group, NAMED_GROUP_FIELDS, .component = "CADGeometry", .is_a = VR_IS_A_GROUP,
             .missing = "X3D 3's `visible` for each child: the first value counts for all",
             .receive = vr_group_receive, .role = &vr_group_role);

VR_NODE_TYPE(CADAssembly, named_group, NAMED_GROUP_FIELDS, .component = "CADGeometry",
             .is_a = VR_IS_A_GROUP "|X3DProductStructureChildNode", .receive = vr_group_receive,
             .role = &vr_group_role);

VR_NODE_TYPE(CADPart, cad_part, PART_FIELDS, .component = "CADGeometry",
             .is_a = VR_IS_A_GROUP "|X3DProductStructureChildNode", .receive = vr_group_receive,
             .role = &vr_transform_role);

VR_NODE_TYPE(CADFace, cad_face, FACE_FIELDS, .component = "CADGeometry",
             .is_a = "X3DChildNode|X3DProductStructureChildNode|X3DBoundedObject", .role = &face_role);
