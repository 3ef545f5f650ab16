#include "base/arena.h"

#include "base/array.h"

#include <stdalign.h>
#include <string.h>

enum { FIRST_BLOCK = 1 << 12, LARGEST_BLOCK = 1 << 20 };

struct vr_arena_block {
    struct vr_arena_block *older;
    size_t size;
    alignas(max_align_t) char bytes[];
};

static void *take_aligned(vr_arena *arena, size_t size, size_t alignment)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    struct vr_arena_block *block = arena->blocks;
    size_t start = (arena->used + alignment - 1) & ~(alignment - 1);
    if (!block || start + size > block->size) {
        size_t room = vr_max_size(size, block ? vr_min_size(block->size * 2, LARGEST_BLOCK) : FIRST_BLOCK);
        block = malloc(sizeof *block + room);
        if (!block)
            return NULL;
        block->older = arena->blocks;
        block->size = room;
        arena->blocks = block;
        start = 0;
    }
    arena->used = start + size;
    return block->bytes + start;
}

void *vr_arena_take(vr_arena *arena, size_t size)
{
    void *bytes = take_aligned(arena, size, alignof(max_align_t));
    return bytes ? memset(bytes, 0, size) : NULL;
}

char *vr_arena_copy_text(vr_arena *arena, const char *text, size_t length)
{
    char *copy = take_aligned(arena, length + 1, 1);
    if (!copy)
        return NULL;
    if (length > 0)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

void vr_arena_reset(vr_arena *arena)
{
    arena->used = 0;
    if (!arena->blocks || !arena->blocks->older)
        return;
    /* One block as large as all of them, so that the same load allocates nothing next time. */
    size_t total = 0;
    for (const struct vr_arena_block *block = arena->blocks; block; block = block->older)
        total += block->size;
    vr_arena_free(arena);
    take_aligned(arena, total, 1);
    arena->used = 0;
}

void vr_arena_free(vr_arena *arena)
{
    while (arena->blocks) {
        struct vr_arena_block *older = arena->blocks->older;
        free(arena->blocks);
        arena->blocks = older;
    }
    arena->used = 0;
}
