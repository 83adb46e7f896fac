/* Runs the jobs of a planned batch on the thread pool, with a block cache for each worker. */
#include "cli/batch.h"

#include <stdlib.h>

#include "cli/block_cache.h"
#include "cli/file.h"
#include "cli/invariance.h"
#include "cli/thread_pool.h"

struct run {
    struct job *jobs;
    const struct options *options;
    struct destination destination;
    struct block_cache *caches;
};

static bool is_runnable(const struct job *job)
{
    return job->diagnostics.error_count == 0;
}

static bool has_runnable_job(const struct batch *batch)
{
    for (size_t i = 0; i < batch->job_count; i++)
        if (is_runnable(&batch->jobs[i]))
            return true;
    return false;
}

static void run_job(void *context, size_t task, size_t worker)
{
    struct run *run = context;
    spvlto_allocator allocator = block_cache_allocator(&run->caches[worker]);
    if (is_runnable(&run->jobs[task]))
        job_run(&run->jobs[task], run->options, &run->destination, &allocator);
}

void batch_run(struct batch *batch, const struct options *options, struct diagnostics *diagnostics)
{
    if (!has_runnable_job(batch))
        return;
    const char *failure = file_create_folders(options->output_folder);
    if (failure) {
        diagnose_error(diagnostics, place_of_file(options->output_folder),
                       "cannot create the output folder: %s", failure);
        return;
    }

    struct run run = {
        .jobs = batch->jobs,
        .options = options,
        .destination = {.folder = options->output_folder, .input_files = &batch->input_files},
        .caches = calloc(options->thread_count, sizeof *run.caches),
    };
    if (!run.caches) {
        diagnose_out_of_memory(diagnostics, place_of_program());
        return;
    }
    thread_pool_run(options->thread_count, batch->job_count, run_job, &run);
    for (size_t i = 0; i < options->thread_count; i++)
        block_cache_free(&run.caches[i]);
    free(run.caches);
    invariance_warn(batch->jobs, batch->job_count, diagnostics);
}

void batch_free(struct batch *batch)
{
    for (size_t i = 0; i < batch->job_count; i++)
        job_free(&batch->jobs[i]);
    free(batch->jobs);
    file_set_free(&batch->input_files);
    *batch = (struct batch){0};
}
