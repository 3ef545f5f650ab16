#include "base/parallel.h"

#include "base/array.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

typedef struct parallel_loop {
    vr_parallel_round *round;
    void *user;
    size_t count;
    atomic_size_t next, started;
} parallel_loop;

static void run_rounds(parallel_loop *loop, size_t job)
{
    for (size_t index = atomic_fetch_add(&loop->next, 1); index < loop->count;
         index = atomic_fetch_add(&loop->next, 1))
        loop->round(loop->user, job, index);
}

static void *run_job(void *user)
{
    parallel_loop *loop = user;
    run_rounds(loop, atomic_fetch_add(&loop->started, 1) + 1);
    return NULL;
}

void vr_parallel_for(size_t jobs, size_t count, vr_parallel_round *round, void *user)
{
    parallel_loop loop = {.round = round, .user = user, .count = count};
    pthread_t threads[VR_MOST_JOBS];
    size_t running = 0;
    jobs = vr_min_size(vr_min_size(jobs, count), VR_MOST_JOBS);
    while (running + 1 < jobs && pthread_create(&threads[running], NULL, run_job, &loop) == 0)
        running++;
    run_rounds(&loop, 0);
    while (running > 0)
        pthread_join(threads[--running], NULL);
}

size_t vr_core_count(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 1 ? vr_min_size((size_t)cores, VR_MOST_JOBS) : 1;
}
