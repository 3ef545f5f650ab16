/* TextureTransform and MultiTextureTransform. */
#include "scene/role.h"

/* clang-format off */
#define TRANSFORM_FIELDS(F)                                        \
    F(INOUT, SFVec2f,  center,      "0 0")                         \
    F(INOUT, SFString, mapping,     "\"\"")                        \
    F(INOUT, SFFloat,  rotation,    "0", .quantity = VR_ANGLE)     \
    F(INOUT, SFVec2f,  scale,       "1 1")                         \
    F(INOUT, SFVec2f,  translation, "0 0")
#define MULTI_FIELDS(F) F(INOUT, MFNode, textureTransform, "[]", .accepts = "X3DSingleTextureTransformNode")
/* clang-format on */
VR_NODE_STRUCT(texture_transform, TRANSFORM_FIELDS);

typedef struct multi_transform {
    VR_NODE_MEMBERS(MULTI_FIELDS)
    vr_mat3 matrices[VR_MOST_COMBINERS];
} multi_transform;

/* A point is translated, then turned and then scaled about the centre: -C * S * R * C * T. */
static vr_mat3 matrix_of(const texture_transform *self)
{
    if (!self)
        return vr_appearance_default().texture_matrix;
    float c = cosf(self->rotation), s = sinf(self->rotation);
    vr_vec2 x = {self->scale.x * c, self->scale.y * s}, y = {-self->scale.x * s, self->scale.y * c};
    vr_vec2 by = {self->translation.x + self->center.x, self->translation.y + self->center.y};
    return (vr_mat3){{x.x, x.y, 0, y.x, y.y, 0, x.x * by.x + y.x * by.y - self->center.x,
                      x.y * by.x + y.y * by.y - self->center.y, 1}};
}

static void apply_texture_transform(vr_node *node, vr_appearance *appearance)
{
    appearance->texture_matrix = matrix_of((texture_transform *)node);
}

static const vr_role role = {.appearance = apply_texture_transform};

VR_NODE_TYPE(TextureTransform, texture_transform, TRANSFORM_FIELDS, .component = "Texturing",
             .container = "textureTransform",
             .is_a = "X3DSingleTextureTransformNode|X3DTextureTransformNode|X3DAppearanceChildNode",
             .missing = "mapping", .role = &role);

static void apply_multi(vr_node *node, vr_appearance *appearance)
{
    multi_transform *self = (multi_transform *)node;
    for (size_t i = 0; i < VR_MOST_COMBINERS; i++) {
        const vr_node *child = i < self->textureTransform.count ? self->textureTransform.items[i] : NULL;
        self->matrices[i] = matrix_of(vr_node_as(child, vr_type_TextureTransform()));
    }
    appearance->texture_matrix = self->matrices[0];
    appearance->combiner_matrices = self->matrices;
}

static const vr_role multi_role = {.appearance = apply_multi};

VR_NODE_TYPE(MultiTextureTransform, multi_transform, MULTI_FIELDS, .component = "Texturing",
             .container = "textureTransform", .is_a = "X3DTextureTransformNode|X3DAppearanceChildNode",
             .role = &multi_role);
