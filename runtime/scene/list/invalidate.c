/* Invalidates the stages, or single frames of them, that hold the nodes which have changed. */
#include "base/maths/lanes.h"
#include "graph/cascade.h"
#include "scene/state.h"

vr_stage_dependency *vr_stage_depend_on(vr_stage *stage, vr_node *node)
{
    vr_scene_state *scene = stage->state->scene->state;
    /* One stage is flattened at a time, so its watch is the newest. */
    if (node->first_dependency && scene->dependencies.items[node->first_dependency].stage == stage)
        return &scene->dependencies.items[node->first_dependency];

    if (!VR_RESERVE(scene->dependencies, scene->dependencies.count + 2) ||
        !VR_PUSH(stage->state->dependency_nodes, node))
        return NULL;
    if (scene->dependencies.count == 0)
        scene->dependencies.count = 1;
    uint32_t index = scene->free_dependency;
    if (index)
        scene->free_dependency = scene->dependencies.items[index].next;
    else
        index = (uint32_t)scene->dependencies.count++;

    scene->dependencies.items[index] = (vr_stage_dependency){stage, VR_NONE, node->first_dependency};
    node->first_dependency = index;
    vr_node_retain_weak(node);
    return &scene->dependencies.items[index];
}

bool vr_stage_is_stale(const vr_stage *stage)
{
    return stage->state->stale;
}

bool vr_stage_has_changed(const vr_stage *stage)
{
    return stage->state->stale || stage->state->invalidated;
}

void vr_stage_drop_dependencies(vr_stage *stage)
{
    vr_scene_state *scene = stage->state->scene->state;
    vr_stage_dependency *dependencies = scene->dependencies.items;
    scene->dependency_epoch++;
    /* Backwards, so that the next flattening takes the same slots in rising order. */
    while (stage->state->dependency_nodes.count > 0) {
        vr_node *node = stage->state->dependency_nodes.items[--stage->state->dependency_nodes.count];
        uint32_t *link = &node->first_dependency;
        while (dependencies[*link].stage != stage)
            link = &dependencies[*link].next;
        uint32_t index = *link;
        *link = dependencies[index].next;
        dependencies[index] = (vr_stage_dependency){NULL, VR_NONE, scene->free_dependency};
        scene->free_dependency = index;
        vr_node_release_weak(node);
    }
}

static void take_change(vr_node *node, const vr_stage_dependency *dependency)
{
    vr_stage_state *state = dependency->stage->state;
    state->invalidated = true;
    if (node->flags & VR_NODE_RESHAPED) {
        if (state->kind == VR_STAGE_ROOT)
            vr_substage_consider(state->layer, node);
        state->stale = true;
    } else if (!state->stale && !state->broken) {
        const vr_coord_frame *frames = dependency->stage->frames.items;
        for (uint32_t frame = dependency->first_frame; frame != VR_NONE; frame = frames[frame].next_use)
            vr_stage_mark_dirty(state, frame);
    }
}

/* As many as a batch has lanes. Any more take the usual way. */
enum { MOST_SLIDING = 256 };

/* A Transform with no center and no frames in it, of which a set changes only the translation. */
typedef struct sliding_frame {
    const vr_pose *pose;
    uint32_t frame, parent;
} sliding_frame;

typedef struct dirty_word {
    vr_stage_state *state;
    uint64_t bits;
    uint32_t word;
} dirty_word;

/* What take_change would do for a set's nodes, for as long as no stage is made anew. */
typedef struct vr_change_digest {
    uint64_t epoch, edits_seen;
    vr_stage_state *sliding_stage; /* or NULL */
    sliding_frame sliding[MOST_SLIDING];
    size_t sliding_count, count, capacity;
    dirty_word words[];
} vr_change_digest;

/* With VR_NONE for a frame, the stage is only invalidated. False when memory runs out. */
static bool digest_frame(vr_change_set *set, vr_stage_state *state, uint32_t frame)
{
    vr_change_digest *digest = set->digest;
    dirty_word added = {state, frame == VR_NONE ? 0 : UINT64_C(1) << frame % 64, frame / 64};
    dirty_word *last = digest->count > 0 ? &digest->words[digest->count - 1] : NULL;
    if (last && last->state == state && last->word == added.word) {
        last->bits |= added.bits;
        return true;
    }
    if (digest->count == digest->capacity) {
        size_t capacity = 2 * digest->capacity + 8;
        digest = realloc(digest, sizeof *digest + capacity * sizeof *digest->words);
        if (!digest)
            return false;
        digest->capacity = capacity;
        set->digest = digest;
    }
    digest->words[digest->count++] = added;
    return true;
}

static bool has_center(const vr_pose *pose)
{
    return pose->center.x != 0 || pose->center.y != 0 || pose->center.z != 0;
}

