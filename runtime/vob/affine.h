/* Affine maps, in vectors of four floats so that the compiler uses SIMD on any processor. */
#pragma once

#include "base/maths/maths.h"

#include <stdint.h>
#include <string.h>

typedef float vr_quad __attribute__((vector_size(16), aligned(4)));
typedef int32_t vr_quad_bits __attribute__((vector_size(16), aligned(4)));

/* A basis: where the three axes go. Here and in points, the fourth lane is 0. */
typedef struct vr_axes {
    vr_quad x, y, z;
} vr_axes;

typedef struct vr_affine {
    vr_axes basis;
    vr_quad origin;
} vr_affine;

#define VR_UNIT_AXES ((vr_axes){{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}})
#define VR_UNIT_AFFINE ((vr_affine){VR_UNIT_AXES, {0, 0, 0, 0}})
/* The map of a system that has no result. Its NaNs spread to every map that is built on it. */
#define VR_NO_AFFINE ((vr_affine){VR_UNIT_AXES, {NAN, NAN, NAN, 0}})

static inline vr_quad vr_quad_of(vr_vec3 v)
{
    return (vr_quad){v.x, v.y, v.z, 0};
}

static inline vr_vec3 vr_quad_vec3(vr_quad q)
{
    return (vr_vec3){q[0], q[1], q[2]};
}

static inline float vr_quad_dot(vr_quad a, vr_quad b)
{
    vr_quad product = a * b;
    return (product[0] + product[1]) + (product[2] + product[3]);
}

/* A branch-free test for infinities and NaNs: OR these together, then call vr_all_finite. Only such a number
 * leaves more than a sign bit. */
static inline vr_quad_bits vr_quad_non_finite(vr_quad q)
{
    return (vr_quad_bits)(q * 0);
}

static inline vr_quad_bits vr_axes_non_finite(const vr_axes *basis)
{
    return vr_quad_non_finite(basis->x) | vr_quad_non_finite(basis->y) | vr_quad_non_finite(basis->z);
}

static inline bool vr_all_finite(vr_quad_bits non_finite)
{
    return ((non_finite[0] | non_finite[1] | non_finite[2] | non_finite[3]) & INT32_MAX) == 0;
}

static inline bool vr_affine_is_finite(const vr_affine *a)
{
    return vr_all_finite(vr_axes_non_finite(&a->basis) | vr_quad_non_finite(a->origin));
}

static inline vr_quad vr_axes_apply(const vr_axes *basis, vr_quad v)
{
    return basis->x * v[0] + basis->y * v[1] + basis->z * v[2];
}

static inline vr_axes vr_axes_mul(const vr_axes *outer, const vr_axes *inner)
{
    return (vr_axes){vr_axes_apply(outer, inner->x), vr_axes_apply(outer, inner->y),
                     vr_axes_apply(outer, inner->z)};
}

static inline vr_quad vr_affine_apply(const vr_affine *a, vr_quad point)
{
    return vr_axes_apply(&a->basis, point) + a->origin;
}

static inline vr_affine vr_affine_mul(const vr_affine *outer, const vr_affine *inner)
{
    return (vr_affine){vr_axes_mul(&outer->basis, &inner->basis), vr_affine_apply(outer, inner->origin)};
}

static inline vr_affine vr_affine_sum(const vr_affine *a, float a_weight, const vr_affine *b, float b_weight)
{
    return (vr_affine){{a->basis.x * a_weight + b->basis.x * b_weight,
                        a->basis.y * a_weight + b->basis.y * b_weight,
                        a->basis.z * a_weight + b->basis.z * b_weight},
                       a->origin * a_weight + b->origin * b_weight};
}

static inline void vr_affine_store(vr_affine a, vr_quad quads[4])
{
    quads[0] = a.basis.x;
    quads[1] = a.basis.y;
    quads[2] = a.basis.z;
    quads[3] = a.origin;
}

/* A column at a time, since it will be read so, and a wide load of narrow stores has to wait. */
static inline vr_mat4 vr_affine_mat4(const vr_affine *a)
{
    const vr_quad_bits xyz = {-1, -1, -1, 0};
    const vr_quad_bits columns[] = {(vr_quad_bits)a->basis.x & xyz, (vr_quad_bits)a->basis.y & xyz,
                                    (vr_quad_bits)a->basis.z & xyz,
                                    ((vr_quad_bits)a->origin & xyz) | (vr_quad_bits)(vr_quad){0, 0, 0, 1}};
    vr_mat4 matrix;
    memcpy(&matrix, columns, sizeof matrix);
    return matrix;
}

static inline vr_affine vr_affine_of(const vr_mat4 *matrix)
{
    const float *m = matrix->m;
    return (vr_affine){{{m[0], m[1], m[2], 0}, {m[4], m[5], m[6], 0}, {m[8], m[9], m[10], 0}},
                       {m[12], m[13], m[14], 0}};
}
