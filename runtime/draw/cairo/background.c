/* The background: one colour, or else an image of the sky, the ground and the panorama. */
#include "draw/cairo/painter.h"
#include "scene/viewer/environment_blend.h"

#define LONGEST_SIDE 2048.0f

static vr_vec3 with_panorama(const vr_background *background, vr_vec3 d, vr_vec3 behind)
{
    /* Each side's x to the right, y upward, and distance. */
    const vr_vec3 on_sides[] = {{d.z, d.y, d.x},   {-d.z, d.y, -d.x}, {d.x, d.z, d.y},
                                {d.x, -d.z, -d.y}, {-d.x, d.y, d.z},  {d.x, d.y, -d.z}};
    size_t side = 0;
    for (size_t i = 1; i < VR_COUNT_OF(on_sides); i++)
        side = on_sides[i].z > on_sides[side].z ? i : side;
    if (!background->panorama[side])
        return behind;
    vr_vec3 p = on_sides[side];
    vr_vec4 texel = vr_texture_sample(&(vr_texture){.image = background->panorama[side]},
                                      (vr_vec2){(1 + p.x / p.z) / 2, (1 + p.y / p.z) / 2}, true);
    return vr_lerp3(behind, (vr_vec3){texel.x, texel.y, texel.z}, texel.w);
}

static vr_vec4 color_toward(const vr_background *background, vr_vec3 direction)
{
    float angle = atan2f(hypotf(direction.x, direction.z), direction.y);
    vr_vec3 color = with_panorama(background, direction, vr_background_color(background, angle));
    return (vr_vec4){color.x, color.y, color.z, 1 - vr_clamp(background->transparency, 0, 1)};
}

static bool is_one_color(const vr_background *background)
{
    for (size_t i = 0; i < VR_COUNT_OF(background->panorama); i++)
        if (background->panorama[i])
            return false;
    return background->sky_count <= 1 && background->ground_count <= 1;
}

static bool set_sky(vr_painter *painter)
{
    const vr_camera *camera = &painter->pass->camera;
    const vr_background *background = painter->pass->background;
    vr_vec2 size = {(float)camera->width, (float)camera->height};
    const float *m = camera->projection.m;

    float scale = vr_min(1, LONGEST_SIDE / vr_max(size.x, size.y));
    size_t width = (size_t)ceilf(size.x * scale);
    size_t height = (size_t)ceilf(size.y * scale);
    vr_bitmap bitmap;
    if (!vr_bitmap_create(&bitmap, width, height))
        return false;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            vr_vec3 ray = {((float)(2 * x + 1) / (float)width - 1 + m[8]) / m[0],
                           (1 - (float)(2 * y + 1) / (float)height + m[9]) / m[5], -1};
            vr_bitmap_set(&bitmap, x, y, color_toward(background, vr_mat4_direction(&camera->to_world, ray)));
        }
    }
    cairo_matrix_t matrix;
    cairo_matrix_init_scale(&matrix, (double)width / size.x, (double)height / size.y);
    vr_bitmap_set_as_source(&bitmap, painter->cairo, &matrix);
    return true;
}

bool vr_paint_background(vr_painter *painter)
{
    const vr_background *background = painter->pass->background;
    if (background->transparency >= 1)
        return true;
    if (is_one_color(background))
        vr_set_color(painter->cairo, color_toward(background, (vr_vec3){0, 1, 0}));
    else if (!set_sky(painter))
        return false;
    cairo_paint(painter->cairo);
    return true;
}
