/*
 * One pipeline of a batch. A job prints nothing, and keeps its messages and figures but no SPIR-V.
 */
#ifndef SPVLTO_CLI_BATCH_JOB_H
#define SPVLTO_CLI_BATCH_JOB_H

#include <stdbool.h>

#include "cli/options.h"
#include "manifest/pipeline.h"
#include "spvlto.h"
#include "support/diagnostics.h"
#include "support/digest.h"
#include "support/text.h"

/* Which outputs of a stage are needed: see spvlto_stage.shared. */
struct needs {
    uint8_t *bytes;
    size_t count;
};

/* One stage of one job. */
struct job_stage {
    const struct stage *stage;
    struct job *job;
    const struct source *source;
    struct cached_parse *cached; /* NULL unless other stages use the same parse */
    const struct needs *shared;  /* NULL unless it must match the stages of other jobs */

    /* Once it has been optimized. */
    spvlto_stage_kind kind;
    struct digest shader; /* see identity_of_shader() */
    struct digest output;
    spvlto_figures before, after;
};

struct job {
    const struct pipeline *pipeline;
    struct job_stage *job_stages; /* as the pipeline's stages */
    struct job *next_duplicate;   /* the next job with the same inputs */
    bool is_duplicate;            /* it gets the result of an earlier job */
    struct diagnostics listing;   /* what --print-after shows */
    struct diagnostics diagnostics;
    size_t budget_message_length; /* of the budget errors, which end `diagnostics` */
    bool succeeded;
    struct text paths; /* of its outputs, each ended by a NUL */
    struct gate *gate; /* NULL without a budget or a baseline */
    struct text summary;
    struct text report_entry;
};

/* Under --list-outputs, a job may succeed without running. */
static inline bool job_is_runnable(const struct job *job)
{
    return job->diagnostics.error_count == 0 && !job->succeeded;
}

/* Whether this run only lists outputs, and the job's outputs follow from its manifest alone. */
bool job_outputs_are_known(const struct job *job, const struct options *options);

/* Of a job with at least one stage. */
const struct source *job_largest_source(const struct job *job);

/* Fills in the stages. */
void job_record(struct job *job, const spvlto_pipeline *optimized);

void job_free(struct job *job);

#endif
