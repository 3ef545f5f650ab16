/* Blocks that come and go one by one. Those of one size lie side by side, so that a pass over many nodes of a
 * type runs through memory in order. All zeroes is an empty pool. */
#pragma once

#include "base/array.h"
#include "base/map.h"

typedef struct vr_pool {
    vr_map size_classes; /* by size */
    VR_ARRAY(void *) slabs;
} vr_pool;

/* Unset, and aligned for any type. NULL when memory runs out. */
void *vr_pool_take(vr_pool *pool, size_t size);
void vr_pool_give(vr_pool *pool, void *block, size_t size);
/* In place of vr_pool_give, for a block whose pool is about to be freed. */
void vr_pool_abandon(void *block);
void vr_pool_free(vr_pool *pool);
