/* Between the fields of a Transform and its matrix. */
#include "base/maths/lanes.h"
#include "base/maths/trig.h"

typedef vr_half_lanes column;

/* The upper left three by three of a matrix. */
typedef struct basis {
    column x, y, z;
} basis;

static inline column column_of(vr_vec3 v)
{
    return (column){v.x, v.y, v.z, 0};
}

static inline __attribute__((always_inline)) basis basis_of(const vr_rotation *rotation)
{
    float squared = vr_dot(rotation->axis, rotation->axis);
    if (rotation->angle == 0 || squared == 0)
        return (basis){{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    column a = column_of(rotation->axis);
    if (!(fabsf(squared - 1) < VR_NEARLY_UNIT))
        a *= 1 / sqrtf(squared);
    vr_sincos turn = vr_sincos_of(rotation->angle);
    column t = a * (1 - turn.cos);
    column s = a * turn.sin;
    column rest = (column){0, 0, 0, turn.cos} - s;
    return (basis){t * a[0] + __builtin_shufflevector(s, rest, 7, 2, 5, 3),
                   t * a[1] + __builtin_shufflevector(s, rest, 6, 7, 0, 3),
                   t * a[2] + __builtin_shufflevector(s, rest, 1, 4, 7, 3)};
}

static inline column apply_basis(basis by, column v)
{
    return by.x * v[0] + by.y * v[1] + by.z * v[2];
}

static inline basis stretched(basis b, vr_vec3 scale)
{
    return (basis){b.x * scale.x, b.y * scale.y, b.z * scale.z};
}

static basis product(basis outer, basis inner)
{
    return (basis){apply_basis(outer, inner.x), apply_basis(outer, inner.y), apply_basis(outer, inner.z)};
}

static basis transposed(basis b)
{
    return (basis){{b.x[0], b.y[0], b.z[0], 0}, {b.x[1], b.y[1], b.z[1], 0}, {b.x[2], b.y[2], b.z[2], 0}};
}

static inline void put_matrix(vr_mat4 *matrix, basis b, const vr_pose *pose)
{
    column origin = column_of(pose->translation) + (column){0, 0, 0, 1};
    if (fabsf(pose->center.x) + fabsf(pose->center.y) + fabsf(pose->center.z) != 0)
        origin += column_of(pose->center) - apply_basis(b, column_of(pose->center));
    column *columns = (column *)matrix->m;
    columns[0] = b.x;
    columns[1] = b.y;
    columns[2] = b.z;
    columns[3] = origin;
}

static __attribute__((noinline)) void put_sheared(vr_mat4 *matrix, const vr_pose *pose)
{
    basis along = basis_of(&pose->scale_orientation);
    put_matrix(matrix,
               product(basis_of(&pose->rotation), product(stretched(along, pose->scale), transposed(along))),
               pose);
}

void vr_mat4_set_pose(vr_mat4 *matrix, const vr_pose *pose)
{
    const vr_vec3 *scale = &pose->scale;
    if (pose->scale_orientation.angle == 0 || (scale->x == scale->y && scale->y == scale->z))
        put_matrix(matrix, stretched(basis_of(&pose->rotation), *scale), pose);
    else
        put_sheared(matrix, pose);
}

vr_mat4 vr_mat4_of_pose(const vr_pose *pose)
{
    vr_mat4 matrix;
    vr_mat4_set_pose(&matrix, pose);
    return matrix;
}

/* Starts from the quaternion's largest part, which keeps the others exact. */
static vr_rotation rotation_of(basis b)
{
    float trace = b.x[0] + b.y[1] + b.z[2];
    vr_vec3 twist = {b.y[2] - b.z[1], b.z[0] - b.x[2], b.x[1] - b.y[0]};
    if (trace > 0)
        return vr_rotation_of((vr_quat){twist.x, twist.y, twist.z, 1 + trace});
    if (b.x[0] >= b.y[1] && b.x[0] >= b.z[2])
        return vr_rotation_of((vr_quat){1 + 2 * b.x[0] - trace, b.x[1] + b.y[0], b.x[2] + b.z[0], twist.x});
    if (b.y[1] >= b.z[2])
        return vr_rotation_of((vr_quat){b.x[1] + b.y[0], 1 + 2 * b.y[1] - trace, b.y[2] + b.z[1], twist.y});
    return vr_rotation_of((vr_quat){b.x[2] + b.z[0], b.y[2] + b.z[1], 1 + 2 * b.z[2] - trace, twist.z});
}

static void turn_pair(vr_vec3 *a, vr_vec3 *b, vr_sincos by)
{
    vr_vec3 first = vr_sub(vr_scale(*a, by.cos), vr_scale(*b, by.sin));
    *b = vr_add(vr_scale(*a, by.sin), vr_scale(*b, by.cos));
    *a = first;
}

/* One-sided Jacobi: turns the columns until they are at right angles, and the axes along with them. */
static void square_up(vr_vec3 side[3], vr_vec3 axis[3])
{
    for (int step = 0; step < 24; step++) {
        int i = step % 3;
        int j = (i + 1) % 3;
        float ii = vr_dot(side[i], side[i]);
        float jj = vr_dot(side[j], side[j]);
        float ij = vr_dot(side[i], side[j]);
        if (!(fabsf(ij) > 1e-6f * sqrtf(ii) * sqrtf(jj)))
            continue;
        vr_sincos by = vr_sincos_of(0.5f * atanf(2 * ij / (jj - ii)));
        turn_pair(&side[i], &side[j], by);
        turn_pair(&axis[i], &axis[j], by);
    }
}

/* Unit columns at right angles get a right-handed third, and substitutes for those of no length. */
static void complete(vr_vec3 unit[3], const vr_vec3 axis[3], const float scale[3])
{
    int longest = 0;
    for (int i = 1; i < 3; i++)
        if (fabsf(scale[i]) > fabsf(scale[longest]))
            longest = i;
    int second = (longest + 1) % 3;
    int third = (longest + 2) % 3;
    if (scale[longest] == 0)
        unit[longest] = axis[longest];
    if (fabsf(scale[third]) > fabsf(scale[second])) {
        unit[second] = vr_cross(unit[third], unit[longest]);
    } else {
        if (fabsf(scale[second]) <= 1e-6f * fabsf(scale[longest]))
            unit[second] = vr_quat_turn(vr_quat_between(axis[longest], unit[longest]), axis[second]);
        unit[third] = vr_cross(unit[longest], unit[second]);
    }
}

vr_pose vr_pose_of_mat4(const vr_mat4 *matrix)
{
    const float *m = matrix->m;
    vr_vec3 side[3] = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
    vr_vec3 axis[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    square_up(side, axis);

    float scale[3];
    int most_turned = 0;
    for (int i = 0; i < 3; i++) {
        scale[i] = vr_length(side[i]);
        side[i] = vr_unit(side[i]);
        if (vr_dot(side[i], axis[i]) < vr_dot(side[most_turned], axis[most_turned]))
            most_turned = i;
    }
    if (vr_dot(side[0], vr_cross(side[1], side[2])) < 0) {
        scale[most_turned] = -scale[most_turned];
        side[most_turned] = vr_scale(side[most_turned], -1);
    }
    complete(side, axis, scale);

    basis along = {column_of(axis[0]), column_of(axis[1]), column_of(axis[2])};
    return (vr_pose){
        .translation = vr_mat4_origin(matrix),
        .rotation = rotation_of(
            product((basis){column_of(side[0]), column_of(side[1]), column_of(side[2])}, transposed(along))),
        .scale = {scale[0], scale[1], scale[2]},
        .scale_orientation = rotation_of(along)};
}
