/* The shapes of a layer, placed in the world, for renderers and picking. It holds no camera, so it lasts
 * until something in the scene changes. */
#pragma once

#include "base/maths/interval.h"
#include "geom/mesh.h"
#include "scene/appearance.h"

typedef struct vr_index_range {
    uint32_t first, count;
} vr_index_range;

/* A part of a picture, in fractions of its width and height from the bottom left. */
typedef struct vr_boundary {
    float left, right, bottom, top;
} vr_boundary;

#define VR_WHOLE_BOUNDARY ((vr_boundary){0, 1, 0, 1})

/* Items that are drawn in one viewport. */
typedef struct vr_list_section {
    vr_boundary boundary; /* within the layer's viewport */
    vr_index_range items;
} vr_list_section;

/* The local lights, clip planes and fog that act on an item. */
typedef struct vr_surroundings {
    vr_index_range lights; /* in `scoped_lights`; the global ones come on top */
    vr_index_range planes;
    vr_fog fog;
    uint32_t section;
} vr_surroundings;

/* A pointing sensor, Anchor or Collision over an item, and the next one out. */
typedef struct vr_handler {
    struct vr_node *node;
    vr_mat4 matrix; /* the node's frame to the world */
    uint32_t outer; /* or VR_NONE */
    uint32_t depth; /* siblings have the same, and those further out less */
} vr_handler;

/* Items that have an opacity together, as one picture. Group 0 is the whole list. */
typedef struct vr_opacity_group {
    float opacity;
    uint32_t outer; /* a lower index */
} vr_opacity_group;

typedef struct vr_draw_item {
    vr_mat4 matrix; /* to the world; finite */
    const vr_mesh *mesh;
    uint32_t appearance, surroundings;
    uint32_t handler; /* the innermost, or VR_NONE */
    float opacity;    /* multiplies the appearance's; above 0 */
    float fade_start; /* of its vr_interval, whose length is its opacity */
    uint32_t group;   /* the innermost opacity group */
    bool is_vob;      /* where vobs lie at equal depth, the later item is on top, whatever its opacity */
} vr_draw_item;

/* An item that is a chart's mark. */
typedef struct vr_keyed_item {
    uint32_t item;
    struct vr_node *node;
    const char *key;
} vr_keyed_item;

typedef struct vr_draw_list {
    vr_background background;
    VR_ARRAY(vr_draw_item) items;       /* by section, and then in document order; not culled */
    VR_ARRAY(vr_list_section) sections; /* the first is for what no Viewport holds */
    VR_ARRAY(vr_appearance) appearances;
    VR_ARRAY(vr_surroundings) surroundings;
    VR_ARRAY(vr_light) global_lights; /* the headlight first, if it is on */
    VR_ARRAY(vr_light) scoped_lights;
    VR_ARRAY(vr_vec4) planes; /* in the world: p stays where dot(xyz, p) + w >= 0 */
    VR_ARRAY(vr_handler) handlers;
    VR_ARRAY(vr_keyed_item) keyed_items;
    VR_ARRAY(vr_opacity_group) groups; /* may be empty if all items are in group 0 */
    vr_box box;                        /* around all items */
    float shaded_size;                 /* the diagonal of the largest item with a shader */
    size_t fading_count;               /* of the items, those with an opacity below 1 */
    uint64_t triangles;                /* about so many */
} vr_draw_list;

/* What the near and far planes must enclose. A shader may move an item's points, and they are allowed its
 * size. */
static inline vr_box vr_depth_box(const vr_draw_list *list)
{
    vr_vec3 room = {list->shaded_size, list->shaded_size, list->shaded_size};
    return (vr_box){vr_sub(list->box.min, room), vr_add(list->box.max, room)};
}

/* Lines and points have none: ISO/IEC 14772-1, 6.24 and 6.36. */
static inline bool vr_has_texcoords(const vr_appearance *appearance, const vr_mesh *mesh)
{
    return mesh->primitive == VR_TRIANGLES &&
           (mesh->texcoords.count > 0 || appearance->texgens[0] != VR_TEXGEN_NONE);
}

/* How many pixels lines and points may stick out of their box. */
static inline float vr_overhang(const vr_appearance *appearance, const vr_mesh *mesh)
{
    if (mesh->primitive == VR_TRIANGLES)
        return 0;
    if (mesh->primitive == VR_LINES)
        return appearance->line_width;
    return appearance->point_scaling ? appearance->point_scaling->most : appearance->point_size;
}
