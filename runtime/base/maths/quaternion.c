/* The rotations of maths.h. cglm's own take short cuts near 0 and 180 degrees that show in an animation. */
#include "base/maths/maths.h"

static double length_of(double x, double y, double z)
{
    return sqrt(x * x + y * y + z * z);
}

vr_quat vr_quat_of(vr_rotation rotation)
{
    vr_vec3 axis = rotation.axis;
    double length = length_of(axis.x, axis.y, axis.z);
    if (length == 0)
        return (vr_quat){0, 0, 0, 1};
    double half = 0.5 * rotation.angle;
    double scale = sin(half) / length;
    return (vr_quat){(float)(axis.x * scale), (float)(axis.y * scale), (float)(axis.z * scale),
                     (float)cos(half)};
}

vr_rotation vr_rotation_of(vr_quat quat)
{
    double length = length_of(quat.x, quat.y, quat.z);
    if (length == 0)
        return (vr_rotation){{0, 0, 1}, 0};
    double scale = (quat.w < 0 ? -1 : 1) / length;
    vr_vec3 axis = {(float)(quat.x * scale + 0), (float)(quat.y * scale + 0), (float)(quat.z * scale + 0)};
    return (vr_rotation){axis, (float)(2 * atan2(length, (double)fabsf(quat.w)))};
}

vr_quat vr_quat_mul(vr_quat a, vr_quat b)
{
    return (vr_quat){
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

vr_quat vr_quat_inverse(vr_quat quat)
{
    return (vr_quat){-quat.x, -quat.y, -quat.z, quat.w};
}

vr_quat vr_quat_slerp(vr_quat a, vr_quat b, float f)
{
    double cosine = (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z + (double)a.w * b.w;
    double from = 1.0 - f;
    double to = f;
    if (fabs(cosine) < 1 - 1e-7) {
        double angle = acos(fabs(cosine));
        double sine = sqrt(1 - cosine * cosine);
        from = sin(from * angle) / sine;
        to = sin(to * angle) / sine;
    }
    if (cosine < 0)
        to = -to;
    return (vr_quat){(float)(from * a.x + to * b.x), (float)(from * a.y + to * b.y),
                     (float)(from * a.z + to * b.z), (float)(from * a.w + to * b.w)};
}

vr_quat vr_quat_between(vr_vec3 from, vr_vec3 to)
{
    from = vr_unit(from);
    to = vr_unit(to);
    vr_vec3 axis = vr_cross(from, to);
    float sine = vr_length(axis);
    float cosine = vr_dot(from, to);
    if (sine < 1e-6f && cosine < 0) {
        /* Any axis across them serves. This is the one nearest to y, so that what is upright stays so. */
        vr_vec3 up = fabsf(from.y) < 0.9f ? (vr_vec3){0, 1, 0} : (vr_vec3){1, 0, 0};
        axis = vr_sub(up, vr_scale(from, vr_dot(up, from)));
    }
    return vr_quat_of((vr_rotation){axis, atan2f(sine, cosine)});
}

vr_vec3 vr_quat_turn(vr_quat quat, vr_vec3 v)
{
    vr_vec3 axis = {quat.x, quat.y, quat.z};
    vr_vec3 twice = vr_scale(vr_cross(axis, v), 2);
    return vr_add(vr_add(v, vr_scale(twice, quat.w)), vr_cross(axis, twice));
}
