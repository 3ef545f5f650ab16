/* The system's clocks, for time limits and the window. */
#pragma once

#include <time.h>

static inline double vr_clock_seconds(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}
