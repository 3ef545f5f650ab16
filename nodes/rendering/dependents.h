/* How a node learns that a node which it reads has changed, as a Text does of its FontStyle. */
#pragma once

#include "graph/cascade.h"

/* An entry in the list of dependents that the node being read keeps. With only `node` set, it is in no
 * list. */
typedef struct vr_dependent {
    vr_node *node; /* the dependent; its `events_processed` hook runs after each change */
    bool is_stale; /* set when the node being read is gone, or has changed in more than its pose */
    struct vr_dependent *next, **from;
} vr_dependent;

/* Moves the entry to `list`, or with NULL only takes it out of its present one. */
void vr_dependent_watch(vr_dependent *dependent, vr_dependent **list);
void vr_dependents_notify(vr_dependent *list, bool is_stale);
/* Marks the dependents stale and empties the list. For the `dispose` hook of the list's owner. */
void vr_dependents_dismiss(vr_dependent **list);