static bool digest_as_sliding(const vr_change_set *set, const vr_stage *stage, uint32_t frame)
{
    vr_change_digest *digest = set->digest;
    vr_stage_state *state = stage->state;
    const vr_coord_frame *at = &stage->frames.items[frame];
    size_t offset = frame < state->pose_offsets.count ? state->pose_offsets.items[frame] : 0;
    if (offset == 0 || set->only_field != offset + offsetof(vr_pose, translation) || at->end != frame + 1 ||
        state->kind == VR_STAGE_VIEW || state->is_shifted || digest->sliding_count == MOST_SLIDING ||
        (digest->sliding_stage && digest->sliding_stage != state))
        return false;
    const vr_pose *pose = (const vr_pose *)((const char *)at->node + offset);
    if (has_center(pose))
        return false;
    digest->sliding_stage = state;
    digest->sliding[digest->sliding_count++] = (sliding_frame){pose, frame, at->parent};
    return true;
}

static bool digest_dependency(vr_change_set *set, const vr_stage_dependency *dependency)
{
    vr_stage_state *state = dependency->stage->state;
    if (state->broken || dependency->first_frame == VR_NONE)
        return digest_frame(set, state, VR_NONE);
    const vr_coord_frame *frames = dependency->stage->frames.items;
    for (uint32_t frame = dependency->first_frame; frame != VR_NONE; frame = frames[frame].next_use)
        if (!digest_as_sliding(set, dependency->stage, frame) && !digest_frame(set, state, frame))
            return false;
    return true;
}

static bool is_current(const vr_scene_state *scene, vr_change_digest *digest)
{
    if (digest->epoch != scene->dependency_epoch)
        return false;
    for (size_t i = 0; digest->edits_seen != scene->edits_in_sets && i < digest->sliding_count; i++)
        if (has_center(digest->sliding[i].pose))
            return false;
    digest->edits_seen = scene->edits_in_sets;
    return true;
}

static bool keep_digest(const vr_scene_state *scene, vr_change_set *set)
{
    if (set->digest && is_current(scene, set->digest))
        return true;
    if (!set->digest)
        set->digest = calloc(1, sizeof *set->digest);
    if (!set->digest)
        return false;
    set->digest->count = set->digest->sliding_count = 0;
    set->digest->sliding_stage = NULL;
    const vr_stage_dependency *dependencies = scene->dependencies.items;
    for (size_t i = 0; i < set->nodes.count; i++)
        for (uint32_t at = set->nodes.items[i]->first_dependency; at; at = dependencies[at].next)
            if (!digest_dependency(set, &dependencies[at]))
                return false;
    set->digest->epoch = scene->dependency_epoch;
    return true;
}

/* Only the last column of their matrices changes. If a parent is behind, it will place its frames anew. */
static void slide_frames(const vr_change_digest *digest)
{
    vr_stage_state *state = digest->sliding_stage;
    vr_mat4 *matrices = state->matrices.items;
    state->invalidated = state->scene->state->global_nodes_behind = true;
    for (const sliding_frame *each = digest->sliding, *end = each + digest->sliding_count; each < end;
         each++) {
        vr_vec3 by = each->pose->translation;
        vr_half_lanes origin = (vr_half_lanes){by.x, by.y, by.z, 1} + 0;
        if (each->parent != 0)
            origin = vr_half_lanes_point(&matrices[each->parent], (vr_vec3){origin[0], origin[1], origin[2]});
        *(vr_half_lanes *)&matrices[each->frame].m[12] = origin;
    }
}

static void take_set(const vr_scene_state *scene, vr_change_set *set)
{
    if (!keep_digest(scene, set)) {
        free(set->digest);
        set->digest = NULL;
        vr_change_set_dissolve(set);
        return;
    }
    if (set->digest->sliding_stage)
        slide_frames(set->digest);
    for (size_t i = 0; i < set->digest->count; i++) {
        dirty_word dirty = set->digest->words[i];
        dirty.state->invalidated = true;
        if (dirty.bits != 0)
            vr_stage_mark_dirty_word(dirty.state, dirty.word, dirty.bits);
    }
}

void vr_scene_take_changes(vr_scene *scene)
{
    vr_graph *graph = scene->graph;
    if (graph->changed.count == 0 && !graph->changed_sets)
        return;
    while (graph->changed_sets)
        take_set(scene->state, vr_graph_take_change_set(graph));
    const vr_stage_dependency *dependencies = scene->state->dependencies.items;
    for (size_t i = 0; i < graph->changed.count; i++) {
        if (i + VR_FETCH_AHEAD < graph->changed.count)
            __builtin_prefetch(graph->changed.items[i + VR_FETCH_AHEAD], 1);
        vr_node *node = graph->changed.items[i];
        scene->state->edits_in_sets += (node->flags & VR_NODE_IN_SET) != 0;
        for (uint32_t at = node->first_dependency; at; at = dependencies[at].next)
            take_change(node, &dependencies[at]);
        vr_node_forget_change(node);
    }
    graph->changed.count = 0;
    scene->state->behind = true;
}
