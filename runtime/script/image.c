/* SFImage. */
#include "script/classes.h"

typedef enum image_member { WIDTH, HEIGHT, COMPONENTS } image_member;

static int32_t *measure_of(vr_js_cell *cell, image_member which)
{
    vr_field_image *image = vr_js_storage(cell);
    return which == WIDTH ? &image->width : which == HEIGHT ? &image->height : &image->components;
}

static vr_js_cell *push_pixels(duk_context *ctx, vr_js_cell *image)
{
    vr_js_cell *pixels = vr_js_push_cell(ctx, VR_MFInt32, NULL);
    vr_js_cell_set_parent(pixels, image, 0);
    return pixels;
}

/* Gives it a pixel for each place. */
static void fit_pixels(duk_context *ctx, vr_js_cell *cell)
{
    const vr_field_image *image = vr_js_storage(cell);
    size_t count = image->width > 0 && image->height > 0 ? (size_t)image->width * (size_t)image->height : 0;
    vr_js_resize(ctx, push_pixels(ctx, cell), count);
    duk_pop(ctx);
}

static void assign_pixels(duk_context *ctx, vr_js_cell *cell, duk_idx_t index)
{
    vr_any scratch;
    const void *pixels = vr_js_to_value(ctx, index, VR_MFInt32, &scratch);
    vr_value_assign(VR_MFInt32, &((vr_field_image *)vr_js_storage(cell))->pixels, pixels);
}

static duk_ret_t construct_image(duk_context *ctx)
{
    duk_set_top(ctx, 4);
    vr_js_cell *cell = vr_js_push_cell(ctx, VR_SFImage, NULL);
    for (image_member which = WIDTH; which <= COMPONENTS; which++)
        *measure_of(cell, which) = duk_to_int32(ctx, (duk_idx_t)which);
    assign_pixels(ctx, cell, 3);
    fit_pixels(ctx, cell);
    vr_js_cell_charge(ctx, cell, cell->value.SFImage.pixels.count);
    return 1;
}

static duk_ret_t get_measure(duk_context *ctx)
{
    duk_push_int(ctx, *measure_of(vr_js_this(ctx, VR_SFImage), (image_member)duk_get_current_magic(ctx)));
    return 1;
}

static duk_ret_t set_measure(duk_context *ctx)
{
    int32_t number = duk_to_int32(ctx, 0);
    vr_js_cell *self = vr_js_this(ctx, VR_SFImage);
    *measure_of(self, (image_member)duk_get_current_magic(ctx)) = number;
    fit_pixels(ctx, self);
    vr_js_edited(ctx, self);
    return 0;
}

static duk_ret_t get_array(duk_context *ctx)
{
    push_pixels(ctx, vr_js_this(ctx, VR_SFImage));
    return 1;
}

static duk_ret_t set_array(duk_context *ctx)
{
    vr_js_cell *self = vr_js_this(ctx, VR_SFImage);
    assign_pixels(ctx, self, 0);
    vr_js_edited(ctx, self);
    return 0;
}

void vr_js_define_image(duk_context *ctx)
{
    static const vr_js_property properties[] = {
        {"width", get_measure, set_measure, WIDTH},     {"x", get_measure, set_measure, WIDTH},
        {"height", get_measure, set_measure, HEIGHT},   {"y", get_measure, set_measure, HEIGHT},
        {"comp", get_measure, set_measure, COMPONENTS}, {"array", get_array, set_array, 0},
    };
    vr_js_push_field_class(ctx, VR_SFImage, construct_image, NULL);
    for (size_t i = 0; i < VR_COUNT_OF(properties); i++)
        vr_js_add_property(ctx, properties[i]);
    duk_pop(ctx);
}
