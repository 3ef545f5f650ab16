/* A reel is all that a player ever shows, as curves along one timeline.
 *
 * Its scenes are cut into pieces: one for each vob system, with the standard nodes inside it left as they
 * are. Pieces lie side by side in Transforms, and those with one key path share theirs. */
#pragma once

#include "nodes/vob/animator/animator.h"
#include "nodes/vob/bake/keyframes.h"

typedef struct vr_mover {
    vr_motion_curves motion;
    const char *path;   /* interned; NULL if it has no key */
    bool is_split;      /* the systems with that path are not always in one place */
    uint32_t leg, slot; /* where it was last seen, while splits are sought */
    bool is_listed;     /* for the leg that is being sampled */
    vr_node *transform;
} vr_mover;

enum { VR_MATERIAL_FIELDS = 8 };

/* A field of a material node, and where its numbers lie in a vr_material. */
typedef struct vr_material_field {
    const char *name;
    vr_type type;
    size_t offset;
} vr_material_field;

extern const vr_material_field vr_material_fields[VR_MATERIAL_FIELDS];

static inline const float *vr_material_numbers(const vr_material *material, size_t field)
{
    return (const float *)(const void *)((const char *)material + vr_material_fields[field].offset);
}

/* One use of a shape, a nested player or a connection. */
typedef struct vr_prop {
    vr_showing showing;
    vr_curve material[VR_MATERIAL_FIELDS];
    uint32_t first_mover; /* of a connection: its shaft's, before its head's. Else VR_NONE. */
} vr_prop;

typedef struct vr_reel_scene {
    vr_vob_view *view;
    VR_ARRAY(uint32_t) movers; /* by frame; VR_NONE for one that stays inside its parent's piece */
    VR_ARRAY(vr_prop) props;   /* by the stage's content */
    vr_showing leading;        /* when its lights and sensors count */
} vr_reel_scene;

typedef struct vr_reel {
    vr_timeline timeline;
    vr_player *player;
    vr_easing easing;
    VR_ARRAY(vr_leg) legs;
    VR_ARRAY(vr_reel_scene) scenes;
    VR_ARRAY(vr_mover) movers;
} vr_reel;

/* NULL for an empty scene. */
static inline vr_reel_scene *vr_reel_side(const vr_reel *reel, const vr_leg *leg, vr_end side)
{
    return leg->scenes[side] < reel->scenes.count ? &reel->scenes.items[leg->scenes[side]] : NULL;
}

/* bake_drivers.c: lays out the legs, and makes the node that plays them. */
void vr_reel_plan(vr_reel *reel);
/* bake_cut.c: the first makes the scenes and movers. The second puts the player there, and composes it. */
void vr_reel_cut(vr_reel *reel);
bool vr_reel_seek(vr_reel *reel, const vr_leg *leg, float t);
/* bake_sample.c: fills in their curves. */
void vr_reel_sample(vr_reel *reel);
/* bake_props.c: the shape, or a copy whose material follows the prop's curves. */
vr_node *vr_reel_dress(vr_reel *reel, const vr_prop *prop, vr_node *shape);
/* A connection's shaft or head. */
vr_node *vr_reel_arrow_part(vr_reel *reel, const vr_prop *prop, bool is_head);
/* bake_pieces.c: a Group with all of the reel in it. */
vr_node *vr_reel_build(vr_reel *reel);
/* bake_player.c: the mover's, named after the player and the key path. */
vr_node *vr_reel_transform(vr_reel *reel, uint32_t index);
