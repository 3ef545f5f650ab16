#include "nodes/texturing/image_file.h"
#include "nodes/texturing/texture.h"
#include "scene/scene.h"

/* clang-format off */
#define PIXEL_FIELDS(F)                        \
    F(INOUT, SFString, description, "\"\"")    \
    F(INOUT, SFImage,  image,       "0 0 0")   \
    VR_TEXTURE_FIELDS(F)
/* clang-format on */

typedef struct pixel_texture {
    VR_NODE_MEMBERS(PIXEL_FIELDS)
    vr_image unpacked; /* its revision is the node's when it was made */
    uint64_t memory;   /* held against the quota */
} pixel_texture;

static uint64_t count_pixels(const vr_field_image *image)
{
    bool is_image = image->width > 0 && image->height > 0 && image->components >= 1 && image->components <= 4;
    return is_image ? (uint64_t)image->width * (uint64_t)image->height : 0;
}

static bool fits(vr_node *node)
{
    vr_graph *graph = node->graph;
    return vr_within(&graph->quotas, VR_QUOTA_PIXELS, count_pixels(&((pixel_texture *)node)->image),
                     graph->log, node->place);
}

static void unpack_pixel(uint32_t pixel, int components, uint8_t rgba[4])
{
    bool has_alpha = components % 2 == 0;
    uint32_t color = has_alpha ? pixel >> 8 : pixel;
    rgba[0] = (uint8_t)(components > 2 ? color >> 16 : color);
    rgba[1] = (uint8_t)(components > 2 ? color >> 8 : color);
    rgba[2] = (uint8_t)color;
    rgba[3] = has_alpha ? (uint8_t)pixel : UINT8_MAX;
}

static void unpack_pixels(pixel_texture *self)
{
    vr_node *node = &self->base;
    const vr_field_image *from = &self->image;
    vr_image *to = &self->unpacked;
    free(to->rgba);
    *to = (vr_image){.id = to->id ? to->id : vr_scene_new_id(node->graph->scene), .revision = node->revision};
    size_t count = fits(node) ? (size_t)count_pixels(from) : 0;
    /* A few missing pixels are black. With most missing it is no image, and must not cost as much as one. */
    if (count == 0 || from->pixels.count < count / 2 ||
        !vr_hold_memory(&node->graph->quotas, &self->memory, count * VR_PIXEL_COST, node->graph->log,
                        node->place))
        return;
    to->rgba = malloc(count * 4);
    if (!to->rgba) {
        vr_out_of_memory(node->graph->log);
        return;
    }
    to->width = (uint32_t)from->width;
    to->height = (uint32_t)from->height;
    to->components = (uint8_t)from->components;
    for (size_t i = 0; i < count; i++) {
        unpack_pixel(i < from->pixels.count ? (uint32_t)from->pixels.items[i] : 0, from->components,
                     to->rgba + i * 4);
        to->translucent |= to->rgba[i * 4 + 3] < UINT8_MAX;
    }
}

static void apply_pixel_texture(vr_node *node, vr_appearance *appearance)
{
    pixel_texture *self = (pixel_texture *)node;
    if (!self->unpacked.id || self->unpacked.revision != node->revision)
        unpack_pixels(self);
    appearance->texture = VR_TEXTURE_WITH(self, self->unpacked.rgba ? &self->unpacked : NULL);
}

static void dispose(vr_node *node)
{
    vr_return_memory(&node->graph->quotas, ((pixel_texture *)node)->memory);
    free(((pixel_texture *)node)->unpacked.rgba);
}

static const vr_role role = {.appearance = apply_pixel_texture};

VR_NODE_TYPE(PixelTexture, pixel_texture, PIXEL_FIELDS, .component = "Texturing", .container = "texture",
             .is_a = VR_IS_A_TEXTURE, .finish = fits, .dispose = dispose, .role = &role);
