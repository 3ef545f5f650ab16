/* What the nodes that are figures share. Outside a view, each has an animator of its own. */
#pragma once

#include "figure/figure.h"
#include "nodes/vob/animator/animator.h"
#include "nodes/vob/system.h"

/* clang-format off */
/* These come first in a figure's table. All from `fill` on go into its vr_figure. */
#define VR_FIGURE_FIELDS_AS(F, usual_fill)                                                    \
    VR_SYSTEM_FIELDS(F)                                                                       \
    F(INOUT, SFVec3f,     translation, "0 0 0",    .quantity = VR_LENGTH)                     \
    F(INOUT, SFColorRGBA, fill,        usual_fill, .range = "[0,1]")                          \
    F(INOUT, SFColorRGBA, stroke,      "0 0 0 0",  .range = "[0,1]")                          \
    F(INOUT, SFFloat,     strokeWidth, "0.04",     .range = "[0,)", .quantity = VR_LENGTH)    \
    F(INOUT, MFFloat,     dashes,      "[]",       .range = "[0,)", .quantity = VR_LENGTH)    \
    F(INOUT, SFFloat,     drawn,       "1",        .range = "[0,1]")
#define VR_FIGURE_FIELDS(F) VR_FIGURE_FIELDS_AS(F, "1 1 1 1")
/* clang-format on */

VR_NODE_BASE(vr_figure_node, VR_FIGURE_FIELDS);

typedef struct vr_figure_state {
    vr_animator *animator;
    vr_figure *figure;
    uint32_t revision; /* the node's, when `hash` was taken */
    uint64_t hash;     /* of the fields that the figure was made from */
    vr_box around;     /* and of this, if it fits its children */
    uint64_t stamp;
} vr_figure_state;

typedef struct vr_figure_role {
    size_t state_at;
    /* `around` is the box of its children, if it fits them. */
    void (*make)(vr_node *node, const vr_figure_job *job, vr_box around);
    /* Tells when what it is made from, besides its fields, has changed. May be NULL. */
    uint64_t (*stamp)(const vr_node *node);
} vr_figure_role;

#define VR_FIGURE_STRUCT(Struct, FIELDS) \
    typedef struct Struct {              \
        VR_NODE_MEMBERS(FIELDS)          \
        vr_figure_state state;           \
    } Struct

/* Defines Struct_role. The rest are the members of its vr_system_role. */
#define VR_FIGURE_ROLE_AS(Struct, make_hook, ...) \
    VR_STAMPED_FIGURE_ROLE(Struct, make_hook, NULL, NULL, __VA_ARGS__)
#define VR_STAMPED_FIGURE_ROLE(Struct, make_hook, stamp_hook, picking, ...)                         \
    static const vr_figure_role Struct##_figure = {offsetof(Struct, state), make_hook, stamp_hook}; \
    static const vr_system_role Struct##_system = {.figure = &Struct##_figure, __VA_ARGS__};        \
    static const vr_animator_role Struct##_animator =                                               \
        VR_ANIMATOR_ROLE_AT(offsetof(Struct, state.animator), vr_animate_alone);                    \
    static const vr_role Struct##_role = {.children = vr_group_children,                            \
                                          .draws_itself = true,                                     \
                                          .pickable = picking,                                      \
                                          .director = &Struct##_animator.director,                  \
                                          .system = &Struct##_system}
#define VR_FIGURE_ROLE(Struct, make_hook) \
    VR_FIGURE_ROLE_AS(Struct, make_hook, .type = VR_SYSTEM_TRANSLATE, .read = vr_figure_node_read)

/* The last arguments of VR_NODE_TYPE, but for the role. */
#define VR_FIGURE_NODE                                                          \
    VR_VOB_GROUP, .finish = vr_figure_node_finish, .receive = vr_group_receive, \
                  .dispose = vr_figure_node_dispose

/* Hooks. */
void vr_figure_node_read(const vr_node *node, vr_quad *parameters);
bool vr_figure_node_finish(vr_node *node);
void vr_figure_node_dispose(vr_node *node);

static inline bool vr_is_figure(const vr_node *node)
{
    return node->type->role->system && node->type->role->system->figure;
}

static inline bool vr_figure_node_has_paint(const vr_node *node)
{
    const vr_figure_node *self = VR_NODE_CAST(vr_figure_node, node);
    return self->fill.w > 0 || self->stroke.w > 0;
}

/* The node's, until its fields or `around` change. NULL after an error. */
vr_figure *vr_figure_of(vr_node *node, vr_box around);
/* A pen with round joins and caps. Warns of too many dashes. */
vr_stroke vr_read_stroke(const vr_node *node, float width, const vr_MFFloat *dashes);

/* outlines.c */
VR_DECLARE_NODE(VobBox);
bool vr_box_fits_children(const vr_node *node);
/* A VobBox's rectangle. */
vr_box vr_rectangle_of_box(const vr_node *node, vr_box around);
