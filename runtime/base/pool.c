#include "base/pool.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

/* AddressSanitizer must see each block come and go. */
#if defined(__has_feature)
#define IS_SANITIZED __has_feature(address_sanitizer)
#elif defined(__SANITIZE_ADDRESS__)
#define IS_SANITIZED 1
#else
#define IS_SANITIZED 0
#endif

enum { HUGE_PAGE = 2 << 20 };

typedef struct spare {
    struct spare *next;
} spare;

typedef struct size_class {
    spare *spares;
    char *fresh; /* in the latest slab */
    size_t left, total;
} size_class;

/* Each is as large as all before it, so that little is unused. */
static bool add_slab(vr_pool *pool, size_class *to, size_t size)
{
    if (!VR_RESERVE(pool->slabs, pool->slabs.count + 1))
        return false;
    size_t bytes = vr_max_size(size, vr_min_size(to->total, HUGE_PAGE));
    /* A huge page is resident as a whole, which is worth it only for a large size class. */
    bool is_huge = bytes == HUGE_PAGE && to->total >= 2 * HUGE_PAGE;
    char *slab = is_huge ? aligned_alloc(HUGE_PAGE, bytes) : malloc(bytes);
    if (!slab)
        return false;
#ifdef MADV_HUGEPAGE
    if (is_huge)
        madvise(slab, bytes, MADV_HUGEPAGE);
#endif
    pool->slabs.items[pool->slabs.count++] = to->fresh = slab;
    to->left = bytes;
    to->total += bytes;
    return true;
}

void *vr_pool_take(vr_pool *pool, size_t size)
{
    if (IS_SANITIZED)
        return malloc(size);
    vr_map_slot *slot = vr_map_add(&pool->size_classes, size);
    if (slot && !slot->pointer)
        slot->pointer = calloc(1, sizeof(size_class));
    size_class *from = slot ? slot->pointer : NULL;
    if (!from)
        return NULL;
    if (from->spares) {
        spare *block = from->spares;
        from->spares = block->next;
        return block;
    }
    size_t padded = (size + _Alignof(max_align_t) - 1) & ~(_Alignof(max_align_t) - 1);
    if (from->left < padded && !add_slab(pool, from, padded))
        return NULL;
    from->left -= padded;
    from->fresh += padded;
    return from->fresh - padded;
}

void vr_pool_give(vr_pool *pool, void *block, size_t size)
{
    if (IS_SANITIZED) {
        free(block);
        return;
    }
    size_class *to = vr_map_find(&pool->size_classes, size)->pointer;
    *(spare *)block = (spare){to->spares};
    to->spares = block;
}

void vr_pool_abandon(void *block)
{
    if (IS_SANITIZED)
        free(block);
}

void vr_pool_free(vr_pool *pool)
{
    for (size_t i = 0; i < pool->size_classes.capacity; i++)
        if (pool->size_classes.slots[i].key)
            free(pool->size_classes.slots[i].pointer);
    vr_map_free(&pool->size_classes);
    for (size_t i = 0; i < pool->slabs.count; i++)
        free(pool->slabs.items[i]);
    VR_FREE(pool->slabs);
}
