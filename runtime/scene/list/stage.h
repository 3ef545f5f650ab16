/* A stage is a subgraph flattened into arrays, in document order, and kept up to date with it. */
#pragma once

#include "scene/role.h"

/* One use of a node that moves its children. Frame 0 is the stage's own, with no node. */
typedef struct vr_coord_frame {
    vr_node *node;
    uint32_t parent;    /* a lower index */
    uint32_t end;       /* the frames inside it run up to here */
    uint32_t enclosure; /* or VR_NONE */
    uint32_t next_use;  /* another frame of the same node, or VR_NONE */
} vr_coord_frame;

/* One use of a node, in a frame. */
typedef struct vr_node_use {
    vr_node *node;
    uint32_t frame;
    uint32_t influence; /* the innermost that acts on it, or VR_NONE */
} vr_node_use;

/* One use of a node that reaches its siblings or its children. */
typedef struct vr_influence {
    vr_node *node;
    uint32_t frame;
    uint32_t outer; /* or VR_NONE */
    uint32_t depth; /* of the group that it acts in */
} vr_influence;

/* A PROTO instance or an Inline: DEF names inside it are its own. */
typedef struct vr_enclosure {
    vr_node *node;
    uint32_t outer; /* or VR_NONE */
} vr_enclosure;

typedef struct vr_stage {
    VR_ARRAY(vr_coord_frame) frames;
    VR_ARRAY(vr_node_use) content;      /* shapes, and directors, which are not looked into */
    VR_ARRAY(vr_node_use) global_nodes; /* nodes that reach the world */
    VR_ARRAY(vr_influence) influences;
    VR_ARRAY(vr_enclosure) enclosures;
    VR_ARRAY(uint32_t) directors; /* indices into `content` */

    uint32_t generation; /* grows when the arrays are made anew */
    VR_ARRAY(uint32_t)
    moved; /* frames whose nodes changed before the last refresh, unless it was made anew */

    struct vr_stage_state *state;
} vr_stage;

/* A stage for a director's view, where a node with a `system` role is a frame. `root` is looked into even
 * if it is a director, provided that `open_root` is set. It is empty until refreshed. NULL after an error. */
vr_stage *vr_stage_create(vr_scene *scene, vr_node *root, bool open_root);
void vr_stage_free(vr_stage *stage);
/* Catches up with the graph, at no cost if nothing in it changed. Do this in each tick before reading it: its
 * nodes may be gone otherwise. `eye` takes eye coordinates to the stage's. After an error it is empty. */
bool vr_stage_refresh(vr_stage *stage, const vr_mat4 *eye);
/* Whether the next refresh makes it anew. */
bool vr_stage_is_stale(const vr_stage *stage);
/* The frame's matrix to its parent frame as of that refresh, by its `matrix` or `facing_matrix` hook. */
vr_mat4 vr_stage_local_matrix(const vr_stage *stage, uint32_t frame);

/* The rules behind `has_cells`: whether a child can be placed, and whether the only one is a plain group. */
bool vr_takes_cell(const vr_node *child);
bool vr_cells_lie_further_in(vr_node_span children);
