/* SFVec2f to SFVec4d, SFColor and SFColorRGBA. */
#include "script/classes.h"

typedef enum operation { ADD, SUBTRACT, TIMES, OVER } operation;

static duk_ret_t construct_vector(duk_context *ctx)
{
    vr_type type = (vr_type)duk_get_current_magic(ctx);
    double numbers[4];
    vr_js_tuple_from_arguments(ctx, type, numbers);
    return vr_js_return_tuple(ctx, type, numbers, NULL);
}

static size_t cell_width(const vr_js_cell *cell)
{
    return vr_types[cell->type].width;
}

/* With another vector, or with a number for each component. */
static duk_ret_t combine(duk_context *ctx)
{
    const vr_js_cell *self = vr_js_this_tuple(ctx, 2, 4);
    operation how = (operation)duk_get_current_magic(ctx);
    double b[4];
    if (how == ADD || how == SUBTRACT || vr_js_cell_at(ctx, 0))
        vr_js_tuple_at(ctx, 0, self->type, b);
    else
        b[0] = b[1] = b[2] = b[3] = duk_to_number(ctx, 0);
    for (size_t i = 0; i < cell_width(self); i++) {
        double a = self->numbers[i];
        b[i] = how == ADD ? a + b[i] : how == SUBTRACT ? a - b[i] : how == TIMES ? a * b[i] : a / b[i];
    }
    return vr_js_return_tuple(ctx, self->type, b, NULL);
}

static double dot_product(const double *a, const double *b, size_t width)
{
    double sum = 0;
    for (size_t i = 0; i < width; i++)
        sum += a[i] * b[i];
    return sum;
}

static double cell_length(const vr_js_cell *cell)
{
    return sqrt(dot_product(cell->numbers, cell->numbers, cell_width(cell)));
}

static duk_ret_t return_divided(duk_context *ctx, const vr_js_cell *self, double divisor)
{
    double result[4];
    for (size_t i = 0; i < cell_width(self); i++)
        result[i] = self->numbers[i] == 0 ? 0 : self->numbers[i] / divisor;
    return vr_js_return_tuple(ctx, self->type, result, NULL);
}

static duk_ret_t negate(duk_context *ctx)
{
    return return_divided(ctx, vr_js_this_tuple(ctx, 2, 4), -1);
}

static duk_ret_t normalize(duk_context *ctx)
{
    const vr_js_cell *self = vr_js_this_tuple(ctx, 2, 4);
    return return_divided(ctx, self, cell_length(self));
}

static duk_ret_t length(duk_context *ctx)
{
    duk_push_number(ctx, cell_length(vr_js_this_tuple(ctx, 2, 4)));
    return 1;
}

static duk_ret_t js_dot(duk_context *ctx)
{
    const vr_js_cell *self = vr_js_this_tuple(ctx, 2, 4);
    double other[4];
    vr_js_tuple_at(ctx, 0, self->type, other);
    duk_push_number(ctx, dot_product(self->numbers, other, cell_width(self)));
    return 1;
}

static duk_ret_t js_distance(duk_context *ctx)
{
    combine(ctx);
    duk_push_number(ctx, cell_length(vr_js_cell_at(ctx, -1)));
    return 1;
}

static duk_ret_t lerp(duk_context *ctx)
{
    const vr_js_cell *self = vr_js_this_tuple(ctx, 2, 4);
    double fraction = duk_to_number(ctx, 1);
    double result[4];
    vr_js_tuple_at(ctx, 0, self->type, result);
    for (size_t i = 0; i < cell_width(self); i++)
        result[i] = self->numbers[i] + fraction * (result[i] - self->numbers[i]);
    return vr_js_return_tuple(ctx, self->type, result, NULL);
}

static duk_ret_t cross(duk_context *ctx)
{
    const vr_js_cell *self = vr_js_this_tuple(ctx, 3, 3);
    const double *a = self->numbers;
    double b[3];
    vr_js_tuple_at(ctx, 0, self->type, b);
    double result[3] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    return vr_js_return_tuple(ctx, self->type, result, NULL);
}

