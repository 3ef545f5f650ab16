#include "scene/viewer/state.h"

#include <string.h>

static const vr_sensor_role *role_of(const vr_node *node)
{
    return node->type->role->sensor;
}

static void drop_dead(vr_weak_nodes *nodes)
{
    size_t kept = 0;
    for (size_t i = 0; i < nodes->count; i++) {
        if (vr_is_alive(nodes->items[i]))
            nodes->items[kept++] = nodes->items[i];
        else
            vr_node_release_weak(nodes->items[i]);
    }
    nodes->count = kept;
}

void vr_sensor_initialize(vr_node *node)
{
    if (!node->graph->scene)
        return;
    vr_senses *senses = &node->graph->scene->viewer->senses;
    vr_weak_nodes *nodes = role_of(node)->key ? &senses->typists : &senses->watchers;
    if (nodes->count == nodes->capacity)
        drop_dead(nodes);
    vr_weak_nodes_add(nodes, node);
    senses->stale = true;
}

void vr_sensor_receive(vr_node *node, const void *field)
{
    (void)field;
    if (node->graph->scene)
        node->graph->scene->viewer->senses.stale = true;
}

static bool must_watch(const vr_viewer *viewer)
{
    const vr_senses *senses = &viewer->senses;
    return senses->watchers.count > 0 &&
           (senses->stale || senses->marks_revision != viewer->scene->marks_revision ||
            (senses->watches_scene && senses->scene_revision != vr_scene_revision(viewer->scene)));
}

void vr_senses_watch(vr_viewer *viewer)
{
    if (!must_watch(viewer))
        return;
    vr_senses *senses = &viewer->senses;
    const vr_scene *scene = viewer->scene;
    senses->stale = senses->watches_scene = false;
    senses->marks_revision = scene->marks_revision;

    vr_lens eye = vr_viewer_lens(viewer);
    for (size_t i = 0; i < scene->marks.count; i++) {
        const vr_mark *mark = &scene->marks.items[i];
        const vr_sensor_role *role = vr_role_of(mark->node)->sensor;
        if (role && role->observe && role->enabled(mark->node)) {
            role->observe(mark->node, &mark->matrix, &eye);
            senses->watches_scene |= role->watches_scene;
        }
    }
    drop_dead(&senses->watchers);
    for (size_t i = 0; i < senses->watchers.count; i++)
        role_of(senses->watchers.items[i])->report(senses->watchers.items[i]);
    senses->scene_revision = vr_scene_revision(scene);
}

bool vr_senses_hide(const vr_viewer *viewer, const vr_node *viewpoint)
{
    for (size_t i = 0; i < viewer->senses.watchers.count; i++) {
        const vr_node *node = viewer->senses.watchers.items[i];
        if (vr_is_alive(node) && role_of(node)->hides && role_of(node)->hides(node, viewpoint))
            return true;
    }
    return false;
}

static bool is_listening(const vr_node *typist)
{
    return vr_is_alive(typist) && role_of(typist)->enabled(typist);
}

void vr_senses_take_keys(vr_viewer *viewer)
{
    vr_senses *senses = &viewer->senses;
    if (senses->keys.count == 0)
        return;

    size_t taken = 0;
    for (bool more = true; more && taken < senses->keys.count; taken++) {
        for (size_t i = 0; i < senses->typists.count; i++) {
            vr_node *node = senses->typists.items[i];
            if (is_listening(node) && !role_of(node)->key(node, &senses->keys.items[taken]))
                more = false;
        }
    }
    senses->keys.count -= taken;
    memmove(senses->keys.items, senses->keys.items + taken, senses->keys.count * sizeof *senses->keys.items);
}

bool vr_viewer_queue_key(vr_viewer *viewer, const vr_keystroke *key)
{
    return VR_PUSH(viewer->senses.keys, *key) || vr_out_of_memory(viewer->graph->log);
}

bool vr_viewer_takes_keys(const vr_viewer *viewer)
{
    for (size_t i = 0; i < viewer->senses.typists.count; i++)
        if (is_listening(viewer->senses.typists.items[i]))
            return true;
    return false;
}

bool vr_senses_need_tick(const vr_viewer *viewer)
{
    return viewer->senses.keys.count > 0 || must_watch(viewer);
}

void vr_senses_free(vr_senses *senses)
{
    vr_weak_nodes_clear(&senses->watchers);
    vr_weak_nodes_clear(&senses->typists);
    VR_FREE(senses->watchers);
    VR_FREE(senses->typists);
    VR_FREE(senses->keys);
}
