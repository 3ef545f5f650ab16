/* How much of the thread's call stack is left, for recursion whose depth the user can raise. */
#pragma once

#include <stddef.h>

/* SIZE_MAX where the system does not tell. */
size_t vr_call_stack_left(void);
