#include "scene/viewer/state.h"

vr_viewer *vr_viewer_create(vr_scene *scene)
{
    vr_viewer *viewer = calloc(1, sizeof *viewer);
    if (!viewer)
        return NULL;
    viewer->scene = scene;
    viewer->graph = scene->graph;
    viewer->width = 640;
    viewer->height = 480;
    viewer->free_offset = VR_NO_CAMERA_OFFSET;
    viewer->base = viewer->eye = vr_camera_params_default();
    return viewer;
}

void vr_viewer_free(vr_viewer *viewer)
{
    if (!viewer)
        return;
    for (size_t i = 0; i < viewer->deferred.count; i++)
        vr_node_release_weak(viewer->deferred.items[i].node);
    VR_FREE(viewer->deferred);
    vr_stacks_free(viewer);
    vr_picker_free(&viewer->picker);
    vr_pointer_free(&viewer->pointer);
    vr_sensors_free(&viewer->sensors);
    vr_walker_free(&viewer->walker);
    vr_buffer_free(&viewer->link);
    vr_buffer_free(&viewer->link_viewpoint);
    free(viewer);
}

bool vr_weak_nodes_add(vr_weak_nodes *nodes, vr_node *node)
{
    if (!VR_PUSH(*nodes, node))
        return vr_out_of_memory(node->graph->log);
    vr_node_retain_weak(node);
    return true;
}

void vr_weak_nodes_clear(vr_weak_nodes *nodes)
{
    for (size_t i = 0; i < nodes->count; i++)
        vr_node_release_weak(nodes->items[i]);
    nodes->count = 0;
}

static void send_if_new(vr_node *node, bool *output, bool state)
{
    if (*output != state) {
        *output = state;
        vr_send(node, output);
    }
}

void vr_viewer_send_state(vr_node *node, bool *output, bool state)
{
    vr_viewer *viewer = node->graph->scene->viewer;
    for (size_t i = 0; i < viewer->deferred.count; i++) {
        if (viewer->deferred.items[i].output == output) {
            viewer->deferred.items[i].state = state;
            return;
        }
    }
    if (*output == state || vr_may_send(node, output))
        send_if_new(node, output, state);
    else if (VR_PUSH(viewer->deferred, (vr_deferred_state){node, output, state}))
        vr_node_retain_weak(node);
    else
        vr_out_of_memory(viewer->graph->log);
}

static void send_deferred_states(vr_viewer *viewer)
{
    for (size_t i = 0; i < viewer->deferred.count; i++) {
        vr_deferred_state deferred = viewer->deferred.items[i];
        if (vr_node_is_live(deferred.node))
            send_if_new(deferred.node, deferred.output, deferred.state);
        vr_node_release_weak(deferred.node);
    }
    viewer->deferred.count = 0;
}

void vr_viewer_begin_tick(vr_viewer *viewer)
{
    if (!viewer->started) {
        viewer->started = true;
        viewer->first_stamp = viewer->graph->stamp;
        vr_stacks_bind_first(viewer);
        return; /* input waits until there is something to point at */
    }
    if (viewer->link.length > 0) {
        vr_buffer_clear(&viewer->link);
        vr_buffer_clear(&viewer->link_viewpoint);
    }
    send_deferred_states(viewer);
    vr_stacks_drop_dead(viewer);
    if (viewer->must_bind_first) {
        viewer->must_bind_first = false;
        viewer->free_offset = VR_NO_CAMERA_OFFSET;
        vr_stacks_bind_first(viewer);
    }
    vr_walker_report(&viewer->walker);
    vr_pointer_take_input(viewer);
    vr_sensors_take_keys(viewer);
}

void vr_viewer_begin_world(vr_viewer *viewer)
{
    viewer->must_bind_first = true;
}

void vr_viewer_end_tick(vr_viewer *viewer)
{
    vr_viewer_update_camera(viewer);
    vr_viewer_keep_origin_near(viewer);
    vr_sensors_observe(viewer);
    vr_pointer_follow_scene(viewer);
}

bool vr_viewer_needs_tick(const vr_viewer *viewer)
{
    return viewer->deferred.count > 0 || viewer->must_bind_first || viewer->walker.stale ||
           vr_viewer_camera_is_stale(viewer) || vr_stacks_have_dead(viewer) ||
           vr_pointer_needs_tick(viewer) || vr_sensors_need_tick(viewer);
}

void vr_viewer_resize(vr_viewer *viewer, uint32_t width, uint32_t height)
{
    if (width == 0 || height == 0 || (width == viewer->width && height == viewer->height))
        return;
    viewer->width = width;
    viewer->height = height;
    viewer->sensors.stale = true;
    vr_scene_camera_changed(viewer->scene);
}

vr_navigation vr_viewer_navigation(const vr_viewer *viewer)
{
    vr_navigation navigation = vr_navigation_default();
    const vr_node *info = vr_viewer_bound(viewer, VR_STACK_NAVIGATION);
    if (info)
        vr_role_of(info)->bindable->navigation(info, &navigation);
    else if (viewer->graph->version == VR_VRML97)
        navigation.type = VR_NAVIGATION_WALK;
    return navigation;
}

vr_camera_params vr_viewer_camera_params(const vr_viewer *viewer)
{
    vr_camera_params params = viewer->eye;
    if (!(params.far > 0))
        params.far = vr_viewer_navigation(viewer).visibility_limit * params.scale;
    return params;
}

float vr_viewer_aspect(const vr_viewer *viewer)
{
    return (float)viewer->width / (float)viewer->height;
}

vr_mat4 vr_viewer_eye_to_world(const vr_viewer *viewer)
{
    return vr_camera_params_matrix(&viewer->eye);
}

vr_camera vr_viewer_camera(const vr_viewer *viewer, vr_box content)
{
    vr_navigation navigation = vr_viewer_navigation(viewer);
    vr_camera_params params = vr_viewer_camera_params(viewer);
    float clearance = navigation.radius > 0 ? navigation.radius / 2 * params.scale : INFINITY;
    if (!params.orthographic && vr_viewer_aspect(viewer) < viewer->least_aspect)
        params.angle =
            2 * atanf(tanf(params.angle / 2) * viewer->least_aspect / vr_max(vr_viewer_aspect(viewer), 1));
    return vr_camera_of_params(&params, viewer->width, viewer->height, content, clearance);
}

void vr_viewer_widen(vr_viewer *viewer, float aspect)
{
    if (aspect > viewer->least_aspect) {
        viewer->least_aspect = aspect;
        vr_scene_camera_changed(viewer->scene);
    }
}

void vr_viewer_request_scene(vr_viewer *viewer, const char *path, const char *fragment)
{
    vr_buffer_clear(&viewer->link);
    vr_buffer_clear(&viewer->link_viewpoint);
    vr_buffer_add(&viewer->link, path);
    vr_buffer_add(&viewer->link_viewpoint, fragment);
    if (viewer->link.failed || viewer->link_viewpoint.failed) {
        vr_buffer_free(&viewer->link);
        vr_buffer_free(&viewer->link_viewpoint);
        vr_out_of_memory(viewer->graph->log);
    }
}

const char *vr_viewer_requested_scene(const vr_viewer *viewer, const char **fragment)
{
    *fragment = vr_buffer_chars(&viewer->link_viewpoint);
    return vr_buffer_chars(&viewer->link);
}
