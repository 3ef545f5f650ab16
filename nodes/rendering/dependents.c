#include "nodes/rendering/dependents.h"

void vr_dependent_watch(vr_dependent *dependent, vr_dependent **list)
{
    if (dependent->from)
        *dependent->from = dependent->next;
    if (dependent->next)
        dependent->next->from = dependent->from;
    dependent->from = list;
    dependent->next = list ? *list : NULL;
    if (dependent->next)
        dependent->next->from = &dependent->next;
    if (list)
        *list = dependent;
}

void vr_dependents_notify(vr_dependent *list, bool is_stale)
{
    for (; list; list = list->next) {
        list->is_stale |= is_stale;
        vr_node_request_events_processed(list->node);
    }
}

void vr_dependents_dismiss(vr_dependent **list)
{
    while (*list) {
        (*list)->is_stale = true;
        vr_dependent_watch(*list, NULL);
    }
}
