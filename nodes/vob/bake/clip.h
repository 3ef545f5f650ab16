/* An animation clip: all that one animator ever shows, as keyframes on one timeline.
 *
 * Its scenes are cut into pieces, one for each vob system, with the standard nodes inside left as they are.
 * Each piece goes into a Transform directly under the clip's Group, and pieces with the same key path share
 * one. */
#pragma once

#include "nodes/vob/animator/animator.h"
#include "nodes/vob/bake/keyframes.h"

/* The motion of one such Transform. */
typedef struct vr_transform_track {
    vr_pose_keyframes motion;
    const char *path; /* interned; NULL if it has no key */
    bool is_split; /* the systems with that path are not always in one place, so each needs its own track */
    uint32_t segment, slot; /* where it was last met, in the search for splits */
    bool is_listed;         /* it is among the tracks of the segment being sampled */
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

/* A stretch of the timeline in which a form keeps its triangles. */
typedef struct vr_mesh_span {
    vr_visibility visibility;
    vr_node *geometry;
} vr_mesh_span;

/* The visibility and material of one vob. */
typedef struct vr_shape_track {
    vr_visibility visibility;
    vr_keyframes material[VR_MATERIAL_FIELDS];
    vr_keyframes lift;            /* a translation that keeps it above what it lies on */
    uint32_t first_track;         /* a connection's shaft's track, which its head's follows; else VR_NONE */
    VR_ARRAY(vr_mesh_span) spans; /* of a mark, or a curved shaft */
} vr_shape_track;

typedef struct vr_bake_clip_scene {
    vr_vob_view *view;
    VR_ARRAY(uint32_t) tracks; /* by system; VR_NONE for one that stays inside its parent's piece */
    VR_ARRAY(vr_shape_track) shape_tracks; /* by vob */
    vr_visibility leading;                 /* when its lights and sensors count */
} vr_bake_clip_scene;

typedef struct vr_bake_clip {
    vr_timeline timeline;
    vr_animator *animator;
    vr_easing easing;
    VR_ARRAY(vr_bake_segment) segments;
    VR_ARRAY(vr_bake_clip_scene) scenes;
    VR_ARRAY(vr_transform_track) tracks;
    bool has_curves;   /* some connection is bent or dashed, so all shafts are forms */
    vr_map geometries; /* of forms that stand still, by their hashes */
    vr_map lifted; /* Transforms with a constant lift, by that and their child, so that scenes share them */
} vr_bake_clip;

/* NULL for an empty scene. */
static inline vr_bake_clip_scene *vr_bake_clip_side(const vr_bake_clip *clip, const vr_bake_segment *segment,
                                                    vr_end side)
{
    return segment->scenes[side] < clip->scenes.count ? &clip->scenes.items[segment->scenes[side]] : NULL;
}

/* drivers.c: lays out the segments, and makes the node that drives the timeline. */
void vr_bake_clip_plan(vr_bake_clip *clip);
/* cut.c: the first makes the scenes and their tracks. The second sets the animator to fraction t of a
 * segment, and composes its picture. */
void vr_bake_clip_cut(vr_bake_clip *clip);
bool vr_bake_clip_seek(vr_bake_clip *clip, const vr_bake_segment *segment, float t);
/* Composes a picture that has all of the segment's vobs, in the order of that side. */
bool vr_bake_clip_list_all(vr_bake_clip *clip, const vr_bake_segment *segment, vr_end leading);
/* sample.c: fills in the tracks' keyframes. */
void vr_bake_clip_sample(vr_bake_clip *clip);
/* A form at one moment. */
typedef struct vr_form_sample {
    vr_time_range stretch; /* until the next sample */
    vr_form *form;
} vr_form_sample;
/* forms.c: adds the spans for samples that follow each other without a gap. */
void vr_bake_clip_fit_forms(vr_bake_clip *clip, vr_shape_track *shape_track, const vr_form_sample *samples,
                            size_t count);
/* shapes.c: the shape itself, or a copy whose material follows the track. */
vr_node *vr_bake_clip_shape(vr_bake_clip *clip, const vr_shape_track *shape_track, vr_node *shape);
/* The node itself, or a Transform around it that follows the track's lift. */
vr_node *vr_bake_clip_lift(vr_bake_clip *clip, const vr_shape_track *shape_track, vr_node *node);
/* The Shapes of the track's spans, in its colour. NULL if it has none. */
vr_node *vr_bake_clip_mark(vr_bake_clip *clip, const vr_shape_track *shape_track);
/* A connection's shaft or head. */
vr_node *vr_bake_clip_arrow_part(vr_bake_clip *clip, const vr_shape_track *shape_track, bool is_head);
/* pieces.c: a Group that holds the whole clip. */
vr_node *vr_bake_clip_build(vr_bake_clip *clip);
/* animator.c: the Transform of that track, named after the animator and the key path. */
vr_node *vr_bake_clip_transform(vr_bake_clip *clip, uint32_t index);
