/* Finds where viewpoints, global lights, sensors and sounds stand in the world. */
#include "scene/state.h"

typedef struct gathering {
    vr_scene *scene;
    const vr_node *path[VR_DEEPEST_DIRECTOR];
    size_t depth;
    uint64_t visits;
} gathering;

static bool find_use(const vr_view *view, vr_node_use use, const vr_mat4 *to_world, vr_mat4 *matrix)
{
    if (!view->locate(view, use.frame, matrix))
        return false;
    if (to_world)
        *matrix = vr_mat4_mul(to_world, matrix);
    return true;
}

static const vr_view *view_of(const gathering *self, const vr_node *node)
{
    if (self->depth == VR_DEEPEST_DIRECTOR)
        return NULL;
    for (size_t i = 0; i < self->depth; i++)
        if (self->path[i] == node)
            return NULL;
    if (node->type->role->director)
        return node->type->role->director->current(node);
    const vr_plain_view *substage = vr_substage_of(self->scene, node);
    return substage ? &substage->view : NULL;
}

static bool gather_from_view(gathering *self, const vr_view *view, const vr_mat4 *to_world)
{
    vr_graph *graph = self->scene->graph;
    const vr_stage *stage = view->stage;
    vr_mat4 matrix;
    for (size_t i = 0; i < stage->global_nodes.count; i++) {
        vr_global_node global = {.node = stage->global_nodes.items[i].node};
        if (!find_use(view, stage->global_nodes.items[i], to_world, &global.matrix))
            continue;
        if (to_world)
            global.partner = vr_light_partner_of(view, global.node, to_world);
        if (!VR_PUSH(self->scene->global_nodes, global))
            return vr_out_of_memory(graph->log);
    }

    for (size_t i = 0; i < stage->directors.count; i++) {
        vr_node_use use = stage->content.items[stage->directors.items[i]];
        const vr_view *inner = view_of(self, use.node);
        if (!inner || inner->stage->global_nodes.count + inner->stage->directors.count == 0 ||
            !find_use(view, use, to_world, &matrix))
            continue;
        self->visits += 1 + inner->stage->global_nodes.count;
        if (!vr_within(&graph->quotas, VR_QUOTA_INSTANCES, self->visits, graph->log, use.node->place) ||
            !vr_within(&graph->quotas, VR_QUOTA_MEMORY,
                       graph->quotas.memory + VR_BYTES_OF(self->scene->global_nodes), graph->log,
                       use.node->place))
            return false;
        self->path[self->depth++] = use.node;
        bool ok = gather_from_view(self, inner, &matrix);
        self->depth--;
        if (!ok)
            return false;
    }
    return true;
}

void vr_scene_gather_global_nodes(vr_scene *scene)
{
    const vr_view *root = &scene->state->root.view;
    if (scene->global_nodes.count + root->stage->global_nodes.count + root->stage->directors.count == 0)
        return;
    gathering self = {.scene = scene};
    scene->global_nodes.count = 0;
    scene->global_nodes_revision++;
    gather_from_view(&self, root, NULL);
}

/* A Transform is not a global node, but a stage that no director moves has its matrix. */
static bool locate_frame(const vr_scene *scene, const vr_node *node, vr_mat4 *matrix)
{
    const vr_scene_state *state = scene->state;
    for (uint32_t at = node->first_dependency; at; at = state->dependencies.items[at].next) {
        const vr_stage_dependency *dependency = &state->dependencies.items[at];
        const vr_stage *stage = dependency->stage;
        if (dependency->first_frame == VR_NONE || stage->state->kind == VR_STAGE_VIEW || stage->state->broken)
            continue;
        uint32_t first = dependency->first_frame;
        while (stage->frames.items[first].next_use != VR_NONE)
            first = stage->frames.items[first].next_use;
        *matrix = stage->state->matrices.items[first];

        const vr_stage *root = state->root.stage;
        for (size_t i = 0; stage != root && i < root->directors.count; i++) {
            vr_node_use use = root->content.items[root->directors.items[i]];
            if (use.node == stage->state->root)
                *matrix = vr_mat4_mul(&root->state->matrices.items[use.frame], matrix);
        }
        return true;
    }
    return false;
}

bool vr_scene_locate(const vr_scene *scene, const vr_node *node, vr_mat4 *matrix)
{
    *matrix = VR_IDENTITY;
    if (!node)
        return false;
    for (size_t i = 0; i < scene->global_nodes.count; i++)
        if (scene->global_nodes.items[i].node == node) {
            *matrix = scene->global_nodes.items[i].matrix;
            return true;
        }
    return locate_frame(scene, node, matrix);
}
