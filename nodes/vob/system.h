/* What the nodes that are coordinate systems share. */
#pragma once

#include "nodes/grouping/grouping.h"
#include "vob/clock.h"
#include "vob/coorder.h"

/* clang-format off */
/* These come first in the table of a system or a connection, so that it can be read as a vr_timed_node. `key`
 * does not reshape: a view compares keys itself, which is far cheaper than flattening again. */
#define VR_TIMED_FIELDS(F)                                                                 \
    VR_GROUP_FIELDS(F)                                                                     \
    F(INOUT, MFFloat,  interval, "[]",       .reshapes = true, .range = "[0,1]")           \
    F(INOUT, SFString, easing,   "\"\"",     .reshapes = true)                             \
    F(INOUT, SFString, enter,    "\"fade\"", .reshapes = true)                             \
    F(INOUT, SFString, exit,     "\"fade\"", .reshapes = true)                             \
    F(INOUT, SFVec3f,  slideBy,  "0 -1 0",   .reshapes = true, .quantity = VR_LENGTH)      \
    F(INOUT, SFFloat,  arc,      "0",        .reshapes = true)                             \
    F(INOUT, SFFloat,  opacity,  "1",        .range = "[0,1]")                             \
    F(INOUT, SFString, key,      "\"\"")

#define VR_SYSTEM_FIELDS(F)                                    \
    VR_TIMED_FIELDS(F)                                         \
    F(INOUT, SFBool,   keyScope,    "FALSE", .reshapes = true) \
    F(INOUT, MFString, matchParent, "[]",    .reshapes = true)

#define VR_DETERMINED_FIELDS(F) \
    VR_SYSTEM_FIELDS(F)         \
    F(INOUT, MFString, determining, "[]", .reshapes = true)
/* clang-format on */

VR_NODE_BASE(vr_timed_node, VR_TIMED_FIELDS);
VR_NODE_BASE(vr_system_node, VR_SYSTEM_FIELDS);
VR_NODE_BASE(vr_determined_node, VR_DETERMINED_FIELDS);

typedef struct vr_system_role {
    vr_system_type type;
    /* Writes the type's parameters, and its size if it has one. NULL if it has neither. */
    void (*read)(const vr_node *node, vr_quad *parameters);
    /* Sets the members of the system that are no parameters, such as `clips`. The fields that it reads must
     * reshape. May be NULL. */
    void (*adjust)(const vr_node *node, vr_system *system);
    bool is_scope;                       /* whatever its keyScope says */
    const struct vr_figure_role *figure; /* nodes/vob/figures/figure_node.h */
} vr_system_role;

/* The `matrix` hook of a system that needs only its own parameters. */
void vr_system_matrix(const vr_node *node, vr_mat4 *matrix);

/* timing.c: these warn of values that they cannot use. */
/* False if it leaves all to its player. */
bool vr_read_timing(const vr_node *node, vr_timing *timing);
/* `usual` stands in for a text that is no easing. */
vr_easing vr_read_easing(const vr_node *node, const char *text, const char *usual);

static inline float vr_opacity_of(const vr_node *node)
{
    float opacity = VR_NODE_CAST(vr_timed_node, node)->opacity;
    return opacity < 1 ? vr_max(opacity, 0) : 1;
}

/* The last arguments of VR_NODE_TYPE for every node here that has children. */
#define VR_VOB_NODE .component = "Vob", .is_extension = true
#define VR_VOB_GROUP VR_VOB_NODE, .is_a = VR_IS_A_GROUP
