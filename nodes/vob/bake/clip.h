/* A reel is all that a player ever shows, as curves along one timeline.
 *
 * Its scenes are cut into pieces: one for each vob system, with the standard nodes inside it left as they
 * are. Pieces lie side by side in Transforms, and those with one key path share theirs. */
#pragma once

#include "nodes/vob/animator/animator.h"
#include "nodes/vob/bake/keyframes.h"

typedef struct vr_transform_track {
    vr_pose_keyframes motion;
    const char *path;       /* interned; NULL if it has no key */
    bool is_split;          /* the systems with that path are not always in one place */
    uint32_t segment, slot; /* where it was last seen, while splits are sought */
    bool is_listed;         /* for the leg that is being sampled */
    vr_node *transform;
} vr_transform_track;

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
typedef struct vr_shape_track {
    vr_visibility visibility;
    vr_keyframes material[VR_MATERIAL_FIELDS];
    uint32_t first_track; /* of a connection: its shaft's, before its head's. Else VR_NONE. */
} vr_shape_track;

typedef struct vr_bake_clip_scene {
    vr_vob_view *view;
    VR_ARRAY(uint32_t) tracks; /* by frame; VR_NONE for one that stays inside its parent's piece */
    VR_ARRAY(vr_shape_track) shape_tracks; /* by the stage's content */
    vr_visibility leading;                 /* when its lights and sensors count */
} vr_bake_clip_scene;

typedef struct vr_bake_clip {
    vr_timeline timeline;
    vr_animator *animator;
    vr_easing easing;
    VR_ARRAY(vr_bake_segment) segments;
    VR_ARRAY(vr_bake_clip_scene) scenes;
    VR_ARRAY(vr_transform_track) tracks;
} vr_bake_clip;

/* NULL for an empty scene. */
static inline vr_bake_clip_scene *vr_bake_clip_side(const vr_bake_clip *clip, const vr_bake_segment *segment,
                                                    vr_end side)
{
    return segment->scenes[side] < clip->scenes.count ? &clip->scenes.items[segment->scenes[side]] : NULL;
}

/* bake_drivers.c: lays out the legs, and makes the node that plays them. */
void vr_bake_clip_plan(vr_bake_clip *clip);
/* bake_cut.c: the first makes the scenes and movers. The second puts the player there, and composes it. */
void vr_bake_clip_cut(vr_bake_clip *clip);
bool vr_bake_clip_seek(vr_bake_clip *clip, const vr_bake_segment *segment, float t);
/* bake_sample.c: fills in their curves. */
void vr_bake_clip_sample(vr_bake_clip *clip);
/* bake_props.c: the shape, or a copy whose material follows the prop's curves. */
vr_node *vr_bake_clip_shape(vr_bake_clip *clip, const vr_shape_track *shape_track, vr_node *shape);
/* A connection's shaft or head. */
vr_node *vr_bake_clip_arrow_part(vr_bake_clip *clip, const vr_shape_track *shape_track, bool is_head);
/* bake_pieces.c: a Group with all of the reel in it. */
vr_node *vr_bake_clip_build(vr_bake_clip *clip);
/* bake_player.c: the mover's, named after the player and the key path. */
vr_node *vr_bake_clip_transform(vr_bake_clip *clip, uint32_t index);
