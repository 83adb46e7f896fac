#include "cli/deliver.h"

#include "cli/batch/runner.h"
#include "cli/batch/variants.h"
#include "cli/gates/gates.h"
#include "cli/output/output.h"
#include "cli/report/report.h"
#include "cli/report/summary.h"
#include "support/file.h"

static void describe(struct job *job, const struct options *options,
                     const spvlto_pipeline *optimized)
{
    if (options->describes_each)
        summary_add_pipeline((struct pen){&job->summary, options->has_colour}, job->pipeline->name,
                             optimized);
    if (options_need_report(options))
        report_describe_pipeline(&job->report_entry, job->pipeline->name, optimized);
}

/* Writes and describes a result. `optimized` is NULL after an error. */
static void finish_job(void *context, struct job *job, const spvlto_pipeline *optimized)
{
    struct destination *destination = context;
    if (optimized) {
        job_record(job, optimized);
        /* The summary counts the distinct modules. */
        if (destination->options->dedupe || !destination->options->quiet)
            job_record_digests(job, optimized);
        job->succeeded = output_write(destination, job, optimized);
    }
    if (job->succeeded)
        describe(job, destination->options, optimized);

    /* A module may serve many pipelines, so its path alone does not say which one is meant. */
    if (job->diagnostics.text.length > 0 && job->pipeline->from_manifest)
        diagnose_note(&job->diagnostics, job->pipeline->place, "in pipeline \"%s\"%s",
                      job->pipeline->name, job->succeeded ? "" : ", which was not written");
    if (job->succeeded && job->gate)
        gates_check(job, optimized);
}

/*
 * With --list-outputs, a job whose manifest tells its outputs need not run, and its modules need
 * not exist yet.
 */
static void list_known_outputs(struct batch *batch, const struct options *options)
{
    for (struct job *job = batch->jobs; job != batch->jobs + batch->job_count; job++)
        if (job_is_runnable(job) && job_outputs_are_known(job, options))
            job->succeeded = output_list_known(job, options);
}

void deliver_batch(struct batch *batch, const struct options *options,
                   struct diagnostics *diagnostics)
{
    list_known_outputs(batch, options);
    if (!batch_order(batch))
        diagnose_out_of_memory(diagnostics, place_of_program());
    if (batch->distinct_count == 0)
        return;
    const char *failure = options->dry_run ? NULL : file_create_folders(options->output_folder);
    if (failure) {
        diagnose_error(diagnostics, place_of_file(options->output_folder),
                       "cannot create the output folder: %s", failure);
        return;
    }

    struct destination destination = {options, &batch->input_files,
                                      .lock = PTHREAD_MUTEX_INITIALIZER};
    struct run run = {options, .is_final = true, .receive = finish_job, &destination};
    if (!options->dry_run)
        staging_open(&destination.staging, options->output_folder, &batch->input_files);
    if ((options->max_variants && !variants_limit(batch, options)) ||
        !run_jobs(&run, batch->distinct_jobs, batch->distinct_count))
        diagnose_out_of_memory(diagnostics, place_of_program());
    staging_close(&destination.staging);
}
