/* Each thread takes the next task from a shared counter until none is left. */
#include "support/thread_pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

/*
 * The stack size of a main thread on Linux. Other threads get as little as 128 KiB on some systems.
 */
enum {
    STACK_BYTES = 8 << 20
};

struct pool {
    thread_pool_task *run;
    void *context;
    size_t task_count;
    atomic_size_t next_task;
    atomic_size_t next_worker;
};

static void *work(void *argument)
{
    struct pool *pool = argument;
    size_t worker = atomic_fetch_add(&pool->next_worker, 1);
    for (;;) {
        size_t task = atomic_fetch_add(&pool->next_task, 1);
        if (task >= pool->task_count)
            return NULL;
        pool->run(pool->context, task, worker);
    }
}

static bool start_worker(pthread_t *thread, struct pool *pool)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    bool started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                   pthread_create(thread, &attributes, work, pool) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void thread_pool_run(size_t thread_count, size_t task_count, thread_pool_task *run, void *context)
{
    struct pool pool = {.run = run, .context = context, .task_count = task_count};
    size_t useful = thread_count < task_count ? thread_count : task_count;
    pthread_t *threads = useful > 1 ? calloc(useful - 1, sizeof *threads) : NULL;

    size_t started = 0;
    while (threads && started < useful - 1 && start_worker(&threads[started], &pool))
        started++;
    work(&pool);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}
