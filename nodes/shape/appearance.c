#include "nodes/choice.h"
#include "scene/role.h"

/* clang-format off */
#define APPEARANCE_FIELDS(F)                                                                \
    F(INOUT, SFNode,   acousticProperties, "NULL", .accepts = "AcousticProperties")         \
    F(INOUT, SFFloat,  alphaCutoff,        "0.5",  .range = "[0,1]")                        \
    F(INOUT, SFString, alphaMode,          "\"AUTO\"")                                      \
    F(INOUT, SFNode,   backMaterial,       "NULL", .accepts = "X3DMaterialNode")            \
    F(INOUT, SFNode,   fillProperties,     "NULL", .accepts = "FillProperties")             \
    F(INOUT, SFNode,   lineProperties,     "NULL", .accepts = "LineProperties")             \
    F(INOUT, SFNode,   material,           "NULL", .accepts = "X3DMaterialNode")            \
    F(INOUT, SFNode,   pointProperties,    "NULL", .accepts = "PointProperties")            \
    F(INOUT, MFNode,   shaders,            "[]",   .accepts = "X3DShaderNode")              \
    F(INOUT, SFNode,   texture,            "NULL", .accepts = "X3DTextureNode")             \
    F(INOUT, SFNode,   textureTransform,   "NULL", .accepts = "X3DTextureTransformNode")
/* clang-format on */

typedef struct appearance_node {
    VR_NODE_MEMBERS(APPEARANCE_FIELDS)
    vr_side *back; /* made when first needed */
} appearance_node;

static vr_alpha_mode alpha_mode(const appearance_node *self)
{
    static const char *const names[] = {"AUTO", "OPAQUE", "MASK", "BLEND", NULL};
    static const vr_alpha_mode modes[] = {VR_ALPHA_BLEND, VR_ALPHA_OPAQUE, VR_ALPHA_MASK, VR_ALPHA_BLEND};
    return modes[VR_CHOOSE(self, alphaMode, names)];
}

/* A Script may put any node in a field. Those whose hooks could lead back here are passed over. */
static void apply_child(const appearance_node *self, const vr_node *field, vr_appearance *appearance)
{
    if (!field)
        return;
    vr_node *child = vr_node_resolve(field);
    const vr_role *role = vr_role_of(child);
    if (role->appearance && !role->mesh && child->type != self->base.type)
        role->appearance(child, appearance);
}

static void set_back(appearance_node *self, vr_side side, vr_appearance *appearance)
{
    if (!self->back)
        self->back = malloc(sizeof *self->back);
    if (self->back)
        *self->back = side;
    else
        vr_out_of_memory(self->base.graph->log);
    appearance->back = self->back;
}

static void apply_materials(appearance_node *self, vr_appearance *appearance)
{
    vr_appearance back = *appearance;
    apply_child(self, self->material, appearance);
    if (vr_node_resolve(self->backMaterial)) {
        apply_child(self, self->backMaterial, &back);
        set_back(self, (vr_side){back.shading, back.material, back.texture, back.maps}, appearance);
    } else if (appearance->back) {
        set_back(self,
                 (vr_side){appearance->back->shading, appearance->back->material, appearance->texture, NULL},
                 appearance);
    }
}

static void apply_appearance_node(vr_node *node, vr_appearance *appearance)
{
    appearance_node *self = (appearance_node *)node;
    apply_child(self, self->texture, appearance);
    appearance->texture_replaces =
        appearance->texture.image && !appearance->combiners && vr_node_version(node) < VR_X3D_4_0;
    apply_materials(self, appearance);
    apply_child(self, self->textureTransform, appearance);
    apply_child(self, self->lineProperties, appearance);
    apply_child(self, self->pointProperties, appearance);
    apply_child(self, self->fillProperties, appearance);

    appearance->alpha_mode = alpha_mode(self);
    if (appearance->alpha_mode == VR_ALPHA_MASK)
        appearance->alpha_cutoff = self->alphaCutoff;
    appearance->textured = appearance->texture.image || appearance->maps ||
                           (appearance->back && (appearance->back->texture.image || appearance->back->maps));
}

static bool finish(vr_node *node)
{
    alpha_mode((appearance_node *)node);
    return true;
}

static void dispose(vr_node *node)
{
    free(((appearance_node *)node)->back);
}

static const vr_role role = {.appearance = apply_appearance_node};

VR_NODE_TYPE(Appearance, appearance_node, APPEARANCE_FIELDS, .component = "Shape", .container = "appearance",
             .is_a = "X3DAppearanceNode", .missing = "shaders and acousticProperties", .finish = finish,
             .dispose = dispose, .role = &role);
