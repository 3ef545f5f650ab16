/* The state while a draw list is built: by draw_list.c, items.c and surroundings.c. */
#pragma once

#include "scene/list/warp.h"
#include "scene/state.h"

/* What an item inherits from the nodes around it, as indices into the draw list. */
typedef struct vr_inherited_state {
    uint32_t surroundings, handler;
} vr_inherited_state;

/* One use of a director, or the root. */
typedef struct vr_director_use {
    const struct vr_director_use *outer;
    const vr_node *director;
    vr_mat4 matrix;   /* its frame into `warps`, or to the world */
    vr_mat4 unwarped; /* to the world, leaving warps out: for lights and sensors */
    const vr_warp_chain *warps;
    vr_interval fade;
    uint32_t group;
    vr_inherited_state inherited;
    uint32_t depth;
    uint64_t serial;
    bool is_identity, is_vob;
} vr_director_use;

typedef struct vr_resolved_shape {
    const vr_node *node;
    const vr_mesh *mesh; /* NULL if there is nothing to draw */
    uint32_t appearance;
    vr_vec3 scale; /* of the mesh, if it is a model */
    bool touchable, is_model, is_in_pixels;
} vr_resolved_shape;

enum { VR_MOST_NEAR_MESHES = 8 };

/* It shares all but its positions with its source. */
typedef struct vr_near_mesh {
    vr_mesh mesh;
    VR_ARRAY(vr_vec3) positions;
    uint64_t source_id, used_in; /* the latter as the scene's `lists_made` */
    uint32_t source_revision;
} vr_near_mesh;

struct vr_list_builder {
    vr_scene *scene;
    const vr_layer *layer;
    vr_draw_list list;
    vr_blended_sky sky;
    bool has_headlight;
    bool follows_eye;                /* some item is sized in pixels */
    struct vr_target_search *search; /* that it is made for, or NULL: scene/input/targets.h */

    const vr_director_use *context;
    uint64_t contexts, visits;
    vr_resolved_shape last_shape;
    vr_map appearances;      /* by appearance */
    vr_map inherited_states; /* by context, view and influence */
    VR_ARRAY(uint32_t) chain;
    vr_global_node_array inline_lights;
    vr_warper warper;
    VR_ARRAY(vr_mesh *) warped_meshes;
    size_t warped_count;
    vr_near_mesh near_meshes[VR_MOST_NEAR_MESHES];
    VR_ARRAY(vr_form *) forms;   /* a reference to each that is in the list */
    VR_ARRAY(uint64_t) form_ids; /* for forms that are new, which mostly last for one list */
    size_t form_ids_taken;
};

/* draw_list.c */
vr_list_builder *vr_list_builder_create(const vr_layer *layer);
void vr_list_builder_free(vr_list_builder *builder);
/* Starts a list that has no lights or background. False when memory runs out. */
bool vr_list_builder_begin(vr_list_builder *builder, vr_director_use *root);

/* items.c */
bool vr_draw_plain_view(vr_list_builder *builder, const vr_plain_view *view);

/* sections.c: both are false when memory runs out. */
/* Changes `section` to that of a node with a viewport inside it. */
bool vr_list_enter_viewport(vr_draw_list *list, const vr_node *node, uint32_t *section);
/* Call when all items are there. */
bool vr_list_sort_sections(vr_draw_list *list);

/* near_meshes.c: the mesh, or one that looks the same and is anchored near the world's origin. `frame` takes
 * its geometry's frame to the world. NULL when memory runs out. */
const vr_mesh *vr_list_near_mesh(vr_list_builder *builder, const vr_mesh *mesh, const vr_mat4d *frame);

/* forms.c */
/* Keeps the form for as long as the list, and gives its mesh and image ids. NULL when memory runs out. */
const vr_mesh *vr_list_take_form(vr_list_builder *builder, vr_form *form);
void vr_list_release_forms(vr_list_builder *builder);

/* surroundings.c: both are false when memory runs out. */
bool vr_inherited_state_of(vr_list_builder *builder, const vr_view *view, uint32_t influence,
                           vr_inherited_state *inherited);
/* Adds the placement's clips: to the inherited state, or to the warper if a warp comes after them. */
bool vr_inherited_state_clip(vr_list_builder *builder, const vr_placement *placement,
                             const vr_warp_chain *warps, vr_inherited_state *inherited);
