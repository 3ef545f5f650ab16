/* What the parts of baking share. The old nodes are never changed: what differs is a copy. After an error
 * `failed` stays set, and every function here does nothing and takes NULL nodes. */
#pragma once

#include "graph/graph.h"

/* A node that stands for an old one, and takes over its routes. */
typedef struct vr_replacement {
    vr_node *node;
    const char *fields; /* the old node's that it takes over, each between spaces; NULL for all */
    uint32_t next;
} vr_replacement;

typedef enum vr_bake_flag {
    VR_BAKE_DISSOLVED = 1 << 0, /* a PROTO instance whose body is written out in its place */
    VR_BAKE_REPLACED = 1 << 1,  /* what it did is in interpolators now */
    VR_BAKE_HOLLOWED = 1 << 2,  /* systems were taken out of it, so they no longer follow it */
    VR_BAKE_WRITTEN = 1 << 3,   /* it is in the new scene */
    VR_BAKE_BAKED = 1 << 4,     /* `baked` is set */
    VR_BAKE_ASKED = 1 << 5,     /* this and the next, and the two after them, remember vr_bake_is_needed */
    VR_BAKE_NEEDED = 1 << 6
} vr_bake_flag;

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

/* bake_nodes.c */
/* Notes a failed allocation. Gives its argument. */
bool vr_bake_check(vr_baker *baker, bool allocated);
/* It moves when the next node gets one. */
vr_bake_record *vr_bake_record_of(vr_baker *baker, const vr_node *node);
uint32_t vr_bake_flags(const vr_baker *baker, const vr_node *node);
/* Counts a level of recursion; the caller takes it off `depth` again. False past the quota. */
bool vr_bake_descend(vr_baker *baker, const vr_node *node);
vr_node *vr_bake_make_typed(vr_baker *baker, const vr_node_type *type);
vr_node *vr_bake_make(vr_baker *baker, const char *type);
vr_node *vr_bake_copy(vr_baker *baker, const vr_node *old);
void vr_bake_replace(vr_baker *baker, const vr_node *old, vr_node *node, const char *fields);
/* The first to ask for a name gets it, and others a number after it. */
void vr_bake_name(vr_baker *baker, vr_node *node, const char *name);
/* NULL if it has no such field. */
void *vr_bake_field(const vr_node *node, const char *name);
void vr_bake_set(vr_node *node, const char *name, const void *value);
/* The value is written as in a .wrl file. */
void vr_bake_parse(vr_baker *baker, vr_node *node, const char *name, const char *text);
void vr_bake_set_pose(vr_node *transform, const vr_pose *pose);
/* To its `children`. A NULL child is left out. */
void vr_bake_add_child(vr_baker *baker, vr_node *parent, vr_node *child);
/* Takes the NULLs out of its lists of nodes. */
void vr_bake_close_gaps(vr_baker *baker, vr_node *node);
void vr_bake_route(vr_baker *baker, vr_node *from, const char *output, vr_node *to, const char *input);
void vr_bake_add_undrawn(vr_baker *baker, vr_node *node);

/* bake.c */
/* Whether the node cannot be written as it is. */
bool vr_bake_is_needed(vr_baker *baker, const vr_node *node);
/* What stands in its place outside any player; NULL if nothing does. */
vr_node *vr_bake_node(vr_baker *baker, vr_node *node);
/* Notes that what the node resolves to is written in its place. */
void vr_bake_dissolve(vr_baker *baker, vr_node *node);
/* A copy whose children may be changed. An Inline becomes a Group. */
vr_node *vr_bake_copy_group(vr_baker *baker, const vr_node *old);

/* bake_player.c: for any node that plays vob scenes. */
vr_node *vr_bake_animator(vr_baker *baker, vr_node *node);
/* bake_routes.c: gives the root scope the routes between the nodes that are written. */
void vr_bake_routes(vr_baker *baker);
