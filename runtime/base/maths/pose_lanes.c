/* The matrices of eight poses at a time. Each step is that of pose.c, so the numbers are equal. */
#include "base/maths/lanes.h"
#include "base/maths/trig.h"

/* Four floats from that offset on, each in its own vector. */
VR_LANE_INLINE void gather_poses(vr_lanes parts[4], const vr_pose *const *poses, size_t offset)
{
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        vr_lanes_join(&parts[i], (const char *)poses[i] + offset, (const char *)poses[i + 4] + offset);
    vr_lanes_transpose(parts);
}

VR_LANE_INLINE void scatter(vr_mat4 *const *matrices, int column, vr_lanes parts[4])
{
    vr_lanes_transpose(parts);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        vr_lanes_split(&parts[i], &matrices[i]->m[4 * column], &matrices[i + 4]->m[4 * column]);
}

VR_LANE_INLINE bool any(const vr_lane_mask *mask)
{
    typedef int64_t pairs __attribute__((vector_size(sizeof *mask)));
    pairs bits = (pairs)*mask;
    return (bits[0] | bits[1] | bits[2] | bits[3]) != 0;
}

VR_LANE_INLINE void find_sincos(vr_lanes *sin, vr_lanes *cos, const vr_lanes *angle)
{
    vr_lanes steps = VR_SINE_STEPS(*angle);
    vr_lanes x = VR_SINE_REST(*angle, steps);
    vr_lane_mask at = __builtin_convertvector(steps, vr_lane_mask) & 63;
    const float *s = vr_sines;
    const float *c = vr_sines + 16;
    vr_lanes near_sin = {s[at[0]], s[at[1]], s[at[2]], s[at[3]], s[at[4]], s[at[5]], s[at[6]], s[at[7]]};
    vr_lanes near_cos = {c[at[0]], c[at[1]], c[at[2]], c[at[3]], c[at[4]], c[at[5]], c[at[6]], c[at[7]]};
    vr_lanes sine = VR_SMALL_SINE(x);
    vr_lanes versine = VR_SMALL_VERSINE(x);
    *sin = near_sin + (near_cos * sine - near_sin * versine);
    *cos = near_cos - (near_sin * sine + near_cos * versine);
}

/* Marks as odd the lanes that it cannot serve. */
VR_LANE_INLINE void turn(vr_lanes basis[3][4], const vr_lanes rotation[4], vr_lane_mask *odd)
{
    vr_lanes squared = rotation[0] * rotation[0] + rotation[1] * rotation[1] + rotation[2] * rotation[2];
    vr_lane_mask fits = (rotation[3] < VR_TABLED_ANGLE) & (rotation[3] > -VR_TABLED_ANGLE) & (squared > 0) &
                        (squared < INFINITY);
    *odd |= ~fits;
    vr_lanes angle = VR_LANES_PICK(fits, rotation[3], VR_LANES_OF(0));
    vr_lanes length = squared;
    for (int i = 0; i < VR_LANES; i++)
        length[i] = sqrtf(length[i]);
    vr_lanes scale = VR_LANES_PICK((squared - 1 < VR_NEARLY_UNIT) & (1 - squared < VR_NEARLY_UNIT),
                                   VR_LANES_OF(1), 1 / length);
    vr_lanes x = rotation[0] * scale;
    vr_lanes y = rotation[1] * scale;
    vr_lanes z = rotation[2] * scale;
    vr_lanes sin;
    vr_lanes cos;
    find_sincos(&sin, &cos, &angle);
    vr_lanes tx = x * (1 - cos);
    vr_lanes ty = y * (1 - cos);
    vr_lanes tz = z * (1 - cos);
    basis[0][0] = tx * x + cos;
    basis[0][1] = ty * x + z * sin;
    basis[0][2] = tz * x - y * sin;
    basis[1][0] = tx * y - z * sin;
    basis[1][1] = ty * y + cos;
    basis[1][2] = tz * y + x * sin;
    basis[2][0] = tx * z + y * sin;
    basis[2][1] = ty * z - x * sin;
    basis[2][2] = tz * z + cos;
}

VR_LANE_KERNEL(set_poses, (vr_mat4 *const *matrices, const vr_pose *const *poses, vr_lane_mask *odd),
               (matrices, poses, odd))
{
    vr_lanes origin[4];
    vr_lanes rotation[4];
    vr_lanes scale[4];
    vr_lanes tail[4]; /* the angle of scale_orientation, then the center */
    gather_poses(origin, poses, offsetof(vr_pose, translation));
    gather_poses(rotation, poses, offsetof(vr_pose, rotation));
    gather_poses(scale, poses, offsetof(vr_pose, scale));
    gather_poses(tail, poses, offsetof(vr_pose, scale_orientation.angle));
    *odd = (tail[0] != 0) & ((scale[0] != scale[1]) | (scale[1] != scale[2]));

    const vr_lanes zero = {0};
    const vr_lanes one = VR_LANES_OF(1);
    vr_lanes basis[3][4] = {{one, zero, zero, zero}, {zero, one, zero, zero}, {zero, zero, one, zero}};
    vr_lane_mask turns = rotation[3] != 0;
    if (any(&turns))
        turn(basis, rotation, odd);
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++)
        basis[i / 3][i % 3] *= scale[i / 3];
    vr_lane_mask centered = (tail[1] != 0) | (tail[2] != 0) | (tail[3] != 0);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        vr_lanes moved = basis[0][i] * tail[1] + basis[1][i] * tail[2] + basis[2][i] * tail[3];
        origin[i] += VR_LANES_PICK(centered, tail[1 + i] - moved, zero);
    }
    origin[3] = one;
    scatter(matrices, 0, basis[0]);
    scatter(matrices, 1, basis[1]);
    scatter(matrices, 2, basis[2]);
    scatter(matrices, 3, origin);
}

void vr_mat4_set_poses(vr_mat4 *const *matrices, const vr_pose *const *poses, size_t count)
{
    size_t done = 0;
    for (; done + VR_LANES <= count; done += VR_LANES) {
        vr_lane_mask odd;
        set_poses(matrices + done, poses + done, &odd);
        for (size_t i = 0; any(&odd) && i < VR_LANES; i++)
            if (odd[i])
                vr_mat4_set_pose(matrices[done + i], poses[done + i]);
    }
    for (; done < count; done++)
        vr_mat4_set_pose(matrices[done], poses[done]);
}
