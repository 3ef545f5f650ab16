/* The making of a draw list, shared by its three parts: the whole, the items and their surroundings. */
#pragma once

#include "scene/list/warp.h"
#include "scene/state.h"

/* What acts on an item. */
typedef struct vr_setting {
    uint32_t surroundings, handler;
} vr_setting;

/* One use of a director, or the root. */
typedef struct vr_context {
    const struct vr_context *outer;
    const vr_node *director;
    vr_mat4 matrix; /* its frame into `bend`, or to the world */
    vr_mat4 unbent; /* to the world, leaving bends out: for lights and sensors */
    const vr_bend *bend;
    float opacity;
    vr_setting setting;
    uint32_t depth;
    uint64_t serial;
    bool is_identity, is_vob;
} vr_context;

typedef struct vr_dressed_shape {
    const vr_node *node;
    const vr_mesh *mesh; /* NULL if there is nothing to draw */
    uint32_t look;
    vr_vec3 scale; /* of the mesh, if it is a model */
    bool touchable, is_model;
} vr_dressed_shape;

struct vr_emitter {
    vr_scene *scene;
    vr_draw_list list;
    vr_blended_sky sky;
    bool is_whole;
    uint64_t made_at; /* the scene's revision */

    const vr_context *context;
    uint64_t contexts, visits, triangles;
    vr_dressed_shape last_shape;
    vr_map looks;    /* by appearance */
    vr_map settings; /* by context, view and influence */
    VR_ARRAY(uint32_t) chain;
    vr_bender bender;
    VR_ARRAY(vr_mesh *) bent_meshes;
    size_t bent_count;
};

/* draw_list.c */
vr_emitter *vr_emitter_create(vr_scene *scene);
void vr_emitter_free(vr_emitter *emitter);

/* emit.c */
bool vr_emit_plainly(vr_emitter *emitter, const vr_plain_view *view);

/* surroundings.c: both are false when memory runs out. */
bool vr_setting_of(vr_emitter *emitter, const vr_view *view, uint32_t influence, vr_setting *setting);
/* Adds the placement's clips: to the setting, or to the bender where a warp comes after them. */
bool vr_setting_clip(vr_emitter *emitter, const vr_placement *placement, const vr_bend *bend,
                     vr_setting *setting);
