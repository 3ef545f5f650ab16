/* VobConnection: a line or an arrow between two systems. A vob view gives it a system of its own, whose x
 * axis runs from 0 at one end to 1 at the other. Its frame, which holds its children, stands at the middle.
 */
#pragma once

#include "nodes/vob/system.h"
#include "scene/list/director.h"

/* clang-format off */
#define VR_CONNECTION_FIELDS(F)                                                        \
    VR_TIMED_FIELDS(F)                                                                 \
    F(INOUT, MFString, from,         "[]")                                             \
    F(INOUT, MFString, to,           "[]")                                             \
    F(INOUT, SFColor,  color,        "1 1 1", .range = "[0,1]")                        \
    F(INOUT, SFFloat,  transparency, "0",     .range = "[0,1]")                        \
    F(INOUT, SFFloat,  width,        "0.04",  .range = "[0,)", .quantity = VR_LENGTH)  \
    F(INOUT, SFFloat,  headSize,     "0",     .range = "[0,)", .quantity = VR_LENGTH)  \
    F(INOUT, SFFloat,  gap,          "0",     .range = "[0,)", .quantity = VR_LENGTH)  \
    F(INOUT, SFFloat,  bend,         "0")                                              \
    F(INOUT, MFFloat,  dashes,       "[]",    .range = "[0,)", .quantity = VR_LENGTH)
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

/* How a connection looks, apart from its colour. */
typedef struct vr_arrow {
    vr_stroke stroke;
    float head_size, bend;
} vr_arrow;

vr_arrow vr_arrow_of(const vr_node *connection);

static inline bool vr_arrow_is_plain(const vr_arrow *arrow)
{
    return arrow->bend == 0 && arrow->stroke.dash_count == 0;
}

/* The meshes that all of an animator's connections share. All zeroes until the first is drawn. */
typedef struct vr_arrow_meshes {
    vr_mesh shaft, head;
} vr_arrow_meshes;

/* The matrices of the shaft and the head, with a zero basis for a part that is missing. With `curve`, the
 * shaft is that form in place of the shared mesh; the caller gets a reference, or NULL when memory runs out.
 */
void vr_arrow_parts(const vr_affine *frame, const vr_arrow *arrow, vr_mat4 parts[2], vr_form **curve);
/* Draws a connection along the x axis of `frame`. `placement` must have a material; its matrix and mesh are
 * set here. False after an error. */
bool vr_draw_arrow(vr_list_builder *builder, vr_arrow_meshes *meshes, vr_placement placement,
                   const vr_affine *frame, const vr_arrow *arrow);
