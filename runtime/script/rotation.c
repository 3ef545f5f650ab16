/* SFRotation. */
#include "script/classes.h"

static vr_quat this_quat(duk_context *ctx)
{
    return vr_quat_of(vr_js_rotation(vr_js_this(ctx, VR_SFRotation)->numbers));
}

static vr_quat quat_at(duk_context *ctx, duk_idx_t index)
{
    double numbers[4];
    vr_js_tuple_at(ctx, index, VR_SFRotation, numbers);
    return vr_quat_of(vr_js_rotation(numbers));
}

static duk_ret_t return_quat(duk_context *ctx, vr_quat quat)
{
    vr_rotation rotation = vr_rotation_of(quat);
    vr_js_push_value(ctx, VR_SFRotation, &rotation);
    return 1;
}

/* From four numbers, an axis and an angle, or the two directions that it turns between. */
static duk_ret_t construct_rotation(duk_context *ctx)
{
    double numbers[4];
    if (duk_get_top(ctx) != 2 || !duk_is_object(ctx, 0)) {
        vr_js_tuple_from_arguments(ctx, VR_SFRotation, numbers);
        return vr_js_return_tuple(ctx, VR_SFRotation, numbers, NULL);
    }
    vr_js_tuple_at(ctx, 0, VR_SFVec3f, numbers);
    if (vr_js_cell_at(ctx, 1)) {
        double to[3];
        vr_js_tuple_at(ctx, 1, VR_SFVec3f, to);
        return return_quat(ctx, vr_quat_between(vr_js_vec3(numbers), vr_js_vec3(to)));
    }
    numbers[3] = duk_to_number(ctx, 1);
    return vr_js_return_tuple(ctx, VR_SFRotation, numbers, NULL);
}

static duk_ret_t get_axis(duk_context *ctx)
{
    return vr_js_return_tuple(ctx, VR_SFVec3f, vr_js_this(ctx, VR_SFRotation)->numbers, NULL);
}

static duk_ret_t set_axis(duk_context *ctx)
{
    double axis[3];
    vr_js_tuple_at(ctx, 0, VR_SFVec3f, axis);
    vr_js_set_numbers(ctx, vr_js_this(ctx, VR_SFRotation), axis, 0, 3);
    return 0;
}

static duk_ret_t invert_rotation(duk_context *ctx)
{
    return return_quat(ctx, vr_quat_inverse(this_quat(ctx)));
}

/* This one, then the other. */
static duk_ret_t multiply_rotations(duk_context *ctx)
{
    vr_quat other = quat_at(ctx, 0);
    return return_quat(ctx, vr_quat_mul(other, this_quat(ctx)));
}

static duk_ret_t rotate_vector(duk_context *ctx)
{
    double numbers[3];
    vr_js_tuple_at(ctx, 0, VR_SFVec3f, numbers);
    vr_vec3 turned = vr_quat_turn(this_quat(ctx), vr_js_vec3(numbers));
    vr_js_push_value(ctx, VR_SFVec3f, &turned);
    return 1;
}

static duk_ret_t js_slerp(duk_context *ctx)
{
    vr_quat to = quat_at(ctx, 0);
    float fraction = (float)duk_to_number(ctx, 1);
    return return_quat(ctx, vr_quat_slerp(this_quat(ctx), to, fraction));
}

void vr_js_define_rotation(duk_context *ctx)
{
    static const vr_js_method methods[] = {
        {"getAxis", get_axis, 0, 0},        {"setAxis", set_axis, 1, 0},
        {"inverse", invert_rotation, 0, 0}, {"multiply", multiply_rotations, 1, 0},
        {"multVec", rotate_vector, 1, 0},   {"multiVec", rotate_vector, 1, 0},
        {"slerp", js_slerp, 2, 0},          {0},
    };
    static const char *const names[] = {"x", "y", "z", "angle"};
    vr_js_push_field_class(ctx, VR_SFRotation, construct_rotation, NULL);
    vr_js_add_components(ctx, 4, names);
    vr_js_add_methods(ctx, methods);
    duk_pop(ctx);
}
