/* The coorder: a scene's transform DAG. A coordinate system is an index into it, and 0 is the root. */
#pragma once

#include "base/array.h"
#include "vob/affine.h"

#include <string.h>

/* Of arrays that have room for at least one item. False when memory runs out. */
#define VR_COPY(to, from) \
    (VR_RESIZE(to, (from).count) && (memcpy((to).items, (from).items, (to).count * sizeof *(to).items), true))

/* The comments give the parameters, one quad after another. */
typedef enum vr_system_type {
    VR_SYSTEM_IDENTITY,
    VR_SYSTEM_TRANSLATE,   /* translation */
    VR_SYSTEM_SCALE,       /* scale */
    VR_SYSTEM_ROTATE,      /* unit axis and angle */
    VR_SYSTEM_POLAR,       /* radius and angle */
    VR_SYSTEM_TRANSFORM,   /* translation, quaternion, scale, quaternion, center */
    VR_SYSTEM_AFFINE,      /* a vr_affine */
    VR_SYSTEM_BOX,         /* translation, size */
    VR_SYSTEM_UNIT_SQUARE, /* none */
    VR_SYSTEM_FISHEYE,     /* center, radius and magnification */
    VR_SYSTEM_CONCAT,      /* none */
    VR_SYSTEM_UNDO,        /* none: a concat of the inverse */
    VR_SYSTEM_NADIR,       /* none */
    VR_SYSTEM_BUOY,        /* center, radius and least scale */
    VR_SYSTEM_CONNECTION,  /* gap and bend. Its x axis runs from its parent to its determining system. */
    VR_SYSTEM_MIDDLE,      /* bend. It stands upright, halfway along the connection that is its parent. */
    VR_SYSTEM_FROZEN,      /* size. It has no inputs: the scene holds its map. */
    VR_SYSTEM_TYPE_COUNT
} vr_system_type;

enum { VR_MOST_QUADS = 5 };

/* A size is width, height, and 1 for a box or 0 for anything else, so that it too can be blended. */
#define VR_NO_SIZE ((vr_quad){1, 1, 0, 0})

typedef struct vr_system_traits {
    uint8_t quads; /* of parameters, not counting a size, which follows them */
    bool has_size, has_determining;
} vr_system_traits;

extern const vr_system_traits vr_system_traits_of[VR_SYSTEM_TYPE_COUNT];

typedef struct vr_system {
    uint32_t parent;
    uint32_t determining; /* VR_NONE in a type that has one makes it the identity */
    uint32_t parameters;  /* where they start */
    uint8_t type;         /* a vr_system_type */
    bool clips;
    bool is_circular; /* vr_coorder_finish removed its determining system, to cut a cycle */
} vr_system;

/* All zeroes is an empty one, without even a root. */
typedef struct vr_coorder {
    VR_ARRAY(vr_system) systems;
    VR_ARRAY(vr_quad) parameters;
    VR_ARRAY(uint32_t) order;   /* inputs first; empty if the indices are in that order already */
    uint64_t revision;          /* counts changes of parameters */
    VR_ARRAY(uint32_t) changed; /* the systems of the latest of those changes */
} vr_coorder;

/* Adds a system whose parameters are yet to be set. False when memory runs out. */
bool vr_coorder_add(vr_coorder *coorder, vr_system_type type, uint32_t parent);
/* The same in place of a system that is there. */
bool vr_coorder_replace(vr_coorder *coorder, uint32_t system, vr_system_type type, uint32_t parent);
/* The copy is not finished, and its parameters are yet to be set. False when memory runs out. */
bool vr_coorder_copy_systems(vr_coorder *copy, const vr_coorder *coorder);
/* Call when all inputs are set. Cuts cycles. False when memory runs out. */
bool vr_coorder_finish(vr_coorder *coorder);
/* Call after writing to the parameters of a finished coorder. */
void vr_coorder_touch(vr_coorder *coorder, uint32_t system);
void vr_coorder_clear(vr_coorder *coorder);
void vr_coorder_free(vr_coorder *coorder);

static inline vr_quad *vr_coorder_parameters(const vr_coorder *coorder, uint32_t system)
{
    return coorder->parameters.items + coorder->systems.items[system].parameters;
}

/* The number of quads in a system's parameters, its size included. */
static inline size_t vr_coorder_quads(const vr_coorder *coorder, uint32_t system)
{
    const vr_system_traits *traits = &vr_system_traits_of[coorder->systems.items[system].type];
    return (size_t)traits->quads + traits->has_size;
}

static inline uint32_t vr_coorder_nth(const vr_coorder *coorder, uint32_t position)
{
    return coorder->order.count ? coorder->order.items[position] : position;
}

/* The parameters of a VR_SYSTEM_ROTATE, and of a VR_SYSTEM_TRANSFORM. */
vr_quad vr_rotate_parameters(vr_vec3 axis, float angle);
void vr_transform_parameters(const vr_pose *pose, vr_quad parameters[VR_MOST_QUADS]);
