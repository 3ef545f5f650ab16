/* The maps of the systems that depend on their own parameters alone. */
#pragma once

#include "vob/coorder.h"

/* The quaternion may have any length. */
static inline vr_axes vr_axes_of_quaternion(vr_quad q)
{
    vr_quad twice = q * (2 / vr_quad_dot(q, q));
    vr_quad x = twice * q[0];
    vr_quad y = twice * q[1];
    vr_quad z = twice * q[2];
    return (vr_axes){{1 - y[1] - z[2], x[1] + z[3], x[2] - y[3], 0},
                     {x[1] - z[3], 1 - x[0] - z[2], y[2] + x[3], 0},
                     {x[2] + y[3], y[2] - x[3], 1 - x[0] - y[1], 0}};
}

static inline vr_axes vr_axes_scaled(const vr_axes *basis, vr_quad by)
{
    return (vr_axes){basis->x * by[0], basis->y * by[1], basis->z * by[2]};
}

static inline vr_axes vr_local_rotation(vr_quad parameters)
{
    float half = parameters[3] / 2;
    vr_quad q = parameters * sinf(half);
    q[3] = cosf(half) * vr_length(vr_quad_vec3(parameters));
    return vr_axes_of_quaternion(q);
}

static inline vr_quad vr_local_polar(vr_quad parameters)
{
    return (vr_quad){cosf(parameters[1]), sinf(parameters[1]), 0, 0} * parameters[0];
}

static inline vr_affine vr_local_transform(const vr_quad parameters[VR_MOST_QUADS])
{
    vr_axes basis = vr_axes_of_quaternion(parameters[1]);
    vr_quad slant = parameters[3];
    if (slant[0] == 0 && slant[1] == 0 && slant[2] == 0) {
        basis = vr_axes_scaled(&basis, parameters[2]);
    } else {
        vr_axes into = vr_axes_of_quaternion(slant);
        vr_axes back = vr_axes_of_quaternion(slant * (vr_quad){-1, -1, -1, 1});
        into = vr_axes_scaled(&into, parameters[2]);
        into = vr_axes_mul(&into, &back);
        basis = vr_axes_mul(&basis, &into);
    }
    return (vr_affine){basis, parameters[0] + (parameters[4] - vr_axes_apply(&basis, parameters[4]))};
}

/* The identity for the types that depend on more. */
static inline vr_affine vr_local_map(vr_system_type type, const vr_quad *parameters)
{
    switch (type) {
    case VR_SYSTEM_TRANSLATE:
    case VR_SYSTEM_BOX:
        return (vr_affine){VR_UNIT_AXES, parameters[0]};
    case VR_SYSTEM_POLAR:
        return (vr_affine){VR_UNIT_AXES, vr_local_polar(parameters[0])};
    case VR_SYSTEM_SCALE:
        return (vr_affine){.basis = vr_axes_scaled(&VR_UNIT_AXES, parameters[0])};
    case VR_SYSTEM_ROTATE:
        return (vr_affine){.basis = vr_local_rotation(parameters[0])};
    case VR_SYSTEM_TRANSFORM:
        return vr_local_transform(parameters);
    case VR_SYSTEM_AFFINE:
        return (vr_affine){{parameters[0], parameters[1], parameters[2]}, parameters[3]};
    default:
        return VR_UNIT_AFFINE;
    }
}
