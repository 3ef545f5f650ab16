/* The linker sends the library's allocations here, and libxml2 is told to. Leaks are for LeakSanitizer to
 * find. */
#include "tests/stress/stress.h"

#include "api/unpublished.h"
#include "base/map.h"

#include <libxml/xmlmemory.h>
#include <stdio.h>
#include <stdlib.h>

static _Thread_local size_t allocations, doomed;

static bool fails(void)
{
    return ++allocations == doomed;
}

#define WRAP(Result, name, parameters, arguments)        \
    Result __real_##name parameters;                     \
    Result __wrap_##name parameters;                     \
    Result __wrap_##name parameters                      \
    {                                                    \
        return fails() ? NULL : __real_##name arguments; \
    }
WRAP(void *, malloc, (size_t size), (size))
WRAP(void *, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, (void *block, size_t size), (block, size))
WRAP(char *, strdup, (const char *text), (text))
WRAP(char *, strndup, (const char *text, size_t most), (text, most))

typedef struct outcome {
    vr_status status;
    size_t complaints, allocations;
    double sum;
    bool is_drawn;
    uint64_t picture; /* its hash */
} outcome;

static void count_complaints(const vr_diagnostic *diagnostic, void *user)
{
    ((outcome *)user)->complaints += diagnostic->severity != VR_NOTE;
}

/* With one job, since only this thread's allocations are counted. */
static vr_status rasterize(vr_world *world, outcome *result)
{
    enum { WIDTH = 160, HEIGHT = 120 };
    static uint8_t rgba[4 * WIDTH * HEIGHT];
    vr_rasterizer *rasterizer = vr_rasterizer_create(1);
    vr_status status = rasterizer ? vr_world_set_viewport(world, WIDTH, HEIGHT) : VR_NO_MEMORY;
    if (status == VR_OK)
        status = vr_rasterizer_read(rasterizer, world, 0, rgba, sizeof rgba, &result->is_drawn);
    result->picture = vr_hash_bytes(0, rgba, sizeof rgba);
    vr_rasterizer_free(rasterizer);
    return status;
}

static outcome play(const char *path, size_t failing)
{
    outcome result = {.status = VR_NO_MEMORY};
    allocations = 0;
    doomed = failing;
    vr_world *world = vr_world_create(&(vr_world_options){.report = count_complaints, .user = &result});
    if (world)
        result.status = stress_play(world, path, &result.sum);
    if (result.status == VR_OK)
        result.status = rasterize(world, &result);
    vr_world_free(world);
    doomed = 0;
    result.allocations = allocations;
    return result;
}

bool stress_allocations(const char *path, size_t stride)
{
    xmlMemSetup(free, __wrap_malloc, __wrap_realloc, __wrap_strdup);
    play(path, 0); /* libxml2 starts up once */
    outcome whole = play(path, 0);
    size_t tried = 0;
    size_t reported = 0;
    size_t wrong = 0;
    for (size_t failing = 1; whole.status == VR_OK && failing <= whole.allocations;
         failing += stride, tried++) {
        outcome result = play(path, failing);
        /* A cache may do without, the script engine collects its garbage and asks again, and the rasterizer
         * may leave the frame to OpenGL. */
        bool unharmed = result.status == VR_OK && result.sum == whole.sum &&
                        result.complaints == whole.complaints &&
                        (!result.is_drawn || result.picture == whole.picture);
        reported += result.status == VR_NO_MEMORY;
        if (result.status != VR_NO_MEMORY && !unharmed && ++wrong <= 5)
            printf("%s: allocation %zu failed, and the status was %d\n", path, failing, (int)result.status);
    }
    printf("%s: %zu allocations failed in turn: %zu reported, %zu harmless, %zu wrong%s\n", path, tried,
           reported, tried - reported - wrong, wrong, whole.is_drawn ? "; rasterized" : "");
    return reported > 0 && wrong == 0;
}
