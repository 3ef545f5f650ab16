/* A loop whose rounds run on several threads. */
#pragma once

#include <stddef.h>

enum { VR_MOST_JOBS = 256 };

/* `job` is below the number of jobs, and no two rounds with the same one run at once. */
typedef void vr_parallel_round(void *user, size_t job, size_t index);

/* Runs the rounds from 0 to below `count` in any order, and waits for them. The caller's thread is job 0, and
 * does the share of any other that cannot be started. */
void vr_parallel_for(size_t jobs, size_t count, vr_parallel_round *round, void *user);
/* As many jobs as there are cores. */
size_t vr_core_count(void);
