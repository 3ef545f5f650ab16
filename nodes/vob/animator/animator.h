/* What plays vob scenes: the two player nodes, and a scene or system that stands on its own. */
#pragma once

#include "nodes/vob/animator/view.h"
#include "nodes/vob/connection.h"
#include "nodes/vob/explain/inspect.h"
#include "scene/viewer/camera.h"
#include "vob/transition.h"

/* clang-format off */
/* These come first in the table of both player nodes, so that their structs start as a vr_animator_node does. */
#define VR_ANIMATOR_FIELDS(F)                                     \
    VR_GROUP_FIELDS(F)                                          \
    F(INOUT, SFFloat, enterAt, "0.8", .range = "[0,1]")         \
    F(INOUT, SFFloat, exitAt,  "0.2", .range = "[0,1]")         \
    F(INOUT, SFBool,  fade,    "TRUE")                          \
    F(INOUT, SFFloat, stagger, "0",   .range = "[-1,1]")        \
    F(INOUT, SFFloat, arc,     "0")
/* clang-format on */

VR_NODE_STRUCT(vr_animator_node, VR_ANIMATOR_FIELDS);

VR_DECLARE_NODE(VobSceneInterpolator);
VR_DECLARE_NODE(VobSwitch);

/* How a vob looks. */
typedef struct vr_vob_style {
    vr_node *node;
    bool has_material; /* else the node's own counts */
    vr_material material;
    vr_vec2 stroke;           /* of a connection: its width and its head's size */
    uint32_t view, influence; /* `view` is VR_NONE if no influence is known */
} vr_vob_style;

/* The picture that an interrupted transition left on screen. */
typedef struct vr_snapshot {
    vr_vob_scene scene;
    VR_ARRAY(vr_vob_style) styles; /* one for each vob; they hold their nodes */
    bool has_directors;
    uint32_t leading_view; /* whose lights and viewpoints counted, or VR_NONE */
    bool has_camera_params;
    vr_camera_params params;
} vr_snapshot;

struct vr_animator {
    vr_node *node;
    VR_ARRAY(vr_vob_view *) views;
    vr_MFNode children; /* that the views were made of */
    bool is_audited;
    vr_mat4 eye;
    bool is_asked; /* this update is for a query, so the player may not be shown */

    uint32_t chosen[2];    /* by side: a view, or VR_NONE for an empty scene */
    vr_snapshot *snapshot; /* the source, in place of a view */
    vr_snapshot *spare;
    vr_vob_scene empty;
    vr_transition transition;
    bool is_ready;         /* the transition stands as the nodes do */
    uint64_t update_round; /* the scene's, at the last update */
    bool shows_last_frame; /* for now, views keep the shape that they had then */

    bool steers_camera;
    vr_mat4 to_world; /* known only while it does */
    vr_camera_params params;
    vr_arrow_meshes arrows;
};

/* A director role with what this module needs besides. The node's struct has a member `vr_animator *player`.
 */
typedef struct vr_animator_role {
    vr_director_role director;
    size_t animator_at;
    /* Chooses the scenes and calls vr_animator_seek. False after an error. */
    bool (*play)(vr_animator *animator);
} vr_animator_role;

#define VR_ANIMATOR_ROLE(Struct, play_hook)                                                                \
    {                                                                                                      \
        {vr_animator_update, vr_animator_current, vr_animator_draw}, offsetof(Struct, animator), play_hook \
    }

/* Hooks. */
void vr_animator_update(vr_node *node, const vr_mat4 *eye);
const vr_view *vr_animator_current(const vr_node *node);
bool vr_animator_draw(vr_node *node, vr_list_builder *builder);
/* Warns of the mistakes in a player that is not shown. For its first `events_processed`, when the scene has
 * been counted. */
void vr_animator_check(vr_node *node);
void vr_animator_dispose(vr_node *node);
bool vr_animate_alone(vr_animator *animator);

/* NULL until its first update. */
vr_animator *vr_animator_of(const vr_node *node);
/* Brings a player up to date, shown or not. NULL after an error. */
vr_animator *vr_animator_catch_up(vr_node *node);
/* What a VobSwitch's field says now. */
vr_easing vr_switch_easing(const vr_node *node);
/* That of a player node, at t. */
vr_vob_clock vr_animator_clock(const vr_animator *animator, float t, vr_easing easing);

/* These are false after an error. */

/* Refreshes the chosen views and evaluates the transition. With `hold`, as for vr_vob_view_refresh, in the
 * destination. */
bool vr_animator_seek(vr_animator *animator, const vr_vob_clock *clock, bool hold);
/* The same for the picture on screen: what has been rebuilt, replaced or rearranged since the last update is
 * left as it was. `is_outdated` tells that the destination will not do as a source. Seek again afterwards. */
bool vr_animator_seek_as_shown(vr_animator *animator, const vr_vob_clock *clock, bool *is_outdated);
/* After a seek: makes the picture the source. The durations are this transition's and the next one's. */
bool vr_animator_freeze(vr_animator *animator, double duration, double next_duration);
/* Goes back to the chosen source. */
void vr_animator_thaw(vr_animator *animator);
/* Fills the transition's picture. */
bool vr_animator_compose(vr_animator *animator);

/* NULL for an empty or a frozen scene. */
static inline vr_vob_view *vr_animator_view(const vr_animator *animator, vr_end side)
{
    uint32_t index = side == VR_SOURCE && animator->snapshot ? VR_NONE : animator->chosen[side];
    return index < animator->views.count ? animator->views.items[index] : NULL;
}

/* The view that a frozen picture refers to by that number, or NULL if it has changed since. */
vr_vob_view *vr_animator_past_view(const vr_animator *animator, uint32_t index);
vr_vob_style vr_animator_style(const vr_animator *animator, const vr_drawn *drawn);
void vr_snapshot_free(vr_snapshot *snapshot);

/* In faces.c: how the scene sees a view, and how lights and viewpoints glide under autoKey. */
void vr_view_environment_init(vr_vob_view *view);
void vr_animator_steer_camera(vr_animator *animator);
void vr_animator_release_camera(vr_animator *animator);
