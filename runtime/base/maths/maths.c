#include "base/maths/maths.h"

#define CGLM_ALL_UNALIGNED
#include <cglm/cam.h>
#include <cglm/mat4.h>
#include <cglm/quat.h>

/* cglm takes no const, but leaves its inputs alone. */
static vec4 *columns(const vr_mat4 *matrix)
{
    return (vec4 *)matrix->m;
}

vr_mat4 vr_mat4_of_quat(vr_quat quat)
{
    vr_mat4 matrix = {0};
    glm_quat_mat4((versor){quat.x, quat.y, quat.z, quat.w}, columns(&matrix));
    return matrix;
}

vr_mat4 vr_mat4_translation(vr_vec3 by)
{
    return (vr_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, by.x, by.y, by.z, 1}};
}

vr_mat4 vr_mat4_scaling(vr_vec3 by)
{
    return (vr_mat4){{by.x, 0, 0, 0, 0, by.y, 0, 0, 0, 0, by.z, 0, 0, 0, 0, 1}};
}

vr_mat4 vr_mat4_mul(const vr_mat4 *outer, const vr_mat4 *inner)
{
    vr_mat4 product = {0};
    glm_mat4_mul(columns(outer), columns(inner), columns(&product));
    return product;
}

vr_vec4 vr_mat4_apply(const vr_mat4 *matrix, vr_vec4 v)
{
    vec4 result;
    glm_mat4_mulv(columns(matrix), (vec4){v.x, v.y, v.z, v.w}, result);
    return (vr_vec4){result[0], result[1], result[2], result[3]};
}

bool vr_mat4_invert(const vr_mat4 *matrix, vr_mat4 *inverse)
{
    vr_mat4 result = {0};
    glm_mat4_inv(columns(matrix), columns(&result));
    if (!vr_mat4_is_finite(&result))
        return false;
    *inverse = result;
    return true;
}

vr_mat4 vr_mat4_transpose(const vr_mat4 *matrix)
{
    vr_mat4 result = {0};
    glm_mat4_transpose_to(columns(matrix), columns(&result));
    return result;
}

float vr_mat4_determinant(const vr_mat4 *matrix)
{
    const float *m = matrix->m;
    return vr_dot((vr_vec3){m[0], m[1], m[2]},
                  vr_cross((vr_vec3){m[4], m[5], m[6]}, (vr_vec3){m[8], m[9], m[10]}));
}

bool vr_mat4_is_finite(const vr_mat4 *matrix)
{
    /* Zero times a number is zero only if the number is finite. */
    float lanes[4];
    const float *m = matrix->m;
    for (int i = 0; i < 4; i++)
        lanes[i] = (m[i] * 0 + m[i + 4] * 0) + (m[i + 8] * 0 + m[i + 12] * 0);
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]) == 0;
}

vr_mat4 vr_mat4_perspective(float vertical_angle, float aspect, float near, float far)
{
    vr_mat4 matrix = {0};
    glm_perspective(vertical_angle, aspect, near, far, columns(&matrix));
    return matrix;
}

vr_mat4 vr_mat4_orthographic(vr_box volume)
{
    vr_mat4 matrix = {0};
    glm_ortho(volume.min.x, volume.max.x, volume.min.y, volume.max.y, volume.min.z, volume.max.z,
              columns(&matrix));
    return matrix;
}

vr_box vr_box_union(vr_box a, vr_box b)
{
    return vr_box_is_empty(b) ? a : vr_box_add(vr_box_add(a, b.min), b.max);
}

vr_box vr_box_transform(vr_box box, const vr_mat4 *matrix)
{
    if (vr_box_is_empty(box))
        return VR_EMPTY_BOX;
    const float *m = matrix->m;
    vr_vec3 half = vr_sub(vr_scale(box.max, 0.5f), vr_scale(box.min, 0.5f));
    vr_vec3 centre = vr_mat4_point(matrix, vr_add(box.min, half));
    vr_vec3 reach = {fabsf(m[0]) * half.x + fabsf(m[4]) * half.y + fabsf(m[8]) * half.z,
                     fabsf(m[1]) * half.x + fabsf(m[5]) * half.y + fabsf(m[9]) * half.z,
                     fabsf(m[2]) * half.x + fabsf(m[6]) * half.y + fabsf(m[10]) * half.z};
    return (vr_box){vr_sub(centre, reach), vr_add(centre, reach)};
}
