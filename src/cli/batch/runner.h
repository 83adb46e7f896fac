/*
 * Calls the library for many jobs, on the thread pool. A batch has one final run. --max-variants
 * makes trial runs before it, and --why makes one more after it.
 */
#ifndef SPVLTO_CLI_BATCH_RUNNER_H
#define SPVLTO_CLI_BATCH_RUNNER_H

#include "cli/batch/job.h"

struct run {
    const struct options *options;
    bool liveness_only;
    bool explains; /* the result is the answer to the options' `why` */
    /* With this set, messages go to each job, and its duplicates get the result too. */
    bool is_final;
    /* Called from any thread. `result` is NULL after an error, and is freed afterwards. */
    void (*receive)(void *context, struct job *job, const spvlto_pipeline *result);
    void *context;
};

/* Returns false if memory runs out and no job's diagnostics report that. */
bool run_jobs(const struct run *run, struct job *const *jobs, size_t count);

#endif
