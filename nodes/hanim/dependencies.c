#include "nodes/hanim/hanim.h"

bool vr_watches_add(vr_watches *watches, vr_node *watcher, vr_dependent **list)
{
    if (!list)
        return true;
    vr_dependent *link = vr_arena_take(&watches->memory, sizeof *link);
    if (!link || !VR_PUSH(watches->links, link))
        return false;
    link->node = watcher;
    vr_dependent_watch(link, list);
    return true;
}

bool vr_watches_are_stale(const vr_watches *watches)
{
    for (size_t i = 0; i < watches->links.count; i++)
        if (watches->links.items[i]->is_stale)
            return true;
    return false;
}

void vr_watches_free(vr_watches *watches)
{
    for (size_t i = 0; i < watches->links.count; i++)
        vr_dependent_watch(watches->links.items[i], NULL);
    VR_FREE(watches->links);
    vr_arena_free(&watches->memory);
}
