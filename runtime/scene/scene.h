/* The scene adds space to the graph: where each shown node stands, the viewer, and the tick that keeps both
 * up to date. */
#pragma once

#include "figure/answers.h"
#include "scene/role.h"
#include "scene/viewer/environment_blend.h"

/* One use of a node with VR_REACH_WORLD (a viewpoint, a global light, a Sound, an environmental sensor), and
 * its matrix to the world. */
typedef struct vr_global_node {
    vr_node *node;
    vr_mat4 matrix;
    vr_light_partner partner; /* of a light; all zeroes outside a transition */
} vr_global_node;

typedef VR_ARRAY(vr_global_node) vr_global_node_array;

struct vr_scene {
    vr_graph *graph;
    /* Floats are coarse far from 0, so "the world" counts from this point of the file's own frame, which
     * follows the camera. */
    vr_vec3 origin;
    vr_global_node_array global_nodes; /* in document order, as of the last tick */
    uint64_t global_nodes_revision;    /* grows when `global_nodes` may have changed */
    struct vr_viewer *viewer;          /* scene/viewer/viewer.h */
    vr_map pictures;                   /* decoded image files, kept by the texture nodes */
    uint64_t lists_made;               /* counts the draw lists that were begun */
    bool is_listing;                   /* one is being made */
    struct vr_fonts *fonts;
    vr_answers answers;
    bool has_paint; /* some figure has a fill or a stroke */
    bool has_charts;
    uint32_t repeat_depth; /* VobRepeats that are making their rows now */
    vr_map color_slots;    /* of the names in charts */
    vr_environment_blend environment_blends[VR_STACK_COUNT];
    uint64_t update_rounds; /* counts the rounds of director updates. A director that missed one may hold
                               pointers to freed nodes */
    struct vr_scene_state *state;
};

/* Sets graph->scene. NULL when memory runs out. */
vr_scene *vr_scene_create(vr_graph *graph);
/* After vr_graph_clear, before vr_graph_free. */
void vr_scene_free(vr_scene *scene);

/* One whole tick: input and sensors, the cascade, then every transform and vob system. Trouble shows in the
 * log's fault. */
void vr_scene_tick(vr_scene *scene, double now);
/* Applies the graph's changes to stages, directors and global nodes. Ticks and draw lists call it. */
void vr_scene_catch_up(vr_scene *scene);
/* From the frame of the root nodes to the world. */
vr_mat4 vr_scene_root_matrix(const vr_scene *scene);
/* Call vr_scene_catch_up next. */
void vr_scene_set_origin(vr_scene *scene, vr_vec3 origin);
/* Call after the root scope's nodes have changed. */
void vr_scene_reshape(vr_scene *scene);
/* Call when the picture has changed though no field did. */
void vr_scene_redraw(vr_scene *scene);
/* The same when only the camera has changed, which keeps the draw list. */
void vr_scene_camera_changed(vr_scene *scene);
/* Grows when the picture may have changed. */
uint64_t vr_scene_revision(const vr_scene *scene);

/* Made anew only if something changed, which builds the meshes and loads the images. NULL after an error. */
const vr_draw_list *vr_scene_draw_list(vr_scene *scene);
/* The world matrix of the first use of a node with VR_REACH_WORLD. False, and the root matrix, if it is not
 * shown. */
bool vr_scene_locate(const vr_scene *scene, const vr_node *node, vr_mat4 *matrix);
/* The mesh of a resolved Shape, shown or not, until the next tick. NULL if it has none, or after an error. */
const vr_mesh *vr_scene_shape_mesh(vr_scene *scene, vr_node *shape);
/* The box around what a director that is up to date paints now, in its own frame. False after an error. */
bool vr_scene_painted_box(vr_scene *scene, vr_node *director, vr_box *box);
struct vr_fonts *vr_scene_fonts(const vr_scene *scene);
/* An id for a mesh or an image, by which renderers cache it. It is never given again. */
uint64_t vr_scene_new_id(vr_scene *scene);
