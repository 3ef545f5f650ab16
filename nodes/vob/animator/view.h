/* One of an animator's scenes: a stage, converted to a vob scene and kept in step with it. Frame i of the
 * stage is system i of the vob scene, and content i is vob i. */
#pragma once

#include "nodes/vob/scene.h"
#include "scene/list/director.h"
#include "vob/scene.h"
#include "vob/velocity.h"

typedef struct vr_animator vr_animator;
typedef struct vr_vob_view vr_vob_view;

/* The vr_view through which the scene locates this view's lights, sensors and viewpoints. */
typedef struct vr_view_environment {
    vr_view view;
    vr_vob_view *of;
} vr_view_environment;

typedef enum vr_coord_frame_flag {
    VR_COORD_FRAME_IS_LAYOUT = 1 << 0,
    VR_COORD_FRAME_IS_PASSED =
        1 << 1, /* a layout's cell, or a layout with no key: its translation is added to its children's */
    VR_COORD_FRAME_IS_FOLDED = 1 << 2, /* its parent's translation has been added to its own */
    VR_COORD_FRAME_HAS_CONTENT = 1 << 3
} vr_coord_frame_flag;

struct vr_vob_view {
    vr_animator *animator;
    vr_node *root; /* as written; held weakly by the stage */
    vr_stage *stage;
    vr_vob_scene scene;
    bool is_read;
    uint32_t generation; /* the stage's generation when it was last converted */

    VR_ARRAY(uint8_t) flags;           /* by frame */
    VR_ARRAY(vr_node *) later_nodes;   /* of the systems that are no frames: connections, then enclosures */
    VR_ARRAY(vr_match_node *) matches; /* one for each of the matcher's */
    size_t connections;
    uint32_t wiring;       /* the sum of the revisions of matches and connections, to notice a change */
    bool has_paths;        /* some system names another */
    size_t key_text_limit; /* replaced keys pile up in the matcher's text; past this size it is rebuilt */
    VR_ARRAY(uint32_t) scratch;

    VR_ARRAY(uint32_t) layouts; /* frames */
    VR_ARRAY(vr_vec2) places;   /* by frame for cells, then scratch; empty if there is no layout */
    uint32_t arrangement;       /* the sum of the layouts' vr_layout_arrangement, as last applied */

    vr_velocity velocity; /* kept only if the transition can be interrupted */

    /* The first is for a view in the transition, the second for one that is seen through a snapshot. */
    vr_view_environment live, past;
    VR_ARRAY(uint32_t) frozen_frames; /* for `past`: each frame's system in the snapshot, or VR_NONE */
    bool is_past;                     /* the snapshot refers to this generation of the stage */
};

/* All that return a bool are false after an error. */

/* NULL after an error. */
vr_vob_view *vr_vob_view_create(vr_animator *animator, vr_scene *scene, vr_node *root, bool open_root);
void vr_vob_view_free(vr_vob_view *view);
/* Catches up with the graph, and warns of mistakes. With `hold`, layouts keep their arrangement. */
bool vr_vob_view_refresh(vr_vob_view *view, const vr_mat4 *eye, bool hold);
/* Extrapolates the parameters that routes are animating by so many seconds. */
void vr_vob_view_shift(vr_vob_view *view, float seconds);
/* Whether a layout's new arrangement is being held back. */
bool vr_vob_view_is_held(const vr_vob_view *view);

/* NULL for the root and for a cell. */
vr_node *vr_vob_view_node(const vr_vob_view *view, uint32_t system);
/* The VobScene, or NULL if the view is some other node. */
const vr_scene_node *vr_vob_view_scene(const vr_vob_view *view);

/* keys.c: gives the systems their keys, and resolves the paths that they name. False when memory runs out. */
bool vr_vob_view_read_keys(vr_vob_view *view);
/* The key that a frame's node gives it; "" for none. */
const char *vr_vob_view_key(const vr_vob_view *view, uint32_t frame);
