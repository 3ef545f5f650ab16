#include "nodes/networking/url_object.h"
#include "nodes/texturing/image_file.h"
#include "nodes/texturing/texture.h"

#define IMAGE_FIELDS(F) VR_URL_FIELDS(F) VR_TEXTURE_FIELDS(F)

typedef struct image_texture {
    VR_NODE_MEMBERS(IMAGE_FIELDS)
    vr_image_slot slot;
} image_texture;

static void dispose(vr_node *node)
{
    vr_image_slot_clear(&((image_texture *)node)->slot, node);
}

static void apply_image_texture(vr_node *node, vr_appearance *appearance)
{
    image_texture *self = (image_texture *)node;
    const vr_MFString none = {0};
    appearance->texture =
        VR_TEXTURE_WITH(self, vr_image_slot_get(&self->slot, node, self->load ? &self->url : &none));
}

static const vr_role role = {.appearance = apply_image_texture};

VR_NODE_TYPE(ImageTexture, image_texture, IMAGE_FIELDS, .component = "Texturing", .container = "texture",
             .is_a = VR_IS_A_TEXTURE "|X3DUrlObject", .missing = "autoRefresh", .dispose = dispose,
             .role = &role);
