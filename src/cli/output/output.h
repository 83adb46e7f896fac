/* A pipeline's files: a module for each stage, pipeline.json and, if asked for, pipeline.h. */
#ifndef SPVLTO_CLI_OUTPUT_OUTPUT_H
#define SPVLTO_CLI_OUTPUT_OUTPUT_H

#include <pthread.h>
#include <stdbool.h>

#include "cli/batch/job.h"
#include "cli/options.h"
#include "cli/output/staging.h"
#include "spvlto.h"
#include "support/file_set.h"

struct destination {
    const struct options *options;      /* whose output folder exists */
    const struct file_set *input_files; /* never overwritten */
    pthread_mutex_t lock;               /* on the folder of modules that --dedupe shares */
    bool is_shared_folder_cleared;      /* of what killed runs left */
    struct staging staging;
};

/* Also lists the files in the job's `paths`, which is all that a dry run does. */
bool output_write(struct destination *destination, struct job *job,
                  const spvlto_pipeline *optimized);

/* Fills in `paths` for a job whose outputs are known. Returns false if memory runs out. */
bool output_list_known(struct job *job, const struct options *options);

#endif
