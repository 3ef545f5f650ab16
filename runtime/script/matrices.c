/* SFMatrix3f to SFMatrix4d, whose indices count elements, and VrmlMatrix, X3DMatrix3 and X3DMatrix4, whose
 * indices count rows. Points are rows, so the translation is the last row. */
#include "script/classes.h"

#include <string.h>

typedef enum product_kind { ROW_TIMES_MATRIX = 0, MATRIX_TIMES_COLUMN = 1, OF_DIRECTION = 2 } product_kind;

static size_t order_of(const vr_js_cell *matrix)
{
    return vr_types[matrix->type].width == 9 ? 3 : 4;
}

static vr_js_cell *this_matrix(duk_context *ctx)
{
    return vr_js_this_tuple(ctx, 9, 16);
}

static duk_ret_t construct_as(duk_context *ctx, vr_type type, void *prototype)
{
    double numbers[16];
    vr_js_tuple_from_arguments(ctx, type, numbers);
    memcpy(vr_js_push_cell(ctx, type, prototype)->numbers, numbers, vr_types[type].width * sizeof *numbers);
    return 1;
}

static duk_ret_t construct_matrix(duk_context *ctx)
{
    return construct_as(ctx, (vr_type)duk_get_current_magic(ctx), NULL);
}

static duk_ret_t construct_rows(duk_context *ctx)
{
    vr_type type = (vr_type)duk_get_current_magic(ctx);
    const vr_js_classes *classes = &vr_js_engine(ctx)->classes;
    return construct_as(ctx, type, type == VR_SFMatrix3d ? classes->matrix3_rows : classes->matrix4_rows);
}

static vr_type row_type(const vr_js_cell *matrix)
{
    return order_of(matrix) == 3 ? VR_SFVec3d : VR_SFVec4d;
}

static duk_ret_t get_row(duk_context *ctx)
{
    size_t row = (size_t)duk_get_current_magic(ctx);
    vr_js_cell *self = vr_js_this_tuple(ctx, row < 3 ? 9 : 16, 16);
    vr_js_return_tuple(ctx, row_type(self), self->numbers + row * order_of(self), NULL);
    vr_js_cell_set_parent(vr_js_cell_at(ctx, -1), self, row);
    return 1;
}

static duk_ret_t set_row(duk_context *ctx)
{
    size_t row = (size_t)duk_get_current_magic(ctx);
    vr_js_cell *self = vr_js_this_tuple(ctx, row < 3 ? 9 : 16, 16);
    double numbers[4];
    vr_js_tuple_at(ctx, 0, row_type(self), numbers);
    vr_js_set_numbers(ctx, self, numbers, row * order_of(self), order_of(self));
    return 0;
}

/* The magic is true when the argument goes on the left. */
static duk_ret_t multiply_matrices(duk_context *ctx)
{
    const vr_js_cell *self = this_matrix(ctx);
    size_t n = order_of(self);
    double other[16];
    double result[16] = {0};
    vr_js_tuple_at(ctx, 0, self->type, other);
    const double *left = duk_get_current_magic(ctx) ? other : self->numbers;
    const double *right = duk_get_current_magic(ctx) ? self->numbers : other;
    for (size_t i = 0; i < n * n; i++)
        for (size_t k = 0; k < n; k++)
            result[i] += left[i / n * n + k] * right[k * n + i % n];
    return vr_js_return_tuple(ctx, self->type, result, self);
}

static duk_ret_t js_matrix_apply(duk_context *ctx)
{
    const vr_js_cell *self = this_matrix(ctx);
    size_t n = order_of(self);
    product_kind how = (product_kind)duk_get_current_magic(ctx);
    const vr_js_cell *given = vr_js_cell_at(ctx, 0);
    vr_type type = n == 3 ? VR_SFVec2f : VR_SFVec3f;
    if (given && vr_js_is_tuple(given->type) && vr_types[given->type].width + (size_t)1 - n <= 1)
        type = given->type;
    double vector[4] = {0};
    double result[4] = {0};
    vector[n - 1] = !(how & OF_DIRECTION);
    vr_js_tuple_at(ctx, 0, type, vector);
    for (size_t i = 0; i < n; i++)
        for (size_t k = 0; k < n; k++)
            result[i] += vector[k] * self->numbers[how & MATRIX_TIMES_COLUMN ? i * n + k : k * n + i];
    if (vr_types[type].width < n && !(how & OF_DIRECTION) && result[n - 1] != 0)
        for (size_t i = 0; i < n - 1; i++)
            result[i] /= result[n - 1];
    return vr_js_return_tuple(ctx, type, result, NULL);
}

