/* Finds where viewpoints, global lights, sensors and sounds stand in the world. */
#include "scene/state.h"

typedef struct gathering {
    vr_scene *scene;
    const vr_node *path[VR_DEEPEST_DIRECTOR];
    size_t depth;
    uint64_t visits;
} gathering;

static bool find_spot(const vr_view *view, vr_spot spot, const vr_mat4 *to_world, vr_mat4 *matrix)
{
    if (!view->locate(view, spot.frame, matrix))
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
    const vr_plain_view *island = vr_island_of(self->scene, node);
    return island ? &island->view : NULL;
}

static bool gather(gathering *self, const vr_view *view, const vr_mat4 *to_world)
{
    vr_graph *graph = self->scene->graph;
    const vr_stage *stage = view->stage;
    vr_mat4 matrix;
    for (size_t i = 0; i < stage->marks.count; i++) {
        vr_mark mark = {.node = stage->marks.items[i].node};
        if (!find_spot(view, stage->marks.items[i], to_world, &mark.matrix))
            continue;
        if (to_world)
            mark.twin = vr_twin_of(view, mark.node, to_world);
        if (!VR_PUSH(self->scene->marks, mark))
            return vr_out_of_memory(graph->log);
    }

    for (size_t i = 0; i < stage->directors.count; i++) {
        vr_spot spot = stage->content.items[stage->directors.items[i]];
        const vr_view *inner = view_of(self, spot.node);
        if (!inner || inner->stage->marks.count + inner->stage->directors.count == 0 ||
            !find_spot(view, spot, to_world, &matrix))
            continue;
        self->visits += 1 + inner->stage->marks.count;
        if (!vr_within(&graph->quotas, VR_QUOTA_INSTANCES, self->visits, graph->log, spot.node->place) ||
            !vr_within(&graph->quotas, VR_QUOTA_MEMORY,
                       graph->quotas.memory + VR_BYTES_OF(self->scene->marks), graph->log, spot.node->place))
            return false;
        self->path[self->depth++] = spot.node;
        bool ok = gather(self, inner, &matrix);
        self->depth--;
        if (!ok)
            return false;
    }
    return true;
}

void vr_scene_gather_marks(vr_scene *scene)
{
    const vr_view *root = &scene->state->root.view;
    if (scene->marks.count + root->stage->marks.count + root->stage->directors.count == 0)
        return;
    gathering self = {.scene = scene};
    scene->marks.count = 0;
    scene->marks_revision++;
    gather(&self, root, NULL);
}

/* A Transform is no mark, but the stages that are shown as they stand know where it is. */
static bool locate_frame(const vr_scene *scene, const vr_node *node, vr_mat4 *matrix)
{
    const vr_scene_state *state = scene->state;
    for (uint32_t at = node->watch; at; at = state->watches.items[at].next) {
        const vr_watch *watch = &state->watches.items[at];
        const vr_stage *stage = watch->stage;
        if (watch->first_frame == VR_NONE || stage->state->kind == VR_STAGE_VIEW || stage->state->broken)
            continue;
        uint32_t first = watch->first_frame;
        while (stage->frames.items[first].next_use != VR_NONE)
            first = stage->frames.items[first].next_use;
        *matrix = stage->state->matrices.items[first];

        const vr_stage *root = state->root.stage;
        for (size_t i = 0; stage != root && i < root->directors.count; i++) {
            vr_spot spot = root->content.items[root->directors.items[i]];
            if (spot.node == stage->state->root)
                *matrix = vr_mat4_mul(&root->state->matrices.items[spot.frame], matrix);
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
    for (size_t i = 0; i < scene->marks.count; i++)
        if (scene->marks.items[i].node == node) {
            *matrix = scene->marks.items[i].matrix;
            return true;
        }
    return locate_frame(scene, node, matrix);
}
