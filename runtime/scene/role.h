/* What a node is to the scene. A node type fills in the hooks that apply to it and leaves the rest NULL.
 * Hooks get built-in nodes: PROTO instances are resolved first. */
#pragma once

#include "graph/graph.h"
#include "scene/list/draw_list.h"

typedef struct vr_scene vr_scene;

typedef struct vr_node_span {
    vr_node *const *items;
    size_t count;
} vr_node_span;

#define VR_SPAN(list) ((vr_node_span){(list).items, (list).count})
#define VR_NO_NODES ((vr_node_span){NULL, 0})

typedef struct vr_shape_parts {
    vr_node *geometry, *appearance; /* unresolved; NULL geometry for a hidden Shape */
} vr_shape_parts;

typedef struct vr_mesh_request {
    struct vr_fonts *fonts;
    bool textured;      /* texture coordinates are wanted */
    bool is_model;      /* as it would be if its model's scale were 1 */
    bool points_moved;  /* the mesh is as last built, and only a Coordinate or Normal has changed since */
    bool kept_topology; /* the hook sets this if it changed only positions, normals and the box */
} vr_mesh_request;

/* Solids that differ only in size share one mesh, their model. */
typedef struct vr_mesh_model {
    vr_vec3 scale;
    uint32_t variant; /* below 16: what else tells the models of a type apart */
} vr_mesh_model;

/* What stands for a light in the other view of a transition. */
typedef struct vr_light_partner {
    vr_node *node;  /* NULL if nothing does: then the light fades */
    vr_mat4 matrix; /* its frame to the director's; in a mark, to the world */
    float weight;   /* its share, from 0 to 0.5 */
} vr_light_partner;

typedef enum vr_reach {
    VR_REACH_NONE,
    VR_REACH_SIBLINGS, /* it acts on its siblings and all in them: a TouchSensor, a local light */
    VR_REACH_CHILDREN, /* it acts on its own children: an Anchor, a Collision */
    VR_REACH_WORLD     /* the scene tells where it stands: a Viewpoint, a global light, a Sound */
} vr_reach;

typedef struct vr_role {
    /* Grouping: the children shown now. `part` counts from 0 while `more_parts` allows. */
    vr_node_span (*children)(const vr_node *node, uint32_t part);
    uint32_t more_parts;
    /* In a view, each child gets a frame with no node around it. If the only child that can be placed is a
     * group that does nothing but hold children, those get the frames instead. */
    bool has_cells;
    bool shows_geometry; /* a child that is geometry with a `shape` hook needs no Shape around it */
    /* Takes the children's points into the parent's frame. */
    void (*matrix)(const vr_node *node, vr_mat4 *matrix);
    uint32_t
        pose_offset; /* where that is the matrix of a vr_pose in the node, so that many are made at once */
    /* These two depend on the viewer. `eye` takes eye coordinates to those of the node's parent. */
    void (*facing_matrix)(const vr_node *node, const vr_mat4 *eye, vr_mat4 *matrix);
    uint32_t (*level)(vr_node *node, const vr_mat4 *eye); /* the one child to show */

    vr_shape_parts (*shape)(const vr_node *node);
    /* Geometry: fills the mesh, which is as this hook last left it. False after an error. */
    bool (*mesh)(vr_node *node, vr_mesh_request *request, vr_mesh *mesh);
    vr_mesh_model (*model)(const vr_node *node);
    /* Appearance and the nodes in it: each writes its own part. A geometry may add to it too. */
    void (*appearance)(vr_node *node, vr_appearance *appearance);

    vr_reach reach;
    vr_reach (*reach_now)(const vr_node *node); /* where a field decides; that field reshapes */
    /* `matrix` takes the node's frame to the world. False when it is switched off. */
    bool (*light)(const vr_node *node, const vr_mat4 *matrix, vr_light *light);
    bool (*fog)(const vr_node *node, const vr_mat4 *matrix, vr_fog *fog);
    bool (*plane)(const vr_node *node, vr_vec4 *plane); /* in its own frame */
    void (*background)(vr_node *node, vr_background *background);

    const struct vr_bindable_role *bindable; /* scene/viewer/bindable.h */
    const struct vr_handler_role *handler;   /* scene/input/pointer.h: it joins the draw list's handlers */
    const struct vr_sensor_role *sensor;     /* scene/input/sensors.h */
    const struct vr_director_role *director; /* scene/list/director.h */
    const struct vr_system_role *system;     /* a vob coordinate system */
} vr_role;

/* The role of the resolved node; one with no hooks for NULL or a node without. */
const vr_role *vr_role_of(const vr_node *node);
