/* Decides the passes of a frame. */
#include "scene/frame.h"

#include "scene/state.h"
#include "scene/viewer/viewer.h"

/* A background is infinitely far away, so only rotations count, and a parallel view would see one point of
 * it. That view gets a perspective of 45 degrees. */
static vr_pass background_pass(vr_pass pass, const vr_background *background)
{
    vr_camera *camera = &pass.camera;
    if (camera->orthographic)
        camera->projection =
            vr_mat4_perspective(VR_PI_F / 4, (float)camera->width / (float)camera->height, 1, 2);
    camera->orthographic = false;

    vr_quat rotation = vr_quat_of(vr_pose_of_mat4(&background->matrix).rotation);
    vr_mat4 to_world = vr_mat4_of_quat(rotation);
    vr_mat4 from_world = vr_mat4_of_quat(vr_quat_inverse(rotation));
    if (vr_mat4_is_finite(&to_world)) {
        camera->from_world = vr_mat4_mul(&camera->from_world, &to_world);
        camera->to_world = vr_mat4_mul(&from_world, &camera->to_world);
    }
    pass.background = background;
    /* A host's framebuffer may be shown with no heed of its alpha. */
    pass.is_premultiplied = pass.target.id != VR_HOST_TARGET;
    pass.items = (vr_index_range){0};
    return pass;
}

const vr_frame *vr_scene_frame(vr_scene *scene, vr_frame_options options)
{
    const vr_draw_list *list = vr_scene_draw_list(scene);
    if (!list)
        return NULL;
    vr_camera camera = vr_viewer_camera(scene->viewer, list->box);
    vr_frame *frame = &scene->state->frame;
    frame->list = list;
    frame->output = (vr_pass_target){options.target, camera.width, camera.height, options.samples};
    frame->passes.count = 0;
    frame->background = list->background;
    if (options.is_opaque)
        frame->background.transparency = 0;

    vr_pass pass = {.camera = camera, .target = frame->output, .items = {0, (uint32_t)list->items.count}};
    if ((options.is_overlay || VR_PUSH(frame->passes, background_pass(pass, &frame->background))) &&
        VR_PUSH(frame->passes, pass))
        return frame;
    vr_out_of_memory(scene->graph->log);
    return NULL;
}