static duk_ret_t transpose(duk_context *ctx)
{
    const vr_js_cell *self = this_matrix(ctx);
    size_t n = order_of(self);
    double result[16];
    for (size_t i = 0; i < n * n; i++)
        result[i] = self->numbers[i % n * n + i / n];
    return vr_js_return_tuple(ctx, self->type, result, self);
}

/* Gauss-Jordan elimination, in doubles. Returns the determinant; where that is 0, `inverse` means nothing. */
static double invert(const vr_js_cell *matrix, double *inverse)
{
    size_t n = order_of(matrix);
    double rows[4][8] = {{0}};
    double determinant = 1;
    for (size_t i = 0; i < n; i++) {
        memcpy(rows[i], matrix->numbers + i * n, n * sizeof(double));
        rows[i][n + i] = 1;
    }
    for (size_t column = 0; column < n && determinant != 0; column++) {
        size_t best = column;
        for (size_t i = column; i < n; i++)
            best = fabs(rows[i][column]) > fabs(rows[best][column]) ? i : best;
        double pivot = rows[best][column];
        determinant *= best == column ? pivot : -pivot;
        for (size_t k = 0; k < 2 * n; k++) {
            double scaled = rows[best][k] / pivot;
            rows[best][k] = rows[column][k];
            rows[column][k] = scaled;
        }
        for (size_t i = 0; i < n; i++) {
            double factor = i == column ? 0 : rows[i][column];
            for (size_t k = 0; k < 2 * n; k++)
                rows[i][k] -= factor * rows[column][k];
        }
    }
    for (size_t i = 0; i < n; i++)
        memcpy(inverse + i * n, rows[i] + n, n * sizeof(double));
    return determinant;
}

static duk_ret_t invert_matrix(duk_context *ctx)
{
    const vr_js_cell *self = this_matrix(ctx);
    double result[16];
    if (invert(self, result) == 0)
        vr_js_throw(ctx, RANGE_ERROR, "the matrix has no inverse");
    return vr_js_return_tuple(ctx, self->type, result, self);
}

static duk_ret_t determinant(duk_context *ctx)
{
    double unused[16];
    duk_push_number(ctx, invert(this_matrix(ctx), unused));
    return 1;
}

/* Where an element lies when the matrix is taken as one of space: a plane's has no z. */
static size_t in_space(size_t element, size_t order)
{
    static const size_t of_plane[] = {0, 1, 3, 4, 5, 7, 12, 13, 15};
    return order == 3 ? of_plane[element] : element;
}

static vr_vec3 optional_vector(duk_context *ctx, duk_idx_t index, size_t order, double initial)
{
    double numbers[3] = {initial, initial, initial};
    if (!duk_is_null_or_undefined(ctx, index))
        vr_js_tuple_at(ctx, index, order == 3 ? VR_SFVec2d : VR_SFVec3d, numbers);
    return vr_js_vec3(numbers);
}

/* In the plane it is an angle: a number, or the last component of an SFVec3f. */
static vr_rotation optional_rotation(duk_context *ctx, duk_idx_t index, size_t order)
{
    double numbers[4] = {0, 0, 1, 0};
    const vr_js_cell *cell = vr_js_cell_at(ctx, index);
    if (order == 3 && cell && vr_js_is_tuple(cell->type))
        numbers[3] = cell->numbers[vr_types[cell->type].width - 1];
    else if (order == 3)
        numbers[3] = duk_get_number_default(ctx, index, 0);
    else if (!duk_is_null_or_undefined(ctx, index))
        vr_js_tuple_at(ctx, index, VR_SFRotation, numbers);
    return vr_js_rotation(numbers);
}

static duk_ret_t set_transform(duk_context *ctx)
{
    vr_js_cell *self = this_matrix(ctx);
    size_t n = order_of(self);
    vr_pose pose = {.translation = optional_vector(ctx, 0, n, 0)};
    pose.rotation = optional_rotation(ctx, 1, n);
    pose.scale = optional_vector(ctx, 2, n, 1);
    pose.scale_orientation = optional_rotation(ctx, 3, n);
    pose.center = optional_vector(ctx, 4, n, 0);
    vr_mat4 matrix = vr_mat4_of_pose(&pose);
    double numbers[16];
    for (size_t i = 0; i < n * n; i++)
        numbers[i] = matrix.m[in_space(i, n)];
    vr_js_set_numbers(ctx, self, numbers, 0, n * n);
    return 0;
}

