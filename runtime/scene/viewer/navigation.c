/* Examining and looking around. */
#include "scene/viewer/navigation.h"

#include "scene/viewer/state.h"

static const vr_vec3 rightwards = {1, 0, 0}, upwards = {0, 1, 0}, forwards = {0, 0, -1};

static vr_quat turn_about(vr_vec3 axis, float angle)
{
    return vr_quat_of((vr_rotation){axis, angle});
}

/* Many scenes leave centerOfRotation at the origin and look elsewhere. Then the middle of the picture, at the
 * depth of the content, takes its place. */
static bool find_center(vr_viewer *viewer, vr_lens *lens)
{
    vr_mat4 view = vr_lens_view_matrix(lens);
    vr_vec3 center = vr_mat4_point(&view, lens->center);
    vr_vec2 middle = vr_lens_middle(lens);
    vr_vec2 spread = vr_lens_spread(lens, vr_viewer_aspect(viewer), -center.z);
    if (center.z < 0 && fabsf(center.x - middle.x) <= spread.x && fabsf(center.y - middle.y) <= spread.y)
        return true;

    const vr_draw_list *list = vr_scene_draw_list(viewer->scene);
    if (!list)
        return false;
    float depth = 10 * lens->scale;
    vr_hit hit;
    if (vr_pointer_pick(viewer, list, (vr_vec2){(float)viewer->width / 2, (float)viewer->height / 2}, &hit)) {
        depth = hit.t;
    } else if (!vr_box_is_empty(list->box)) {
        vr_box seen = vr_box_transform(list->box, &view);
        if (seen.min.z < 0)
            depth = -(seen.min.z + vr_min(0, seen.max.z)) / 2;
    }
    lens->center =
        vr_add(lens->position, vr_quat_turn(lens->orientation, (vr_vec3){middle.x, middle.y, -depth}));
    return true;
}

static float depth_of_center(const vr_lens *lens)
{
    return vr_dot(vr_sub(lens->center, lens->position), vr_quat_turn(lens->orientation, forwards));
}

/* Turning about the vertical keeps the horizon level. A viewpoint that is rolled, or looks straight down, has
 * another idea of what is up. */
static vr_vec3 upright_axis(const vr_viewer *viewer)
{
    const vr_lens *base = &viewer->base;
    vr_vec3 own_up = vr_quat_turn(base->orientation, upwards);
    bool is_level = fabsf(vr_dot(vr_quat_turn(base->orientation, rightwards), base->up)) < 0.2F;
    return is_level && vr_dot(own_up, base->up) > 0.1F ? base->up : own_up;
}

bool vr_viewer_orbit(vr_viewer *viewer, vr_vec2 angles)
{
    vr_lens lens = vr_eye_goal(viewer);
    if (!find_center(viewer, &lens))
        return false;
    vr_vec3 axis = upright_axis(viewer);
    bool upside_down = vr_dot(vr_quat_turn(lens.orientation, upwards), axis) < 0;
    vr_quat turn = vr_quat_mul(turn_about(axis, upside_down ? angles.x : -angles.x),
                               turn_about(vr_quat_turn(lens.orientation, rightwards), -angles.y));
    lens.position = vr_add(lens.center, vr_quat_turn(turn, vr_sub(lens.position, lens.center)));
    lens.orientation = vr_quat_mul(turn, lens.orientation);
    vr_eye_move(viewer, &lens, 0);
    return true;
}

/* Moves the eye and its centre, so that what lies at the centre's depth shifts by that many pixels. */
static void slide(const vr_viewer *viewer, vr_lens *lens, vr_vec2 pixels)
{
    float pixel =
        2 * vr_lens_spread(lens, vr_viewer_aspect(viewer), depth_of_center(lens)).y / (float)viewer->height;
    vr_vec3 shift = vr_quat_turn(lens->orientation, (vr_vec3){-pixels.x * pixel, pixels.y * pixel, 0});
    lens->position = vr_add(lens->position, shift);
    lens->center = vr_add(lens->center, shift);
}

bool vr_viewer_pan(vr_viewer *viewer, vr_vec2 pixels)
{
    vr_lens lens = vr_eye_goal(viewer);
    if (!find_center(viewer, &lens))
        return false;
    slide(viewer, &lens, pixels);
    vr_eye_move(viewer, &lens, 0);
    return true;
}

/* Scales the eye and its centre about the point under the pixel, which therefore stays there. */
bool vr_viewer_zoom(vr_viewer *viewer, vr_vec2 pixel, float factor)
{
    vr_lens lens = vr_eye_goal(viewer);
    if (!find_center(viewer, &lens))
        return false;
    float depth = depth_of_center(&lens);
    float reach = lens.orthographic ? lens.window.z - lens.window.x : depth;
    if (!(factor > 0) || (factor > 1 && reach / factor < 1e-5F * vr_length(lens.center) + 1e-12F))
        return true; /* floats could not tell the eye from its centre any nearer */

    vr_camera camera = vr_lens_camera(&lens, viewer->width, viewer->height, VR_EMPTY_BOX, 1);
    vr_vec3 fixed = vr_ray_at(vr_camera_ray(&camera, pixel), depth);
    lens.position = vr_lerp3(fixed, lens.position, 1 / factor);
    lens.center = vr_lerp3(fixed, lens.center, 1 / factor);
    if (lens.orthographic) {
        vr_vec3 back = vr_scale(vr_quat_turn(lens.orientation, forwards), depth / factor - depth);
        lens.position = vr_add(lens.position, back);
        lens.window = (vr_vec4){lens.window.x / factor, lens.window.y / factor, lens.window.z / factor,
                                lens.window.w / factor};
    }
    vr_eye_move(viewer, &lens, 0);
    return true;
}

void vr_viewer_look(vr_viewer *viewer, vr_vec2 angles)
{
    const float steepest = 1.5F;
    vr_lens lens = vr_eye_goal(viewer);
    float pitch = asinf(vr_clamp(vr_dot(vr_quat_turn(lens.orientation, forwards), lens.up), -1, 1));
    float rise = vr_clamp(pitch - angles.y, vr_min(pitch, -steepest), vr_max(pitch, steepest)) - pitch;
    lens.orientation = vr_quat_mul(turn_about(lens.up, -angles.x),
                                   vr_quat_mul(lens.orientation, turn_about(rightwards, rise)));
    vr_eye_move(viewer, &lens, 0);
}

bool vr_viewer_view_all(vr_viewer *viewer, float seconds)
{
    const vr_draw_list *list = vr_scene_draw_list(viewer->scene);
    if (!list)
        return false;
    vr_lens goal = vr_eye_goal(viewer);
    goal = vr_lens_framing(&goal, vr_viewer_aspect(viewer), list->box);
    viewer->glide.duration = 0;
    vr_eye_move(viewer, &goal, seconds);
    return true;
}

void vr_viewer_reset(vr_viewer *viewer, float seconds)
{
    viewer->glide.duration = 0;
    viewer->walker.falling = false;
    vr_eye_move(viewer, &viewer->base, seconds);
}
