/* The map from a system's points to the scene's frame: a matrix, followed under a fisheye by a distortion,
 * which is an expression tree of fisheyes and maps. */
#pragma once

#include "base/arena.h"
#include "vob/affine.h"

typedef struct vr_distortion vr_distortion;

typedef struct vr_spacemap {
    vr_affine matrix;
    const vr_distortion *distortion; /* or NULL */
} vr_spacemap;

typedef enum vr_distortion_kind {
    VR_DISTORTION_FISHEYE, /* a(fisheye(p)), with center, radius and magnification in `numbers` */
    VR_DISTORTION_CHAIN,   /* a(b(p)) */
    VR_DISTORTION_SUM,     /* numbers[0] a(p) + numbers[1] b(p) */
    VR_DISTORTION_RATE     /* the same, but the terms nearly cancel, so they must stay together */
} vr_distortion_kind;

struct vr_distortion {
    vr_spacemap a, b;
    vr_quad numbers;
    vr_distortion_kind kind;
    uint32_t cost; /* distortions that one point passes through */
    float step;    /* the longest edge that may stay straight */
};

#define VR_NO_SPACEMAP ((vr_spacemap){VR_NO_AFFINE, NULL})

static inline bool vr_spacemap_is_finite(const vr_spacemap *map)
{
    return vr_affine_is_finite(&map->matrix);
}

vr_quad vr_distortion_apply(const vr_distortion *distortion, vr_quad point);
vr_quad vr_spacemap_apply(const vr_spacemap *map, vr_quad point);
/* The nearest affine map at the origin. */
vr_affine vr_spacemap_tangent(const vr_spacemap *map);
/* Equal but for rounding. */
bool vr_spacemap_equal(const vr_spacemap *a, const vr_spacemap *b);
/* False if there is none. A distorted map counts as having none. */
bool vr_spacemap_invert(const vr_spacemap *map, vr_affine *inverse);

/* These may store a distortion in `room`, and point to their arguments' distortions. A result too costly to
 * draw is not finite. */
vr_spacemap vr_spacemap_fisheye(const vr_spacemap *outer, vr_quad fisheye, vr_distortion *room);
vr_spacemap vr_spacemap_chain(const vr_spacemap *outer, const vr_spacemap *inner, vr_distortion *room);
vr_spacemap vr_spacemap_sum(const vr_spacemap *a, float a_weight, const vr_spacemap *b, float b_weight,
                            vr_distortion *room);

/* Copies the map's distortions into the arena. If they cost too much, the lightest terms are replaced by
 * their tangents. False when memory runs out. */
bool vr_spacemap_keep(vr_spacemap *map, vr_arena *arena);
/* (after - before) * scale, of two kept maps. False when memory runs out. */
bool vr_spacemap_rate(const vr_spacemap *before, const vr_spacemap *after, float scale, vr_arena *arena,
                      vr_spacemap *rate);
