/* Duktape's allocator. It enforces the memory quota, and lets go of an object's cell when the object is
 * freed, which is cheaper and safer than a finalizer. */
#include "script/cell.h"
#include "script/engine/hooks.h"

enum {
    HEADROOM = 1 << 20,      /* past the quota, for unwinding */
    COLLECTIONS_TO_TRY = 2,  /* Duktape collects garbage after each refusal, and asks again */
    LATE_ALLOCATIONS = 4096, /* after a halt, before a loop in native code is broken by refusing it */
    COLLECTION_SLACK = 1 << 19,
    MOST_FUTILE_STOPS = 2,
    ALLOCATIONS_PER_CHECK = 64,
    COUNTS_PER_QUOTA = 8, /* of the scene's memory, as that many bytes are made */
    LARGE = 4096
};

static uint64_t byte_quota(const vr_script_engine *engine)
{
    return engine->graph->quotas.most[VR_QUOTA_SCRIPT_BYTES];
}

static void note_refusal(vr_script_engine *engine, size_t size, vr_js_halt why)
{
    vr_js_heap *heap = &engine->heap;
    heap->refusals = size == heap->refused_size ? heap->refusals + 1 : 1;
    heap->refused_size = size;
    if (heap->refusals > COLLECTIONS_TO_TRY && engine->halt == VR_JS_RUNNING)
        engine->halt = why;
}

static bool may_grow(vr_script_engine *engine, size_t old_size, size_t size)
{
    vr_js_heap *heap = &engine->heap;
    if (size <= old_size)
        return true;
    if (size > LARGE || ++heap->allocations % ALLOCATIONS_PER_CHECK == 0)
        vr_js_must_halt(engine);
    if (engine->halt == VR_JS_TOO_SLOW && ++heap->late_allocations % LATE_ALLOCATIONS > LATE_ALLOCATIONS - 32)
        return false;

    uint64_t wanted = (uint64_t)heap->bytes - old_size + size;
    if (wanted <= byte_quota(engine))
        return true;
    if (engine->running && engine->halt == VR_JS_RUNNING)
        note_refusal(engine, size, VR_JS_TOO_BIG);
    return (!engine->running || engine->halt != VR_JS_RUNNING) && wanted - byte_quota(engine) <= HEADROOM;
}

static void link_block(vr_js_heap *heap, vr_js_block *block)
{
    if (block->next)
        block->next->previous = block;
    *(block->previous ? &block->previous->next : &heap->blocks) = block;
}

static void heap_release(void *user, void *memory)
{
    if (!memory)
        return;
    vr_script_engine *engine = user;
    vr_js_block *block = vr_js_block_of(memory);
    if (block->next)
        block->next->previous = block->previous;
    *(block->previous ? &block->previous->next : &engine->heap.blocks) = block->next;
    engine->heap.bytes -= block->size;
    if (block->cell)
        vr_js_cell_leave(engine, block->cell, memory);
    free(block);
}

static void *heap_reallocate(void *user, void *memory, size_t size)
{
    vr_script_engine *engine = user;
    vr_js_heap *heap = &engine->heap;
    if (size == 0) {
        heap_release(engine, memory);
        return NULL;
    }
    vr_js_block *old = memory ? vr_js_block_of(memory) : NULL;
    size_t old_size = old ? old->size : 0;
    size = vr_min_size(size, SIZE_MAX / 2) + sizeof *old;
    if (!may_grow(engine, old_size, size))
        return NULL;
    vr_js_block *block = realloc(old, size);
    if (!block) {
        note_refusal(engine, size, VR_JS_NO_MEMORY);
        return NULL;
    }
    if (old_size == 0)
        *block = (vr_js_block){.next = heap->blocks};
    link_block(heap, block);
    block->size = size;
    heap->bytes += size - old_size;
    if (size == heap->refused_size)
        heap->refusals = 0;
    return block + 1;
}

static void *heap_allocate(void *user, size_t size)
{
    return heap_reallocate(user, NULL, size);
}

/* Duktape allows this to leave by a jump, provided that the heap is never used again. */
static void on_fatal_error(void *user, const char *message)
{
    (void)message;
    const vr_script_engine *engine = user;
    longjmp(*engine->escape, 1);
}

duk_context *vr_js_heap_create(vr_script_engine *engine)
{
    return duk_create_heap(heap_allocate, heap_reallocate, heap_release, engine, on_fatal_error);
}

void vr_js_heap_free(vr_script_engine *engine)
{
    while (engine->heap.blocks)
        heap_release(engine, engine->heap.blocks + 1);
    engine->context = NULL;
}

/* Duktape's own schedule is far too lazy for garbage that keeps nodes, and their Scripts, alive. */
void vr_js_heap_tidy(vr_script_engine *engine)
{
    vr_js_heap *heap = &engine->heap;
    heap->made_since += heap->made_bytes;
    heap->made_bytes = 0;
    if (heap->bytes + heap->made_since < heap->collected_bytes + heap->collected_bytes / 2 + COLLECTION_SLACK)
        return;
    duk_gc(engine->context, 0);
    heap->collected_bytes = heap->bytes;
    heap->made_since = 0;
}

/* In a heap that stays full, each further script would spend many collections before it too is stopped. */
bool vr_js_heap_recover(vr_script_engine *engine)
{
    vr_js_heap *heap = &engine->heap;
    duk_gc(engine->context, 0);
    bool is_full = heap->bytes > byte_quota(engine) - byte_quota(engine) / 16;
    heap->futile_stops = is_full ? heap->futile_stops + 1 : 0;
    return heap->futile_stops < MOST_FUTILE_STOPS;
}

static void halt(duk_context *ctx, vr_js_halt why)
{
    vr_js_engine(ctx)->halt = why;
    vr_js_throw(ctx, RANGE_ERROR, "out of memory");
}

/* What this call has made may be in the scene's count already, so the larger of the two counts. */
static bool has_room_for(const vr_script_engine *engine, double bytes)
{
    double outside = fmax((double)engine->heap.made_bytes, (double)engine->scene_memory.bytes);
    return (double)engine->heap.bytes + outside + bytes <= (double)byte_quota(engine);
}

static void make_room_for(duk_context *ctx, double bytes)
{
    vr_script_engine *engine = vr_js_engine(ctx);
    vr_js_scene_memory *scene_memory = &engine->scene_memory;
    if (scene_memory->made - scene_memory->made_at_count > byte_quota(engine) / COUNTS_PER_QUOTA)
        vr_js_count_scene_memory(scene_memory, engine->graph);
    if (!has_room_for(engine, bytes)) {
        duk_gc(ctx, 0);
        vr_js_count_scene_memory(scene_memory, engine->graph);
    }
    if (!has_room_for(engine, bytes))
        halt(ctx, VR_JS_TOO_BIG);
}

void vr_js_spend(duk_context *ctx, size_t count, size_t size)
{
    vr_script_engine *engine = vr_js_engine(ctx);
    make_room_for(ctx, (double)count * (double)size);
    engine->heap.made_bytes += count * size;
    engine->scene_memory.made += count * size;
}

void vr_js_spend_on_copy(duk_context *ctx, size_t bytes)
{
    make_room_for(ctx, 0);
    vr_js_engine(ctx)->scene_memory.made += bytes;
}

void vr_js_need(duk_context *ctx, bool allocated)
{
    if (!allocated)
        halt(ctx, VR_JS_NO_MEMORY);
}
