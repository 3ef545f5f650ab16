/* In place of what asks the operating system, and of the renderers that a page has no use for. */
#include "base/call_stack.h"
#include "base/parallel.h"
#include "draw/cairo/vector.h"
#include "draw/gl/driver.h"
#include "draw/gl/headless.h"
#include "web/page.h"

/* The stack lies first in memory, and grows down to 0. */
size_t vr_call_stack_left(void)
{
    return (uintptr_t)__builtin_frame_address(0);
}

bool vr_gl_is_installed(void)
{
    return true;
}

/* A page has no offscreen context and no PDF, so these three only ever get NULL. */
bool vr_headless_use(vr_headless *headless)
{
    return headless != NULL;
}

void vr_headless_leave(vr_headless *headless)
{
    (void)headless;
}

void vr_pdf_pages_free(vr_pdf_pages *pages)
{
    (void)pages;
}

VR_EXPORT(allocate) void *allocate_for_page(size_t size)
{
    return malloc(size);
}

VR_EXPORT(release) void release_for_page(void *memory)
{
    free(memory);
}

size_t vr_core_count(void)
{
    return 1;
}

void vr_parallel_for(size_t jobs, size_t count, vr_parallel_round *round, void *user)
{
    (void)jobs;
    for (size_t index = 0; index < count; index++)
        round(user, 0, index);
}
