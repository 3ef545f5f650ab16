#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for pthread_getattr_np */
#include "base/call_stack.h"

#include <pthread.h>
#include <stdint.h>

size_t vr_call_stack_left(void)
{
    /* Kept, because asking about the main thread reads /proc. */
    static _Thread_local void *lowest;
    static _Thread_local size_t size;
#ifdef __linux__
    pthread_attr_t attributes;
    if (!size && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
#endif
    /* A host's coroutine has a stack of its own, outside these bounds. */
    size_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest;
    return left < size ? left : SIZE_MAX;
}
