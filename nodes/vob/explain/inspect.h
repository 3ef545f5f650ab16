/* Queries on the animator of a VobSceneInterpolator or VobSwitch, for route tests, `explain`, the overlay and
 * baking. Call them between ticks. Each updates the animator first, so its node need not be shown. */
#pragma once

#include "graph/node.h"
#include "vob/pairing.h"

/* "parameterwise", "pointwise", "entering" or "leaving". */
const char *vr_pair_kind_name(vr_pair_kind pair_kind);

typedef struct vr_key_path {
    const char *const *keys;
    size_t count;
} vr_key_path;

/* The VobSceneInterpolator or VobSwitch that the node resolves to, else NULL. The other functions take its
 * result. */
vr_node *vr_as_animator(const vr_node *node);
/* Whether it can go from any scene to any other, as a VobSwitch can, and not only to the next. */
bool vr_animator_goes_anywhere(const vr_node *animator);

/* The present state of one system. */
typedef struct vr_system_state {
    vr_pair_kind pair_kind;
    float opacity;
    bool is_placed; /* false where the result is not finite; `matrix` and `point` are then unset */
    bool is_warped; /* under a fisheye: `matrix` is only the nearest at the origin */
    vr_mat4 matrix; /* to the frame of the animator's node */
    vr_vec3 point;  /* where the local point that was asked about is drawn */
} vr_system_state;

/* Looks in the destination scene, then in the source. False if neither has that path. */
bool vr_animator_query(vr_node *animator, vr_key_path path, vr_vec3 local, vr_system_state *state);
/* The box around what the system and those in it paint now, in the animator's frame. False as that is. */
bool vr_animator_bounds(vr_node *animator, vr_key_path path, vr_box *box);
/* Appends what a text, a formula or a number reads now; for any other system, `text` keeps no chars. False as
 * that is. */
bool vr_animator_text(vr_node *animator, vr_key_path path, vr_buffer *text);
/* For a message about a path that was not found: appends the most similar one, written as in a route test.
 * False if none is close. */
bool vr_animator_suggest(vr_node *animator, vr_key_path path, vr_buffer *suggestion);

/* One side of a pair. `path.count` is 0 and `type` NULL where there is no such side. */
typedef struct vr_system_identity {
    vr_key_path path;
    const char *type;
    vr_place place;
} vr_system_identity;

/* Its pointers last until the visitor returns. No string is NULL, but for a missing side's type. */
typedef struct vr_match_explanation {
    vr_pair_kind pair_kind;
    vr_system_identity source, destination;
    const char *why;    /* one sentence */
    const char *advice; /* which key would mend it, or the near miss; "" if there is nothing to say */
    vr_system_identity near_miss; /* in the other scene, for one that enters or leaves */
} vr_match_explanation;

typedef void vr_explanation_visitor(const vr_match_explanation *explanation, void *user);

size_t vr_animator_scene_count(const vr_node *animator);
/* Whether the animator can ever go from the one scene to the other: a VobSceneInterpolator only to the
 * next. */
bool vr_animator_can_go(const vr_node *animator, size_t from, size_t to);
/* Visits each keyed system: the destination's in document order, then those that leave. False after an error.
 */
bool vr_animator_explain(vr_node *animator, size_t from, size_t to, vr_explanation_visitor *visit,
                         void *user);

enum { VR_TRAIL_POINTS = 17 };

/* For the overlay: a keyed system of the transition that is shown now. */
typedef struct vr_system_track {
    vr_key_path path;
    vr_system_state state;          /* its point is the origin */
    vr_vec3 trail[VR_TRAIL_POINTS]; /* where the origin goes from start to end, in the animator's frame */
} vr_system_track;

typedef void vr_track_visitor(const vr_system_track *track, void *user);

/* Visits the first `most` systems that are placed. False after an error. */
bool vr_animator_visit_trails(vr_node *animator, size_t most, vr_track_visitor *visit, void *user);
