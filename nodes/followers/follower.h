/* What chasers and dampers share. The output of either is a weighted mean of values that it has kept. */
#pragma once

#include "graph/cascade.h"
#include "nodes/interpolation/blend.h"

/* clang-format off */
/* These come first in the table. */
#define VR_FOLLOWER_FIELDS(F, Type, ...)             \
    F(IN,   Type,   set_destination,    __VA_ARGS__) \
    F(IN,   Type,   set_value,          __VA_ARGS__) \
    F(OUT,  Type,   value_changed,      __VA_ARGS__) \
    F(INIT, Type,   initialDestination, __VA_ARGS__) \
    F(INIT, Type,   initialValue,       __VA_ARGS__) \
    F(OUT,  SFBool, isActive,           "FALSE")

/* The type and default of each followed quantity. FIELDS is a chaser's or a damper's table, FIELDS(F, Type,
 * default, ...). */
#define VR_FOLLOW_COLOR(FIELDS, F)       FIELDS(F, SFColor, "0.8 0.8 0.8", .range = "[0,1]")
#define VR_FOLLOW_COORDINATE(FIELDS, F)  FIELDS(F, MFVec3f, "[0 0 0]", .quantity = VR_LENGTH)
#define VR_FOLLOW_ORIENTATION(FIELDS, F) FIELDS(F, SFRotation, "0 1 0 0")
#define VR_FOLLOW_POSITION(FIELDS, F)    FIELDS(F, SFVec3f, "0 0 0", .quantity = VR_LENGTH)
#define VR_FOLLOW_POSITION_2D(FIELDS, F) FIELDS(F, SFVec2f, "0 0")
#define VR_FOLLOW_SCALAR(FIELDS, F)      FIELDS(F, SFFloat, "0")
#define VR_FOLLOW_TEX_COORD(FIELDS, F)   FIELDS(F, MFVec2f, "[]")
/* clang-format on */

/* Indices of VR_FOLLOWER_FIELDS in a type's table. A chaser's or damper's own fields start at
 * VR_FOLLOWER_OWN. */
typedef enum vr_follower_row {
    VR_FOLLOWER_SET_DESTINATION = 1,
    VR_FOLLOWER_SET_VALUE,
    VR_FOLLOWER_OUTPUT,
    VR_FOLLOWER_INITIAL_DESTINATION,
    VR_FOLLOWER_INITIAL_VALUE,
    VR_FOLLOWER_IS_ACTIVE,
    VR_FOLLOWER_OWN
} vr_follower_row;

static inline void *vr_follower_field(const vr_node *node, int row)
{
    return vr_node_value(node, &node->type->fields[row]);
}

static inline vr_type vr_follower_type(const vr_node *node)
{
    return node->type->fields[VR_FOLLOWER_OUTPUT].type;
}

/* A value of any type that is followed. */
typedef union vr_followed {
    vr_list list;
    float floats[4];
} vr_followed;

typedef struct vr_weighted {
    const vr_followed *value;
    double weight;
} vr_weighted;

/* What differs between chasers and dampers. All lists in one follower are equally long. */
typedef struct vr_follower_family {
    /* Stops all motion, with `value` as the output and the destination. */
    void (*rest)(vr_node *node, const void *value);
    /* Called before the destination changes. False if the output is to jump there. */
    bool (*head_for)(vr_node *node);
    /* Sends the value for now. False, having sent nothing, once it has arrived. */
    bool (*move)(vr_node *node);
} vr_follower_family;

/* State common to all followers. It is the last member of each one's struct. */
typedef struct vr_follower {
    const vr_follower_family *family;
    vr_followed destination;
    vr_followed spare;       /* for vr_output_renew */
    uint64_t memory;         /* held against the quota */
    uint32_t destination_at; /* the stamp of the last set_destination */
    bool moving;
} vr_follower;

#define VR_FOLLOWER_HOOKS \
    .initialize = vr_follower_initialize, .receive = vr_follower_receive, .tick = vr_follower_tick

void vr_follower_finish(vr_node *node, const vr_follower_family *family);
void vr_follower_initialize(vr_node *node);
void vr_follower_receive(vr_node *node, const void *field);
void vr_follower_tick(vr_node *node);
void vr_follower_dispose(vr_node *node);

/* Stores the weighted mean of the terms. `mean` may be the first term's value. False after an error. */
bool vr_follower_mean(const vr_node *node, void *mean, const vr_weighted *terms, size_t count);
void vr_follower_send_mean(vr_node *node, const vr_weighted *terms, size_t count);
