/* What the three drag sensors share. */
#pragma once

#include "graph/cascade.h"
#include "scene/input/pointer.h"

/* clang-format off */
#define VR_DRAG_FIELDS(F)                          \
    VR_POINTING_FIELDS(F)                          \
    F(INOUT, SFBool,  autoOffset,         "TRUE")  \
    F(OUT,   SFVec3f, trackPoint_changed, "0 0 0")
/* clang-format on */

#define VR_IS_A_DRAG_SENSOR VR_IS_A_POINTING_SENSOR "|X3DDragSensorNode"

/* Applies autoOffset at the end of a drag. It uses vr_send, since an event may already have set and sent
 * `offset` in this tick. */
#define VR_KEEP_OFFSET(self, ...)                    \
    do {                                             \
        if ((self)->autoOffset) {                    \
            (self)->offset = (__VA_ARGS__);          \
            vr_send(&(self)->base, &(self)->offset); \
        }                                            \
    } while (0)

static inline vr_ray vr_ray_turn(vr_quat turn, vr_ray ray)
{
    return (vr_ray){vr_quat_turn(turn, ray.origin), vr_quat_turn(turn, ray.direction)};
}

/* False if the ray runs along the plane, or away from it. */
static inline bool vr_ray_meets_plane(vr_ray ray, vr_vec3 on_plane, vr_vec3 normal, vr_vec3 *point)
{
    float t = vr_dot(vr_sub(on_plane, ray.origin), normal) / vr_dot(ray.direction, normal);
    *point = vr_ray_at(ray, t);
    return t >= 0 && isfinite(vr_length(*point));
}

/* The ray parameter at which it enters a sphere around the origin, or with `far_side` leaves it. For a miss
 * it is that of the nearest approach, so that a drag goes on smoothly outside. */
static inline float vr_ray_meets_sphere(vr_ray ray, float radius, bool far_side)
{
    float squared = vr_dot(ray.direction, ray.direction);
    float middle = -vr_dot(ray.origin, ray.direction) / squared;
    vr_vec3 nearest = vr_ray_at(ray, middle);
    float half = sqrtf(vr_max(0, radius * radius - vr_dot(nearest, nearest)) / squared);
    return far_side ? middle + half : middle - half;
}

/* Clamps, unless `least` is above `greatest`, which in X3D means no limit. */
static inline float vr_within_limits(float value, float least, float greatest)
{
    return least <= greatest ? vr_clamp(value, least, greatest) : value;
}
