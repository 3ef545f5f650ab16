/* VobConnection: a line or an arrow between two systems. A stage lists it as content. A vob view also gives
 * it a system of its own, whose x axis runs from 0 at one end to 1 at the other. */
#pragma once

#include "scene/list/director.h"
#include "vob/affine.h"

/* clang-format off */
#define VR_CONNECTION_FIELDS(F)                                                        \
    F(INOUT, MFString, from,         "[]")                                             \
    F(INOUT, MFString, to,           "[]")                                             \
    F(INOUT, SFString, key,          "\"\"")                                           \
    F(INOUT, SFColor,  color,        "1 1 1", .range = "[0,1]")                        \
    F(INOUT, SFFloat,  transparency, "0",     .range = "[0,1]")                        \
    F(INOUT, SFFloat,  width,        "0.04",  .range = "[0,)", .quantity = VR_LENGTH)  \
    F(INOUT, SFFloat,  headSize,     "0",     .range = "[0,)", .quantity = VR_LENGTH)  \
    F(INOUT, SFFloat,  gap,          "0",     .range = "[0,)", .quantity = VR_LENGTH)
/* clang-format on */

typedef struct vr_connection_node {
    VR_NODE_MEMBERS(VR_CONNECTION_FIELDS)
    uint32_t rewirings; /* grows when `from`, `to` or `key` is set */
} vr_connection_node;

VR_DECLARE_NODE(VobConnection);

static inline bool vr_is_connection(const vr_node *node)
{
    return node->type == vr_type_VobConnection();
}

/* The meshes that all of an animator's connections share. All zeroes until the first is drawn. */
typedef struct vr_arrow_meshes {
    vr_mesh shaft, head;
} vr_arrow_meshes;

/* The matrices of the shaft's mesh and the head's, with a zero basis for a part that is missing. */
void vr_arrow_parts(const vr_affine *frame, vr_vec2 stroke, vr_mat4 parts[2]);
/* Draws a connection along the x axis of `frame`. `placement` must have a material; its matrix and mesh are
 * set here. `stroke` is the width and the head's size. False after an error. */
bool vr_draw_arrow(vr_list_builder *builder, vr_arrow_meshes *meshes, vr_placement placement,
                   const vr_affine *frame, vr_vec2 stroke);
