#include "scene/viewer/camera.h"

#include "scene/viewer/bindable.h"

static const vr_vec3 forward = {0, 0, -1};

vr_lens vr_lens_default(void)
{
    return (vr_lens){.position = {0, 0, 10},
                     .orientation = {0, 0, 0, 1},
                     .up = {0, 1, 0},
                     .scale = 1,
                     .angle = VR_PI_F / 4,
                     .window = {-1, -1, 1, 1}};
}

static vr_vec4 scaled_window(vr_vec4 window, float by)
{
    return (vr_vec4){window.x * by, window.y * by, window.z * by, window.w * by};
}

static vr_quat unit_quat(vr_quat q)
{
    float length = sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (vr_quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

vr_quat vr_quat_in(const vr_mat4 *matrix, vr_quat orientation)
{
    vr_vec3 up = vr_mat4_direction(matrix, vr_quat_turn(orientation, (vr_vec3){0, 1, 0}));
    vr_vec3 z = vr_unit(vr_mat4_direction(matrix, vr_quat_turn(orientation, (vr_vec3){0, 0, 1})));
    vr_vec3 x = vr_unit(vr_cross(up, z));
    vr_vec3 y = vr_cross(z, x);
    const vr_quat forms[] = {{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
                             {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                             {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                             {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x}};
    const float weights[] = {forms[0].w, forms[1].x, forms[2].y, forms[3].z};
    size_t best = 0;
    for (size_t i = 1; i < VR_COUNT_OF(forms); i++)
        if (weights[i] > weights[best])
            best = i;
    return unit_quat(forms[best]);
}

vr_lens vr_lens_of(const vr_node *viewpoint, const vr_mat4 *matrix)
{
    const vr_viewpoint *self = (const vr_viewpoint *)viewpoint;
    vr_lens lens = vr_lens_default();
    vr_role_of(viewpoint)->bindable->project(viewpoint, &lens);

    lens.position = vr_mat4_point(matrix, self->position);
    lens.orientation = vr_quat_in(matrix, vr_quat_of(self->orientation));
    lens.center = vr_mat4_point(matrix, self->centerOfRotation);
    lens.up = vr_unit(vr_mat4_direction(matrix, lens.up));
    lens.scale = cbrtf(fabsf(vr_mat4_determinant(matrix)));
    if (!(lens.scale > 0))
        lens.scale = 1;
    lens.window = scaled_window(lens.window, lens.scale);
    lens.near = vr_max(0, self->nearDistance) * lens.scale;
    lens.far = vr_max(0, self->farDistance) * lens.scale;
    if (vr_lens_is_finite(&lens))
        return lens;

    vr_node_warn(viewpoint, "its place is not finite, so the default view is shown; check its position, its "
                            "orientation and the Transforms around it");
    return vr_lens_default();
}

static float depth_of_center(const vr_lens *lens)
{
    float depth = vr_length(vr_sub(lens->center, lens->position));
    return depth > 0 ? depth : lens->scale;
}

/* The same lens with the other projection, showing as much at its centre of rotation. */
static vr_lens reprojected(vr_lens lens, bool orthographic)
{
    if (orthographic && !lens.orthographic) {
        lens.window = scaled_window((vr_vec4){-1, -1, 1, 1}, depth_of_center(&lens) * tanf(lens.angle / 2));
    } else if (!orthographic && lens.orthographic) {
        float side = vr_min(lens.window.z - lens.window.x, lens.window.w - lens.window.y);
        lens.angle = vr_clamp(2 * atanf(side / 2 / depth_of_center(&lens)), 1e-4F, 3);
    }
    lens.orthographic = orthographic;
    return lens;
}

vr_lens vr_lens_blend(const vr_lens *from, const vr_lens *to, float fraction)
{
    if (!(fraction > 0))
        return *from;
    if (fraction >= 1)
        return *to;

    vr_lens a = reprojected(*from, to->orthographic);
    vr_lens lens = *to;
    lens.position = vr_lerp3(a.position, to->position, fraction);
    lens.orientation = vr_quat_slerp(a.orientation, to->orientation, fraction);
    lens.center = vr_lerp3(a.center, to->center, fraction);
    lens.scale = vr_lerp(a.scale, to->scale, fraction);
    lens.angle = vr_lerp(a.angle, to->angle, fraction);
    lens.window =
        (vr_vec4){vr_lerp(a.window.x, to->window.x, fraction), vr_lerp(a.window.y, to->window.y, fraction),
                  vr_lerp(a.window.z, to->window.z, fraction), vr_lerp(a.window.w, to->window.w, fraction)};
    lens.near = lens.far = 0;
    return vr_lens_is_finite(&lens) ? lens : *to;
}

vr_lens vr_lens_moved(const vr_lens *lens, const vr_offset *offset)
{
    vr_lens moved = *lens;
    moved.position =
        vr_add(lens->position, vr_quat_turn(lens->orientation, vr_scale(offset->position, lens->scale)));
    moved.center =
        vr_add(lens->center, vr_quat_turn(lens->orientation, vr_scale(offset->center, lens->scale)));
    moved.orientation = vr_quat_mul(lens->orientation, offset->orientation);
    moved.window = scaled_window(lens->window, offset->zoom);
    return vr_lens_is_finite(&moved) ? moved : *lens;
}

vr_offset vr_lens_offset(const vr_lens *lens, const vr_lens *moved)
{
    vr_quat back = vr_quat_inverse(lens->orientation);
    bool zooms = lens->orthographic && moved->orthographic;
    return (vr_offset){
        .position = vr_scale(vr_quat_turn(back, vr_sub(moved->position, lens->position)), 1 / lens->scale),
        .orientation = unit_quat(vr_quat_mul(back, moved->orientation)),
        .center = vr_scale(vr_quat_turn(back, vr_sub(moved->center, lens->center)), 1 / lens->scale),
        .zoom = zooms ? (moved->window.z - moved->window.x) / (lens->window.z - lens->window.x) : 1};
}

enum { LENS_NUMBERS = 22 };

typedef struct lens_numbers {
    float at[LENS_NUMBERS];
} lens_numbers;

static lens_numbers numbers_of(const vr_lens *l)
{
    return (lens_numbers){{l->position.x,    l->position.y,
                           l->position.z,    l->orientation.x,
                           l->orientation.y, l->orientation.z,
                           l->orientation.w, l->center.x,
                           l->center.y,      l->center.z,
                           l->up.x,          l->up.y,
                           l->up.z,          l->scale,
                           l->angle,         l->window.x,
                           l->window.y,      l->window.z,
                           l->window.w,      l->near,
                           l->far,           l->orthographic ? 1.0F : 0.0F}};
}

bool vr_lens_is_finite(const vr_lens *lens)
{
    lens_numbers numbers = numbers_of(lens);
    for (size_t i = 0; i < LENS_NUMBERS; i++)
        if (!isfinite(numbers.at[i]))
            return false;
    return lens->window.z > lens->window.x && lens->window.w > lens->window.y;
}

bool vr_lens_equal(const vr_lens *a, const vr_lens *b)
{
    lens_numbers first = numbers_of(a);
    lens_numbers second = numbers_of(b);
    for (size_t i = 0; i < LENS_NUMBERS; i++)
        if (first.at[i] != second.at[i])
            return false;
    return true;
}

vr_mat4 vr_lens_matrix(const vr_lens *lens)
{
    vr_mat4 matrix = vr_mat4_of_quat(lens->orientation);
    matrix.m[12] = lens->position.x;
    matrix.m[13] = lens->position.y;
    matrix.m[14] = lens->position.z;
    return matrix;
}

vr_mat4 vr_lens_view_matrix(const vr_lens *lens)
{
    vr_mat4 turn = vr_mat4_of_quat(vr_quat_inverse(lens->orientation));
    vr_mat4 shift = vr_mat4_translation(vr_scale(lens->position, -1));
    return vr_mat4_mul(&turn, &shift);
}

vr_vec2 vr_lens_spread(const vr_lens *lens, float aspect, float depth)
{
    vr_vec2 least = {(lens->window.z - lens->window.x) / 2, (lens->window.w - lens->window.y) / 2};
    if (!lens->orthographic)
        least.x = least.y = depth * tanf(lens->angle / 2);
    return least.x > least.y * aspect ? (vr_vec2){least.x, least.x / aspect}
                                      : (vr_vec2){least.y * aspect, least.y};
}

vr_vec2 vr_lens_middle(const vr_lens *lens)
{
    if (!lens->orthographic)
        return (vr_vec2){0, 0};
    return (vr_vec2){(lens->window.x + lens->window.z) / 2, (lens->window.y + lens->window.w) / 2};
}

vr_lens vr_lens_framing(const vr_lens *lens, float aspect, vr_box box)
{
    const float margin = 1.12F;
    if (vr_box_is_empty(box))
        return *lens;

    vr_lens framing = *lens;
    framing.center = vr_lerp3(box.min, box.max, 0.5F);
    vr_vec3 half = vr_sub(box.max, framing.center);
    vr_vec2 spread = vr_lens_spread(lens, aspect, 1);
    vr_quat back = vr_quat_inverse(lens->orientation);
    float distance = 0;
    float zoom = 0;
    for (unsigned i = 0; i < 8; i++) {
        vr_vec3 corner = vr_quat_turn(back, vr_box_corner(half, i));
        float reach = margin * vr_max(fabsf(corner.x) / spread.x, fabsf(corner.y) / spread.y);
        zoom = vr_max(zoom, reach);
        distance = vr_max(distance, corner.z + reach);
    }
    if (!(zoom > 0))
        return *lens;

    if (lens->orthographic) {
        framing.window = scaled_window(lens->window, zoom);
        distance = 3 * vr_length(half);
    }
    vr_vec2 middle = vr_lens_middle(&framing);
    vr_vec3 to_center = vr_add((vr_vec3){middle.x, middle.y, 0}, vr_scale(forward, distance));
    framing.position = vr_sub(framing.center, vr_quat_turn(lens->orientation, to_center));
    return vr_lens_is_finite(&framing) ? framing : *lens;
}

/* Depth is precise when the near plane is far away, so it goes as far as it can without cutting. */
static vr_vec2 choose_depths(const vr_lens *lens, vr_box seen, float clearance)
{
    float nearest = -seen.max.z;
    float farthest = vr_min(-seen.min.z, 1e30F);
    if (vr_box_is_empty(seen) || !(farthest > 0)) {
        nearest = 0;
        farthest = 1000 * lens->scale;
    }

    float far = lens->far > 0 ? lens->far : farthest * 1.25F;
    float near = vr_min(nearest, far) * 0.75F;
    if (lens->orthographic)
        near = vr_max(0, near);
    else
        near = vr_max(near, vr_clamp(clearance, far * 1e-9F, far / 2000));
    if (lens->near > 0)
        near = lens->near;
    return (vr_vec2){near, far > near ? far : near * 2 + 1};
}

vr_camera vr_lens_camera(const vr_lens *lens, uint32_t width, uint32_t height, vr_box content,
                         float clearance)
{
    vr_camera camera = {.to_world = vr_lens_matrix(lens),
                        .from_world = vr_lens_view_matrix(lens),
                        .orthographic = lens->orthographic,
                        .width = width,
                        .height = height};
    vr_box seen = vr_box_is_empty(content) ? content : vr_box_transform(content, &camera.from_world);
    vr_vec2 depths = choose_depths(lens, seen, clearance);
    float aspect = (float)width / (float)height;
    vr_vec2 spread = vr_lens_spread(lens, aspect, 1);
    if (!lens->orthographic) {
        camera.projection = vr_mat4_perspective(2 * atanf(spread.y), aspect, depths.x, depths.y);
        return camera;
    }

    vr_vec2 middle = vr_lens_middle(lens);
    float span = depths.y - depths.x;
    camera.projection =
        (vr_mat4){{1 / spread.x, 0, 0, 0, 0, 1 / spread.y, 0, 0, 0, 0, -2 / span, 0, -middle.x / spread.x,
                   -middle.y / spread.y, -(depths.x + depths.y) / span, 1}};
    return camera;
}

vr_ray vr_camera_ray(const vr_camera *camera, vr_vec2 pixel)
{
    const float *m = camera->projection.m;
    vr_vec3 across = {(2 * pixel.x / (float)camera->width - 1 - m[12]) / m[0],
                      (1 - 2 * pixel.y / (float)camera->height - m[13]) / m[5], 0};
    vr_ray ray =
        camera->orthographic ? (vr_ray){across, forward} : (vr_ray){{0, 0, 0}, vr_add(across, forward)};
    return vr_ray_transform(ray, &camera->to_world);
}

vr_vec2 vr_camera_depths(const vr_camera *camera)
{
    const float *m = camera->projection.m;
    if (camera->orthographic)
        return (vr_vec2){(m[14] + 1) / m[10], (m[14] - 1) / m[10]};
    return (vr_vec2){m[14] / (m[10] - 1), m[10] < -1 ? m[14] / (m[10] + 1) : INFINITY};
}
