/* The state of one bake. The original nodes are never changed: what must differ is copied. After an error
 * `failed` stays set, and every function here does nothing and accepts NULL nodes. */
#pragma once

#include "graph/graph.h"

/* A new node that takes over routes of an original one. */
typedef struct vr_replacement {
    vr_node *node;
    const char *fields; /* the names of the fields that it takes over, each between spaces; NULL for all */
    uint32_t next;
} vr_replacement;

typedef enum vr_bake_flag {
    VR_BAKE_DISSOLVED = 1 << 0, /* a PROTO instance whose body is written out in its place */
    VR_BAKE_REPLACED = 1 << 1,  /* what it did is in interpolators now */
    VR_BAKE_HOLLOWED = 1 << 2,  /* systems were taken out of it, so they no longer follow it */
    VR_BAKE_WRITTEN = 1 << 3,   /* it is in the new scene */
    VR_BAKE_BAKED = 1 << 4,     /* `baked` is set */
    VR_BAKE_ASKED = 1 << 5,     /* vr_bake_is_needed has been asked, and its answer is the next flag */
    VR_BAKE_NEEDED = 1 << 6
} vr_bake_flag;

/* What has become of one original node. */
typedef struct vr_bake_record {
    uint32_t flags;
    uint32_t first_replacement, first_route; /* or VR_NONE */
    vr_node *baked;
} vr_bake_record;

typedef VR_ARRAY(vr_node *) vr_baked_nodes;

typedef struct vr_baker {
    vr_graph *graph;
    bool failed;
    uint32_t depth;
    vr_place place;   /* of what is being baked */
    vr_map record_of; /* a node, to 1 + its index in `records` */
    VR_ARRAY(vr_bake_record) records;
    VR_ARRAY(vr_replacement) replacements;
    vr_baked_nodes made;    /* each with a reference */
    vr_baked_nodes undrawn; /* nodes that are not drawn, but take part in events */
    VR_ARRAY(vr_route_statement) routes;
    vr_map named; /* new nodes that want a DEF name, by that name */
    vr_bake_record spare;
} vr_baker;

/* nodes.c */
/* Returns `allocated`, and if that is false reports the lack of memory. */
bool vr_bake_check(vr_baker *baker, bool allocated);
/* The node's record, made if need be. The pointer lasts until another record is made. */
vr_bake_record *vr_bake_record_of(vr_baker *baker, const vr_node *node);
uint32_t vr_bake_flags(const vr_baker *baker, const vr_node *node);
/* Counts a level of recursion; the caller takes it off `depth` again. False past the quota. */
bool vr_bake_descend(vr_baker *baker, const vr_node *node);
vr_node *vr_bake_make_typed(vr_baker *baker, const vr_node_type *type);
vr_node *vr_bake_make(vr_baker *baker, const char *type);
vr_node *vr_bake_copy(vr_baker *baker, const vr_node *old);
void vr_bake_replace(vr_baker *baker, const vr_node *old, vr_node *node, const char *fields);
/* Gives the node a DEF name. If the name is taken, a number is appended. */
void vr_bake_name(vr_baker *baker, vr_node *node, const char *name);
void vr_bake_set(vr_node *node, const char *name, const void *value);
/* The value is written as in a .wrl file. */
void vr_bake_parse(vr_baker *baker, vr_node *node, const char *name, const char *text);
void vr_bake_set_pose(vr_node *transform, const vr_pose *pose);
/* Appends to the parent's `children`. A NULL child is left out. */
void vr_bake_add_child(vr_baker *baker, vr_node *parent, vr_node *child);
/* Removes the NULLs from the node's MFNode fields. */
void vr_bake_close_gaps(vr_baker *baker, vr_node *node);
void vr_bake_route(vr_baker *baker, vr_node *from, const char *output, vr_node *to, const char *input);
void vr_bake_add_undrawn(vr_baker *baker, vr_node *node);

/* bake.c */
/* Whether the node needs baking: it cannot be written as it is. */
bool vr_bake_is_needed(vr_baker *baker, const vr_node *node);
/* The baked form of a node outside any animator; NULL if nothing is left of it. */
vr_node *vr_bake_node(vr_baker *baker, vr_node *node);
/* Notes that what the node resolves to is written in its place. */
void vr_bake_dissolve(vr_baker *baker, vr_node *node);
/* A copy whose children may be changed. An Inline becomes a Group. */
vr_node *vr_bake_copy_group(vr_baker *baker, const vr_node *old);
/* Those of an Inline or a VobRepeat are in no field. */
const vr_MFNode *vr_bake_children_of(const vr_node *group);

/* animator.c: the baked form of any node that has an animator. */
vr_node *vr_bake_animator(vr_baker *baker, vr_node *node);
/* routes.c: gives the root scope the routes between the nodes that are written. */
void vr_bake_routes(vr_baker *baker);