/* Fills in the argument, if it is given. */
static void give(duk_context *ctx, duk_idx_t index, const double numbers[4])
{
    vr_js_cell *cell = vr_js_cell_at(ctx, index);
    if (cell && vr_js_is_tuple(cell->type) && vr_types[cell->type].width <= 4)
        vr_js_set_numbers(ctx, cell, numbers, 0, vr_types[cell->type].width);
}

static void give_rotation(duk_context *ctx, duk_idx_t index, vr_rotation rotation, size_t order)
{
    vr_vec3 axis = rotation.axis;
    double angle = axis.z < 0 ? -rotation.angle : rotation.angle;
    if (order == 3)
        give(ctx, index, (double[4]){cos(angle), sin(angle), angle});
    else
        give(ctx, index, (double[4]){axis.x, axis.y, axis.z, rotation.angle});
}

static duk_ret_t get_transform(duk_context *ctx)
{
    const vr_js_cell *self = this_matrix(ctx);
    size_t n = order_of(self);
    vr_mat4 matrix = VR_IDENTITY;
    for (size_t i = 0; i < n * n; i++)
        matrix.m[in_space(i, n)] = (float)self->numbers[i];
    vr_pose pose = vr_pose_of_mat4(&matrix);
    vr_vec3 center = optional_vector(ctx, 4, n, 0);
    vr_vec3 shift = vr_sub(vr_mat4_direction(&matrix, center), center);
    const double *last = self->numbers + n * (n - 1);
    give(ctx, 0, (double[4]){last[0] + shift.x, last[1] + shift.y, last[2] + shift.z});
    give_rotation(ctx, 1, pose.rotation, n);
    give(ctx, 2, (double[4]){pose.scale.x, pose.scale.y, pose.scale.z});
    give_rotation(ctx, 3, pose.scale_orientation, n);
    return 0;
}

static void *define_rows_class(duk_context *ctx, const char *name, vr_type type, void *parent)
{
    static const char *const rows[] = {"0", "1", "2", "3"};
    vr_js_push_class(ctx, name, construct_rows, type, parent);
    for (duk_int_t row = 0; row < (type == VR_SFMatrix3d ? 3 : 4); row++)
        vr_js_add_property(ctx, (vr_js_property){rows[row], get_row, set_row, row});
    return vr_js_keep(ctx);
}

void vr_js_define_matrices(duk_context *ctx)
{
    static const vr_js_method methods[] = {
        {"setTransform", set_transform, 5, 0},
        {"getTransform", get_transform, 5, 0},
        {"inverse", invert_matrix, 0, 0},
        {"transpose", transpose, 0, 0},
        {"determinant", determinant, 0, 0},
        {"multLeft", multiply_matrices, 1, true},
        {"multRight", multiply_matrices, 1, false},
        {"multVecMatrix", js_matrix_apply, 1, ROW_TIMES_MATRIX},
        {"multMatrixVec", js_matrix_apply, 1, MATRIX_TIMES_COLUMN},
        {"multDirMatrix", js_matrix_apply, 1, ROW_TIMES_MATRIX | OF_DIRECTION},
        {"multMatrixDir", js_matrix_apply, 1, MATRIX_TIMES_COLUMN | OF_DIRECTION},
        {0},
    };
    static const vr_type types[] = {VR_SFMatrix3f, VR_SFMatrix3d, VR_SFMatrix4f, VR_SFMatrix4d};
    vr_js_classes *classes = &vr_js_engine(ctx)->classes;
    vr_js_push_object(ctx, classes->field);
    vr_js_add_methods(ctx, methods);
    void *matrix = vr_js_keep(ctx);
    for (size_t i = 0; i < VR_COUNT_OF(types); i++) {
        vr_js_push_field_class(ctx, types[i], construct_matrix, matrix);
        vr_js_add_components(ctx, vr_types[types[i]].width, NULL);
        duk_pop(ctx);
    }
    classes->matrix3_rows = define_rows_class(ctx, "X3DMatrix3", VR_SFMatrix3d, matrix);
    classes->matrix4_rows = define_rows_class(ctx, "X3DMatrix4", VR_SFMatrix4d, matrix);
    duk_get_global_literal(ctx, "X3DMatrix4");
    duk_put_global_literal(ctx, "VrmlMatrix");
}
