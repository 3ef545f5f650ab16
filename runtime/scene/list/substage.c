/* A group whose children change in a large scene becomes an island: a stage of its own, so that its next
 * change costs what it holds and not what the scene does. */
#include "scene/state.h"

enum { LARGE_STAGE = 1000, MOST_ISLANDS = 256 };

void vr_island_consider(vr_scene *scene, vr_node *node)
{
    vr_scene_state *state = scene->state;
    const vr_stage *root = state->root.stage;
    if (root->frames.count + root->content.count < LARGE_STAGE || state->islands.count >= MOST_ISLANDS)
        return;
    if (!vr_role_of(node)->children || vr_island_of(scene, node))
        return;

    vr_plain_view *island = malloc(sizeof *island);
    if (!island) {
        vr_out_of_memory(scene->graph->log);
        return;
    }
    if (!vr_plain_view_init(island, scene, node)) {
        free(island);
        return;
    }
    vr_map_slot *slot = vr_map_add(&state->islands, vr_key(node));
    if (slot) {
        slot->pointer = island;
        return;
    }
    vr_stage_free(island->stage);
    free(island);
    vr_out_of_memory(scene->graph->log);
}

vr_plain_view *vr_island_of(const vr_scene *scene, const vr_node *node)
{
    if (scene->state->islands.count == 0)
        return NULL;
    const vr_map_slot *slot = vr_map_find(&scene->state->islands, vr_key(node));
    return slot ? slot->pointer : NULL;
}

static size_t uses_in(const vr_stage *stage, uint64_t key)
{
    size_t uses = 0;
    for (size_t i = 0; i < stage->directors.count; i++)
        uses += vr_key(stage->content.items[stage->directors.items[i]].node) == key;
    return uses;
}

void vr_islands_sweep(vr_scene *scene, bool all)
{
    vr_map *islands = &scene->state->islands;
    uint64_t unwanted[MOST_ISLANDS];
    size_t count = 0;
    for (size_t i = 0; i < islands->capacity; i++) {
        uint64_t key = islands->slots[i].key;
        if (!key)
            continue;
        size_t uses = all ? 0 : uses_in(scene->state->root.stage, key);
        /* Each use of a Billboard or a LOD sees the viewer in its own way, which one island cannot do. */
        if (uses > 1)
            scene->state->root.stage->state->stale = true;
        if (uses != 1)
            unwanted[count++] = key;
    }
    for (size_t i = 0; i < count; i++) {
        vr_plain_view *island = vr_map_find(islands, unwanted[i])->pointer;
        vr_map_remove(islands, unwanted[i]);
        vr_stage_free(island->stage);
        free(island);
    }
}