/* The standard gives the hue no unit. It is in radians here, as all of X3D's angles are. */
static duk_ret_t get_hsv(duk_context *ctx)
{
    const vr_js_cell *self = vr_js_this_tuple(ctx, 3, 4);
    const double *c = self->numbers;
    double most = fmax(c[0], fmax(c[1], c[2]));
    double spread = most - fmin(c[0], fmin(c[1], c[2]));
    size_t top = c[0] == most ? 0 : c[1] == most ? 1 : 2;
    double sector = spread > 0 ? 2 * (double)top + (c[(top + 1) % 3] - c[(top + 2) % 3]) / spread : 0;
    double hsv[4] = {fmod(sector + 6, 6) * VR_PI / 3, most > 0 ? spread / most : 0, most, c[3]};
    duk_push_array(ctx);
    for (duk_uarridx_t i = 0; i < (duk_uarridx_t)duk_get_current_magic(ctx); i++) {
        duk_push_number(ctx, hsv[i]);
        duk_put_prop_index(ctx, -2, i);
    }
    return 1;
}

static duk_ret_t set_hsv(duk_context *ctx)
{
    size_t count = (size_t)duk_get_current_magic(ctx);
    double sector = fmod(duk_to_number(ctx, 0) * 3 / VR_PI, 6) + 6;
    double saturation = duk_to_number(ctx, 1);
    double value = duk_to_number(ctx, 2);
    double colour[4] = {[3] = duk_to_number(ctx, 3)};
    for (int i = 0; i < 3; i++) {
        double phase = fmod(sector + 5 - 2 * i, 6);
        colour[i] = value * (1 - saturation * fmax(0, fmin(1, fmin(phase, 4 - phase))));
    }
    vr_js_set_numbers(ctx, vr_js_this_tuple(ctx, count, 4), colour, 0, count);
    return 0;
}

void vr_js_define_vectors(duk_context *ctx)
{
    static const vr_js_method arithmetic[] = {
        {"add", combine, 1, ADD},
        {"subtract", combine, 1, SUBTRACT},
        {"multiply", combine, 1, TIMES},
        {"divide", combine, 1, OVER},
        {"multVec", combine, 1, TIMES},
        {"divVec", combine, 1, OVER},
        {"negate", negate, 0, 0},
        {"normalize", normalize, 0, 0},
        {"length", length, 0, 0},
        {"dot", js_dot, 1, 0},
        {"cross", cross, 1, 0},
        {"distance", js_distance, 1, SUBTRACT},
        {"lerp", lerp, 2, 0},
        {0},
    };
    static const vr_js_method colour_methods[] = {
        {"getHSV", get_hsv, 0, 3},
        {"setHSV", set_hsv, 4, 3},
        {"getHSVA", get_hsv, 0, 4},
        {"setHSVA", set_hsv, 4, 4},
        {0},
    };
    static const vr_type types[] = {VR_SFVec2f, VR_SFVec3f, VR_SFVec4f, VR_SFVec2d,
                                    VR_SFVec3d, VR_SFVec4d, VR_SFColor, VR_SFColorRGBA};
    static const char *const axes[] = {"x", "y", "z", "w"};
    static const char *const channels[] = {"r", "g", "b", "a"};

    vr_js_push_object(ctx, vr_js_engine(ctx)->classes.field);
    vr_js_add_methods(ctx, arithmetic);
    void *vector = vr_js_keep(ctx);
    for (size_t i = 0; i < VR_COUNT_OF(types); i++) {
        bool is_colour = types[i] == VR_SFColor || types[i] == VR_SFColorRGBA;
        vr_js_push_field_class(ctx, types[i], construct_vector, vector);
        vr_js_add_components(ctx, vr_types[types[i]].width, is_colour ? channels : axes);
        if (is_colour)
            vr_js_add_methods(ctx, colour_methods);
        duk_pop(ctx);
    }
}
