/* Finds the valid name that a misspelt one is most like. Start from {.wanted = name}. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct vr_nearest {
    const char *wanted;
    const char *best; /* NULL until something is offered */
    size_t distance;
    bool is_part; /* `wanted` is a whole part of `best` */
} vr_nearest;

/* `candidate` must outlive the search. */
void vr_nearest_offer(vr_nearest *nearest, const char *candidate);
/* Whether `best` is near enough to be a likely slip. */
bool vr_nearest_is_close(const vr_nearest *nearest);

/* `best` if it is close, else NULL: a hint that is far off misleads. */
static inline const char *vr_nearest_hint(const vr_nearest *nearest)
{
    return vr_nearest_is_close(nearest) ? nearest->best : NULL;
}
