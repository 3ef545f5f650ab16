/* TextureCoordinate and MultiTextureCoordinate. */
#include "nodes/rendering/properties.h"

/* clang-format off */
#define SINGLE_FIELDS(F)                \
    F(INOUT, SFString, mapping, "\"\"") \
    F(INOUT, MFVec2f,  point,   "[]")
#define MULTI_FIELDS(F) F(INOUT, MFNode, texCoord, "[]", .accepts = "X3DSingleTextureCoordinateNode")
/* clang-format on */
VR_NODE_STRUCT(single_set, SINGLE_FIELDS);
VR_NODE_STRUCT(multi_set, MULTI_FIELDS);

VR_NODE_TYPE(TextureCoordinate, single_set, SINGLE_FIELDS, .component = "Texturing", .container = "texCoord",
             .is_a = "X3DSingleTextureCoordinateNode|X3DTextureCoordinateNode");
VR_NODE_TYPE(MultiTextureCoordinate, multi_set, MULTI_FIELDS, .component = "Texturing",
             .container = "texCoord", .is_a = "X3DTextureCoordinateNode",
             .missing = "the first set serves for all textures");

vr_node *vr_first_texcoords(const vr_node *node)
{
    const multi_set *sets = vr_node_as(node, vr_type_MultiTextureCoordinate());
    return vr_node_resolve(sets && sets->texCoord.count > 0 ? sets->texCoord.items[0] : node);
}

void vr_read_texcoords(const vr_node *node, vr_indexed_attribute *texcoords)
{
    const single_set *set = vr_node_as(vr_first_texcoords(node), vr_type_TextureCoordinate());
    if (set) {
        texcoords->values = (const float *)set->point.items;
        texcoords->count = set->point.count;
        texcoords->width = 2;
    }
}
