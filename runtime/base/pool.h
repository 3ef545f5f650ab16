/* A slab allocator for blocks that are freed one by one. Blocks of one size are adjacent, so that a loop over
 * the nodes of a type reads memory in order. All zeroes is an empty pool. */
#pragma once

#include "base/array.h"
#include "base/map.h"

typedef struct vr_pool {
    vr_map size_classes; /* by size */
    VR_ARRAY(void *) slabs;
} vr_pool;

/* The block is uninitialized, and aligned for any type. NULL when memory runs out. */
void *vr_pool_take(vr_pool *pool, size_t size);
void vr_pool_give(vr_pool *pool, void *block, size_t size);
/* In place of vr_pool_give, for a block whose pool is about to be freed. */
void vr_pool_abandon(void *block);
void vr_pool_free(vr_pool *pool);
