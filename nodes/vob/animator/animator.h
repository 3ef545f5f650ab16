/* An animator runs the vob transition of one node: it keeps a view of each of the node's scenes, matches two
 * of them and evaluates them at a fraction. VobSceneInterpolator and VobSwitch each have one, and so has a
 * VobScene or a dependent system that stands outside both. */
#pragma once

#include "figure/blend.h"
#include "nodes/vob/animator/view.h"
#include "nodes/vob/connection.h"
#include "nodes/vob/explain/inspect.h"
#include "scene/layer.h"
#include "scene/viewer/camera.h"
#include "vob/transition.h"

/* clang-format off */
/* These come first in the tables of VobSceneInterpolator and VobSwitch, so that both can be read as a
 * vr_animator_node. */
#define VR_ANIMATOR_FIELDS_AS(F, usual_easing)                  \
    VR_GROUP_FIELDS(F)                                          \
    F(INOUT, SFFloat,  enterAt, "0.8", .range = "[0,1]")        \
    F(INOUT, SFFloat,  exitAt,  "0.2", .range = "[0,1]")        \
    F(INOUT, SFBool,   fade,    "TRUE")                         \
    F(INOUT, SFFloat,  stagger, "0",   .range = "[-1,1]")       \
    F(INOUT, SFFloat,  arc,     "0")                            \
    F(INOUT, SFBool,   morph,   "FALSE")                        \
    F(INOUT, SFString, easing,  usual_easing)
#define VR_ANIMATOR_FIELDS(F) VR_ANIMATOR_FIELDS_AS(F, "\"linear\"")
/* clang-format on */

VR_NODE_BASE(vr_animator_node, VR_ANIMATOR_FIELDS);

VR_DECLARE_NODE(VobSceneInterpolator);
VR_DECLARE_NODE(VobSwitch);

/* What is needed to draw one vob, apart from its place. It holds a reference to its form, if it has one. */
typedef struct vr_vob_style {
    vr_node *node;
    bool has_material; /* if not, the node's own material is drawn */
    vr_material material;
    vr_mark mark;   /* of a figure. Of a shape, only its form counts, which may stand in for its mesh. */
    vr_arrow arrow; /* of a connection */
    uint32_t view, influence; /* `view` is VR_NONE if no influence is known */
} vr_vob_style;

static inline bool vr_style_is_mark(const vr_vob_style *style)
{
    return style->mark.form && !style->node->type->role->shape;
}

static inline vr_material vr_material_of_color(vr_vec4 color)
{
    return (vr_material){.emissive = {color.x, color.y, color.z}, .transparency = 1 - color.w};
}

/* A vr_vob_style in a snapshot, where most are of plain shapes and need no room for more. */
typedef struct vr_kept_style {
    vr_node *node; /* the first of a row with the same node holds a reference */
    uint32_t view, influence;
    uint32_t material; /* in `materials`, or VR_NONE */
    uint32_t whole;    /* in `whole_styles`, if it has a form or an arrow; else VR_NONE */
} vr_kept_style;

/* The picture that an interrupted transition left on screen. */
typedef struct vr_snapshot {
    vr_vob_scene scene;
    VR_ARRAY(vr_kept_style) styles; /* one for each vob */
    VR_ARRAY(vr_material) materials;
    VR_ARRAY(vr_vob_style) whole_styles;
    bool has_directors;
    uint32_t leading_view; /* the view whose lights and viewpoints were in force, or VR_NONE */
    bool has_camera_params;
    vr_camera_params params;
    vr_vec3 origin; /* the scene's, when `params` were taken */
} vr_snapshot;

struct vr_animator {
    vr_node *node;
    VR_ARRAY(vr_vob_view *) views;
    vr_MFNode children; /* the node's children when `views` was made */
    bool is_audited;
    vr_director_place place;
    bool is_asked; /* this update is for a query, so the node may not be shown */

