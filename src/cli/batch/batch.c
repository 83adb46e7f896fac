/* Runs a batch that batch_plan.c has planned. */
#include "cli/batch/batch.h"

#include "cli/base/file.h"
#include "cli/batch/invariance.h"
#include "cli/batch/runner.h"
#include "cli/batch/variants.h"

static void finish_job(void *context, struct job *job, const spvlto_pipeline *optimized)
{
    job_finish(job, optimized, context);
}

void batch_run(struct batch *batch, const struct options *options, struct diagnostics *diagnostics)
{
    if (batch->distinct_count == 0)
        return;
    const char *failure = options->dry_run ? NULL : file_create_folders(options->output_folder);
    if (failure) {
        diagnose_error(diagnostics, place_of_file(options->output_folder),
                       "cannot create the output folder: %s", failure);
        return;
    }

    struct destination destination = {options, &batch->input_files, PTHREAD_MUTEX_INITIALIZER};
    struct run run = {options, .is_final = true, .receive = finish_job, &destination};
    if ((options->max_variants && !variants_limit(batch, options)) ||
        !run_jobs(&run, batch->distinct_jobs, batch->distinct_count))
        diagnose_out_of_memory(diagnostics, place_of_program());
    else
        invariance_warn(batch, diagnostics);
}

void batch_free(struct batch *batch)
{
    for (size_t i = 0; i < batch->job_count; i++)
        job_free(&batch->jobs[i]);
    sources_free(&batch->sources);
    file_set_free(&batch->input_files);
    storage_free(&batch->storage);
    *batch = (struct batch){0};
}
