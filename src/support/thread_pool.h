/* Runs numbered tasks on several threads. */
#ifndef SPVLTO_SUPPORT_THREAD_POOL_H
#define SPVLTO_SUPPORT_THREAD_POOL_H

#include <stddef.h>

/* `worker` is below the thread count, and no two running tasks have the same one. */
typedef void thread_pool_task(void *context, size_t task, size_t worker);

/* Returns when all tasks are done. The caller is one of the threads, so a thread that cannot be
 * started costs only time. */
void thread_pool_run(size_t thread_count, size_t task_count, thread_pool_task *run, void *context);

#endif