    uint32_t chosen[2]; /* for source and destination: an index into `views`, or VR_NONE for an empty scene */
    vr_snapshot *snapshot; /* after an interruption: the source, in place of a view */
    vr_snapshot *spare;
    vr_vob_scene empty;
    vr_transition transition;
    bool is_all_plain;     /* as last composed, all vobs that were compared are drawn plainly */
    bool is_ready;         /* `transition` is up to date with the nodes */
    uint64_t update_round; /* the scene's `update_rounds` at the last update */
    bool shows_last_frame; /* during vr_animator_seek_as_shown: views are not flattened again */

    bool steers_camera;
    vr_camera_params params; /* as blended, while `steers_camera` is set */
    vr_arrow_meshes arrows;

    bool morphs, holds_shapes; /* the node's `morph` and `animateChanges` */
    vr_form_blender blender;
    vr_map shape_forms;        /* by the id of a mesh */
    VR_ARRAY(uint32_t) groups; /* by slot: its opacity group in the draw list */
    uint32_t only_slot;        /* unless 0, only this system and those in it are drawn */
};

/* The director role of a node with an animator. The node's struct has a member `vr_animator *animator`. */
typedef struct vr_animator_role {
    vr_director_role director;
    size_t animator_at;
    /* Chooses the scenes and calls vr_animator_seek. False after an error. */
    bool (*play)(vr_animator *animator);
} vr_animator_role;

#define VR_ANIMATOR_ROLE_AT(offset, play_hook)                                         \
    {                                                                                  \
        {vr_animator_update, vr_animator_current, vr_animator_draw}, offset, play_hook \
    }
#define VR_ANIMATOR_ROLE(Struct, play_hook) VR_ANIMATOR_ROLE_AT(offsetof(Struct, animator), play_hook)

/* Hooks. */
void vr_animator_update(vr_node *node, const vr_director_place *place);
const vr_view *vr_animator_current(const vr_node *node);
bool vr_animator_draw(vr_node *node, vr_list_builder *builder);
/* Warns of the mistakes in scenes that are not shown. Call it from the node's first `events_processed`, when
 * the instance limit has been checked. */
void vr_animator_check(vr_node *node);
void vr_animator_dispose(vr_node *node);
bool vr_animate_alone(vr_animator *animator);

/* The node's animator; NULL until its first update. */
vr_animator *vr_animator_of(const vr_node *node);
/* Updates the node's animator, whether the node is shown or not. NULL after an error. */
vr_animator *vr_animator_catch_up(vr_node *node);
/* The present value of a player's `easing`. */
vr_easing vr_player_easing(const vr_node *node);
/* A VobSceneInterpolator's t at that share of a span, after its `hold`. */
float vr_time_in_span(const vr_node *node, float share);
/* The clock at t, with the node's enterAt, exitAt, fade, stagger and arc. */
vr_vob_clock vr_animator_clock(const vr_animator *animator, float t, vr_easing easing);

/* These are false after an error. */

/* Refreshes the chosen views and evaluates the transition. With `hold`, the destination's layouts keep their
 * arrangement. */
bool vr_animator_seek(vr_animator *animator, const vr_vob_clock *clock, bool hold);
/* Evaluates the picture that is on screen: views whose children or layouts have changed since the last update
 * are left as they were. `is_outdated` tells that the destination is such a view, and so cannot become the
 * source. Call vr_animator_seek afterwards. */
bool vr_animator_seek_as_shown(vr_animator *animator, const vr_vob_clock *clock, bool *is_outdated);
/* After a seek: takes a snapshot of the picture, which becomes the source. The durations are this
 * transition's and the next one's. */
bool vr_animator_freeze(vr_animator *animator, double duration, double next_duration);
/* Drops the snapshot, so that the chosen view is the source again. */
void vr_animator_thaw(vr_animator *animator);

