/* All the pipelines of one run. One that fails does not stop the others. */
#ifndef SPVLTO_CLI_BATCH_BATCH_H
#define SPVLTO_CLI_BATCH_BATCH_H

#include <stdbool.h>
#include <stddef.h>

#include "cli/batch/inputs.h"
#include "cli/batch/job.h"
#include "cli/batch/sources.h"
#include "cli/options.h"
#include "support/diagnostics.h"
#include "support/file_set.h"
#include "support/storage.h"

struct batch {
    struct job *jobs; /* in the order of the command line and the manifests */
    size_t job_count;
    struct job_stage *job_stages; /* those of all jobs */
    size_t job_stage_count;
    struct job **distinct_jobs; /* those that can run, less their duplicates */
    size_t distinct_count;
    struct sources sources;
    struct file_set input_files;
    struct storage storage;
};

/* Makes a job of each pipeline, and fails those that must not run. Everything that depends on two
 * pipelines is decided before they run, so that no result depends on the threads. Borrows `inputs`.
 * Returns false if the batch cannot run at all; it must be freed either way. */
bool batch_plan(struct batch *batch, const struct inputs *inputs, const struct options *options,
                struct diagnostics *diagnostics);

/* Lists the distinct jobs among those that are still runnable. Returns false if memory runs out. */
bool batch_order(struct batch *batch);

void batch_free(struct batch *batch);

#endif
