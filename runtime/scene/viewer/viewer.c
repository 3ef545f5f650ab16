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
    viewer->free_offset = VR_NO_OFFSET;
    viewer->base = viewer->eye = vr_lens_default();
    return viewer;
}

void vr_viewer_free(vr_viewer *viewer)
{
    if (!viewer)
        return;
    for (size_t i = 0; i < viewer->owed.count; i++)
        vr_node_release_weak(viewer->owed.items[i].node);
    VR_FREE(viewer->owed);
    vr_stacks_free(viewer);
    vr_picker_free(&viewer->picker);
    vr_pointer_free(&viewer->pointer);
    vr_senses_free(&viewer->senses);
    vr_walker_free(&viewer->walker);
    vr_text_free(&viewer->link);
    vr_text_free(&viewer->link_viewpoint);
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
    for (size_t i = 0; i < viewer->owed.count; i++) {
        if (viewer->owed.items[i].output == output) {
            viewer->owed.items[i].state = state;
            return;
        }
    }
    if (*output == state || vr_may_send(node, output))
        send_if_new(node, output, state);
    else if (VR_PUSH(viewer->owed, (vr_owed_state){node, output, state}))
        vr_node_retain_weak(node);
    else
        vr_out_of_memory(viewer->graph->log);
}

static void send_owed_states(vr_viewer *viewer)
{
    for (size_t i = 0; i < viewer->owed.count; i++) {
        vr_owed_state owed = viewer->owed.items[i];
        if (vr_is_alive(owed.node))
            send_if_new(owed.node, owed.output, owed.state);
        vr_node_release_weak(owed.node);
    }
    viewer->owed.count = 0;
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
        vr_text_clear(&viewer->link);
        vr_text_clear(&viewer->link_viewpoint);
    }
    send_owed_states(viewer);
    vr_stacks_drop_dead(viewer);
    vr_walker_report(&viewer->walker);
    vr_pointer_take_input(viewer);
    vr_senses_take_keys(viewer);
}

void vr_viewer_end_tick(vr_viewer *viewer)
{
    vr_eye_place(viewer);
    vr_senses_watch(viewer);
    vr_pointer_follow_scene(viewer);
}

bool vr_viewer_needs_tick(const vr_viewer *viewer)
{
    return viewer->owed.count > 0 || viewer->walker.stale || vr_eye_is_stale(viewer) ||
           vr_stacks_have_dead(viewer) || vr_pointer_needs_tick(viewer) || vr_senses_need_tick(viewer);
}

void vr_viewer_resize(vr_viewer *viewer, uint32_t width, uint32_t height)
{
    if (width == 0 || height == 0 || (width == viewer->width && height == viewer->height))
        return;
    viewer->width = width;
    viewer->height = height;
    viewer->senses.stale = true;
    vr_scene_redraw(viewer->scene);
}

vr_navigation vr_viewer_navigation(const vr_viewer *viewer)
{
    vr_navigation navigation = vr_navigation_default();
    const vr_node *info = vr_viewer_bound(viewer, VR_STACK_NAVIGATION);
    if (info)
        vr_role_of(info)->bindable->navigation(info, &navigation);
    return navigation;
}

vr_lens vr_viewer_lens(const vr_viewer *viewer)
{
    vr_lens lens = viewer->eye;
    if (!(lens.far > 0))
        lens.far = vr_viewer_navigation(viewer).visibility_limit * lens.scale;
    return lens;
}

float vr_viewer_aspect(const vr_viewer *viewer)
{
    return (float)viewer->width / (float)viewer->height;
}

vr_mat4 vr_viewer_eye(const vr_viewer *viewer)
{
    return vr_lens_matrix(&viewer->eye);
}

vr_camera vr_viewer_camera(const vr_viewer *viewer, vr_box content)
{
    vr_navigation navigation = vr_viewer_navigation(viewer);
    vr_lens lens = vr_viewer_lens(viewer);
    float clearance = navigation.radius > 0 ? navigation.radius / 2 * lens.scale : INFINITY;
    return vr_lens_camera(&lens, viewer->width, viewer->height, content, clearance);
}

void vr_viewer_request_scene(vr_viewer *viewer, const char *path, const char *fragment)
{
    vr_text_clear(&viewer->link);
    vr_text_clear(&viewer->link_viewpoint);
    vr_text_add(&viewer->link, path);
    vr_text_add(&viewer->link_viewpoint, fragment);
    if (viewer->link.failed || viewer->link_viewpoint.failed) {
        vr_text_free(&viewer->link);
        vr_text_free(&viewer->link_viewpoint);
        vr_out_of_memory(viewer->graph->log);
    }
}

const char *vr_viewer_requested_scene(const vr_viewer *viewer, const char **fragment)
{
    *fragment = vr_text_chars(&viewer->link_viewpoint);
    return vr_text_chars(&viewer->link);
}
