#include "nodes/hanim/hanim.h"

bool vr_dependencies_add(vr_dependencies *dependencies, vr_node *dependent, vr_dependent **list)
{
    if (!list)
        return true;
    vr_dependent *link = vr_arena_take(&dependencies->memory, sizeof *link);
    if (!link || !VR_PUSH(dependencies->links, link))
        return false;
    link->node = dependent;
    vr_dependent_watch(link, list);
    return true;
}

bool vr_dependencies_are_stale(const vr_dependencies *dependencies)
{
    for (size_t i = 0; i < dependencies->links.count; i++)
        if (dependencies->links.items[i]->is_stale)
            return true;
    return false;
}

void vr_dependencies_free(vr_dependencies *dependencies)
{
    for (size_t i = 0; i < dependencies->links.count; i++)
        vr_dependent_watch(dependencies->links.items[i], NULL);
    VR_FREE(dependencies->links);
    vr_arena_free(&dependencies->memory);
}