/* The view on that side; NULL for an empty scene or a snapshot. */
static inline vr_vob_view *vr_animator_view(const vr_animator *animator, vr_end side)
{
    uint32_t index = side == VR_SOURCE && animator->snapshot ? VR_NONE : animator->chosen[side];
    return index < animator->views.count ? animator->views.items[index] : NULL;
}

/* The view that the snapshot refers to by that index, or NULL if it has been flattened again since. */
static inline vr_vob_view *vr_animator_past_view(const vr_animator *animator, uint32_t index)
{
    vr_vob_view *view = index < animator->views.count ? animator->views.items[index] : NULL;
    return view && view->is_past ? view : NULL;
}

void vr_snapshot_free(vr_snapshot *snapshot);

/* style.c: what is drawn. Unless they say otherwise, they are false after an error. */
/* Fills the transition's picture. */
bool vr_animator_compose(vr_animator *animator);
bool vr_animator_style(vr_animator *animator, const vr_drawn *drawn, vr_vob_style *style);
/* The same, as far as it has been drawn on. */
bool vr_animator_shown_style(vr_animator *animator, const vr_drawn *drawn, vr_vob_style *style);
/* A copy of a Shape's geometry as it is now, or NULL if it has none. The animator keeps it. */
bool vr_animator_form_of(vr_animator *animator, vr_node *shape, vr_form **form);
/* Whether it is a mark that has no colour at either end. */
bool vr_animator_is_clear(const vr_animator *animator, const vr_drawn *drawn);
void vr_animator_forget_forms(vr_animator *animator);

/* Where the vobs of one side are, for loops over many. */
typedef struct vr_side_styles {
    const vr_kept_style *kept; /* a snapshot's, in place of the rest */
    const vr_view_vob *vobs;
    const vr_node_use *uses;
    uint32_t view;
    bool holds_changes;
} vr_side_styles;

static inline vr_side_styles vr_animator_side(const vr_animator *animator, vr_end side)
{
    const vr_vob_view *view = vr_animator_view(animator, side);
    if (!view)
        return (vr_side_styles){.kept = animator->snapshot ? animator->snapshot->styles.items : NULL};
    return (vr_side_styles){NULL, view->vobs.items, view->stage->content.items, animator->chosen[side],
                            view->has_changed && view->held.count > 0};
}

static inline bool vr_read_plain_style(const vr_side_styles *side, uint32_t vob, vr_kept_style *plain)
{
    if (!side->vobs) {
        *plain = side->kept[vob];
        return plain->material == VR_NONE && plain->whole == VR_NONE;
    }
    const vr_node_use *use = &side->uses[side->vobs[vob].use];
    *plain = (vr_kept_style){use->node, side->view, use->influence, VR_NONE, VR_NONE};
    return !side->vobs[vob].mark && !side->holds_changes && !use->node->type->role->draws_itself;
}

/* The common case, which is cheap to tell: one Shape or nested player, which is drawn as it stands. If it
 * is false, `plain` is of no use. It takes no reference. */
static inline bool vr_is_drawn_plainly(const vr_side_styles sides[2], const vr_drawn *drawn,
                                       vr_kept_style *plain)
{
    vr_end other = vr_other_end(drawn->side);
    vr_kept_style twin;
    return vr_read_plain_style(&sides[drawn->side], drawn->vobs[drawn->side], plain) &&
           (drawn->vobs[other] == VR_NONE ||
            (vr_read_plain_style(&sides[other], drawn->vobs[other], &twin) && twin.node == plain->node));
}

/* Whether a node of a view's content is a player or a VobScene. */
static inline bool vr_is_nested(const vr_node *content)
{
    return !content->type->role->shape && !content->type->role->draws_itself;
}

/* environment.c: where a view's lights, sensors and viewpoints are, and how they blend under autoKey. */
void vr_view_environment_init(vr_vob_view *view);
void vr_animator_steer_camera(vr_animator *animator);
void vr_animator_release_camera(vr_animator *animator);
