/* The private state of scene/. */
#pragma once

#include "scene/frame.h"
#include "scene/layer.h"

enum { VR_DEEPEST_DIRECTOR = 64 };

/* Links a node to a stage that holds it. A node's `first_dependency` heads its list of these; index 0 is
 * unused. */
typedef struct vr_stage_dependency {
    vr_stage *stage;
    uint32_t first_frame; /* or VR_NONE */
    uint32_t next;
} vr_stage_dependency;

typedef struct vr_level_use {
    vr_node *node;
    uint32_t frame, level;
} vr_level_use;

/* As in a vr_eye. */
typedef struct vr_frame_region {
    vr_vec2 size;
    bool is_set;
} vr_frame_region;

typedef enum vr_stage_kind { VR_STAGE_ROOT, VR_STAGE_SUBSTAGE, VR_STAGE_VIEW } vr_stage_kind;

typedef struct vr_stage_state {
    vr_scene *scene;
    vr_stage_kind kind;
    vr_layer *layer; /* NULL for a director's view */
    vr_node *root;   /* weak; NULL for the root scope */
    bool open_root;
    bool stale, broken;
    bool invalidated; /* a node that it holds has changed */
    vr_eye eye;

    VR_ARRAY(vr_node *) dependency_nodes; /* weak */
    VR_ARRAY(uint64_t) dirty;             /* a bit for each frame */
    uint32_t first_dirty, last_dirty;     /* the first and last words of `dirty` with a bit set */
    uint64_t memory;                      /* held against the quota */

    /* The matrix from each frame to the stage's. A director's view keeps them only if something in it depends
     * on the viewer. */
    bool keeps_matrices;
    bool is_shifted; /* that of frame 0 is not the identity, but the root matrix */
    VR_ARRAY(vr_mat4) matrices;
    /* A layer's stage that holds a node with an `exact_matrix` multiplies in doubles, and rounds each result.
     */
    bool is_exact;
    VR_ARRAY(vr_mat4d) exact_matrices;
    VR_ARRAY(vr_frame_region) regions; /* up to the last frame whose node has a `region` hook */
    VR_ARRAY(uint16_t)
    pose_offsets; /* the `pose_offset` of each frame's role, copied here to save a cache miss */
    VR_ARRAY(uint32_t) facing;
    VR_ARRAY(vr_level_use) levels;
} vr_stage_state;

typedef struct vr_scene_state {
    vr_node *layer_set; /* weak, or NULL */
    bool has_new_roots, has_new_size;
    uint64_t layers_at; /* the graph's edits when the layers were updated */
    uint32_t layout_revision;
    VR_ARRAY(vr_stage_dependency) dependencies;
    uint32_t free_dependency;
    uint64_t dependency_epoch; /* grows when a stage is made anew or freed */
    uint64_t edits_in_sets;    /* of the nodes of change sets, other than by their sets */

    vr_map updated; /* the directors that have been updated in this round */
    uint32_t director_depth;
    uint64_t edits_seen, camera_changes_seen, last_id;
    uint64_t redraws, camera_changes; /* with the graph's `edits`, these make up the revision */
    bool eye_moved_items;             /* a Billboard has turned since the draw list was made */
    bool behind, global_nodes_behind;

    struct vr_mesh_cache *meshes;
    bool has_lists;    /* all layers' draw lists are whole */
    uint64_t lists_at; /* the graph's edits plus the redraws when they were made */
    vr_frame frame;
} vr_scene_state;

/* layer.c: `node` is NULL for layer 0. The scene keeps the layer. NULL when memory runs out. */
vr_layer *vr_layer_create(vr_scene *scene, vr_node *node);
void vr_layer_free(vr_layer *layer);

/* list/stage.c */
bool vr_plain_view_init(vr_plain_view *view, vr_layer *layer, vr_node *root, vr_stage_kind kind);
vr_eye vr_stage_eye_in(const vr_stage *stage, uint32_t frame);
void vr_stage_place_frame(vr_stage *stage, uint32_t frame);

static inline void vr_stage_mark_dirty_word(vr_stage_state *state, uint32_t word, uint64_t bits)
{
    state->dirty.items[word] |= bits;
    state->first_dirty = word < state->first_dirty ? word : state->first_dirty;
    state->last_dirty = word > state->last_dirty ? word : state->last_dirty;
}

static inline void vr_stage_mark_dirty(vr_stage_state *state, uint32_t frame)
{
    vr_stage_mark_dirty_word(state, frame / 64, UINT64_C(1) << frame % 64);
}

/* list/flatten.c: fills the stage's emptied arrays. False after an error. */
bool vr_stage_flatten(vr_stage *stage);

/* list/invalidate.c */
vr_stage_dependency *vr_stage_depend_on(vr_stage *stage, vr_node *node);
void vr_stage_drop_dependencies(vr_stage *stage);
void vr_scene_take_changes(vr_scene *scene);

/* list/substage.c */
void vr_substage_consider(vr_layer *layer, vr_node *node);
vr_plain_view *vr_substage_of(const vr_layer *layer, const vr_node *node);
/* Frees the substages that the root stage no longer holds, or all of them. */
void vr_substages_sweep(vr_layer *layer, bool all);

/* list/instance_count.c: false, after an error, if USE makes these nodes expand past the quota. */
bool vr_check_instance_count(vr_graph *graph, vr_node_span roots);

/* list/lights.c */
/* All zeroes if the node has none. `to_world` is from the view's director. */
vr_light_partner vr_light_partner_of(const vr_view *view, const vr_node *node, const vr_mat4 *to_world);
/* False if it is no light, or gives none. */
bool vr_light_of(const vr_global_node *global, vr_light *light);

/* list/global_nodes.c */
void vr_scene_gather_global_nodes(vr_scene *scene);
/* Sets `lights` to the global lights that an Inline keeps in. False after an error. */
bool vr_gather_scoped_lights(const vr_layer *layer, const vr_view *view, uint32_t light_scope,
                             const vr_mat4 *to_world, vr_global_node_array *lights);
