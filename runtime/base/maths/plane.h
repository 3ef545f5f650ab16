/* Vectors and affine maps in two dimensions. */
#pragma once

#include "base/maths/maths.h"

/* clang-format off */
/* Where the two axes and the origin go. */
typedef struct vr_plane_map { vr_vec2 x, y, origin; } vr_plane_map;

static inline vr_vec2 vr_add2(vr_vec2 a, vr_vec2 b) { return (vr_vec2){a.x + b.x, a.y + b.y}; }
static inline vr_vec2 vr_sub2(vr_vec2 a, vr_vec2 b) { return (vr_vec2){a.x - b.x, a.y - b.y}; }
static inline vr_vec2 vr_scale2(vr_vec2 a, float s) { return (vr_vec2){a.x * s, a.y * s}; }
static inline float vr_dot2(vr_vec2 a, vr_vec2 b) { return a.x * b.x + a.y * b.y; }
static inline float vr_cross2(vr_vec2 a, vr_vec2 b) { return a.x * b.y - a.y * b.x; }
static inline float vr_length2(vr_vec2 a) { return sqrtf(vr_dot2(a, a)); }
static inline float vr_distance2(vr_vec2 a, vr_vec2 b) { return vr_length2(vr_sub2(a, b)); }
static inline bool vr_same2(vr_vec2 a, vr_vec2 b) { return a.x == b.x && a.y == b.y; }
/* A quarter turn anticlockwise. */
static inline vr_vec2 vr_left_of(vr_vec2 a) { return (vr_vec2){-a.y, a.x}; }
static inline vr_vec3 vr_in_plane(vr_vec2 a) { return (vr_vec3){a.x, a.y, 0}; }
/* clang-format on */

static inline vr_vec2 vr_lerp2(vr_vec2 a, vr_vec2 b, float f)
{
    return (vr_vec2){vr_lerp(a.x, b.x, f), vr_lerp(a.y, b.y, f)};
}

/* Scales, and then moves. */
static inline vr_plane_map vr_plane_map_of(float scale, vr_vec2 origin)
{
    return (vr_plane_map){{scale, 0}, {0, scale}, origin};
}

static inline vr_vec2 vr_plane_direction(const vr_plane_map *map, vr_vec2 v)
{
    return vr_add2(vr_scale2(map->x, v.x), vr_scale2(map->y, v.y));
}

static inline vr_vec2 vr_plane_point(const vr_plane_map *map, vr_vec2 p)
{
    return vr_add2(vr_plane_direction(map, p), map->origin);
}

/* Applies `inner` first. */
static inline vr_plane_map vr_plane_map_mul(const vr_plane_map *outer, const vr_plane_map *inner)
{
    return (vr_plane_map){vr_plane_direction(outer, inner->x), vr_plane_direction(outer, inner->y),
                          vr_plane_point(outer, inner->origin)};
}

/* These two take a box's x and y, and give zeroes for an empty one. */
static inline vr_vec2 vr_box_center2(vr_box box)
{
    return vr_box_is_empty(box) ? (vr_vec2){0, 0}
                                : (vr_vec2){(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2};
}

static inline vr_vec2 vr_box_size2(vr_box box)
{
    return vr_box_is_empty(box) ? (vr_vec2){0, 0} : (vr_vec2){box.max.x - box.min.x, box.max.y - box.min.y};
}

/* Wider by so much on each side. */
static inline vr_box vr_box_padded(vr_box box, vr_vec2 by)
{
    return (vr_box){vr_sub(box.min, vr_in_plane(by)), vr_add(box.max, vr_in_plane(by))};
}

static inline vr_box vr_box_mapped(vr_box box, const vr_plane_map *map)
{
    vr_box mapped = VR_EMPTY_BOX;
    for (unsigned i = 0; i < 4 && !vr_box_is_empty(box); i++)
        mapped =
            vr_box_add(mapped, vr_in_plane(vr_plane_point(map, (vr_vec2){i & 1U ? box.max.x : box.min.x,
                                                                         i & 2U ? box.max.y : box.min.y})));
    return mapped;
}
