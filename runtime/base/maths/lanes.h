/* SIMD over eight floats. A kernel is written once and compiled twice, for any processor and for AVX2. Both
 * give the same bits, since the build switches fused multiply-add off. */
#pragma once

#include "base/maths/maths.h"

#include <stdint.h>

enum { VR_LANES = 8 };

typedef float vr_lanes __attribute__((vector_size(VR_LANES * sizeof(float)), aligned(4), may_alias));
/* What comparing lanes gives: all ones where it holds. */
typedef int32_t vr_lane_mask __attribute__((vector_size(VR_LANES * sizeof(int32_t)), aligned(4), may_alias));

#define VR_LANES_AT(floats) (*(vr_lanes *)(floats))
#define VR_LANES_PICK(mask, yes, no) \
    ((vr_lanes)(((mask) & (vr_lane_mask)(yes)) | (~(mask) & (vr_lane_mask)(no))))

#define VR_LANES_OF(number) ((number) - (vr_lanes){0})
/* For a kernel's helpers, which must be compiled along with it. */
#define VR_LANE_INLINE static inline __attribute__((always_inline))

typedef float vr_half_lanes __attribute__((vector_size(4 * sizeof(float)), aligned(4), may_alias));
typedef int32_t vr_half_mask __attribute__((vector_size(4 * sizeof(int32_t)), aligned(4), may_alias));

static inline vr_half_lanes vr_half_lanes_direction(const vr_mat4 *matrix, vr_vec3 direction)
{
    const vr_half_lanes *columns = (const vr_half_lanes *)matrix->m;
    return columns[0] * direction.x + columns[1] * direction.y + columns[2] * direction.z;
}

static inline vr_half_lanes vr_half_lanes_point(const vr_mat4 *matrix, vr_vec3 point)
{
    return vr_half_lanes_direction(matrix, point) + *(const vr_half_lanes *)&matrix->m[12];
}

VR_LANE_INLINE void vr_lanes_join(vr_lanes *lanes, const void *low, const void *high)
{
    *lanes = __builtin_shufflevector(*(const vr_half_lanes *)low, *(const vr_half_lanes *)high, 0, 1, 2, 3, 4,
                                     5, 6, 7);
}

VR_LANE_INLINE void vr_lanes_split(const vr_lanes *lanes, float *low, float *high)
{
    *(vr_half_lanes *)low = __builtin_shufflevector(*lanes, *lanes, 0, 1, 2, 3);
    *(vr_half_lanes *)high = __builtin_shufflevector(*lanes, *lanes, 4, 5, 6, 7);
}

/* Transposes the lower halves, and the upper ones, as four by four matrices. */
VR_LANE_INLINE void vr_lanes_transpose(vr_lanes rows[4])
{
    vr_lanes a = __builtin_shufflevector(rows[0], rows[1], 0, 8, 1, 9, 4, 12, 5, 13);
    vr_lanes b = __builtin_shufflevector(rows[0], rows[1], 2, 10, 3, 11, 6, 14, 7, 15);
    vr_lanes c = __builtin_shufflevector(rows[2], rows[3], 0, 8, 1, 9, 4, 12, 5, 13);
    vr_lanes d = __builtin_shufflevector(rows[2], rows[3], 2, 10, 3, 11, 6, 14, 7, 15);
    rows[0] = __builtin_shufflevector(a, c, 0, 1, 8, 9, 4, 5, 12, 13);
    rows[1] = __builtin_shufflevector(a, c, 2, 3, 10, 11, 6, 7, 14, 15);
    rows[2] = __builtin_shufflevector(b, d, 0, 1, 8, 9, 4, 5, 12, 13);
    rows[3] = __builtin_shufflevector(b, d, 2, 3, 10, 11, 6, 7, 14, 15);
}

/* Defines a static void function; its body follows. Define VR_PORTABLE to leave the AVX2 copy out. */
#if defined(__x86_64__) && !defined(VR_PORTABLE)
#define VR_LANE_KERNEL(name, parameters, arguments)                    \
    VR_LANE_INLINE void name##_body parameters;                        \
    static __attribute__((target("avx2"))) void name##_avx2 parameters \
    {                                                                  \
        name##_body arguments;                                         \
    }                                                                  \
    static __attribute__((noinline)) void name##_portable parameters   \
    {                                                                  \
        name##_body arguments;                                         \
    }                                                                  \
    static void name parameters                                        \
    {                                                                  \
        if (__builtin_cpu_supports("avx2"))                            \
            name##_avx2 arguments;                                     \
        else                                                           \
            name##_portable arguments;                                 \
    }                                                                  \
    VR_LANE_INLINE void name##_body parameters
#else
#define VR_LANE_KERNEL(name, parameters, arguments) static void name parameters
#endif
