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
    size_t number; /* of the version that has them: see job_sets.h */
};

/* One stage of one job. */
struct job_stage {
    const struct stage *stage;
    struct job *job;
    const struct source *source;
    struct cached_parse *cached; /* NULL unless other stages use the same parse */
    struct needs *shared;        /* NULL unless it must match the stages of other jobs */
    size_t number;               /* of its shader in the job's set */

    /* Once it has been optimized. */
    spvlto_stage_kind kind;
    struct digest shader; /* see identity_of_shader() */
    struct digest output;
    spvlto_figures before, after;
};

/* Jobs that are connected by shared stages, and are optimized in one call. */
struct job_set {
    struct job **jobs;
    size_t count;
};

struct job {
    const struct pipeline *pipeline;
    struct job_stage *job_stages; /* as the pipeline's stages */
    struct job *next_duplicate;   /* the next job with the same inputs */
    const struct job_set *set;    /* NULL if it is optimized alone */
    bool has_warnings;            /* in a trial run */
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

/* The stage as the library takes it, but without its words. */
spvlto_stage job_stage_describe(const struct job_stage *job_stage);

/* Refuses a list of alternatives with two kinds of stage, and a kind that is listed twice. */
bool job_check_alternatives(const struct job *job, const spvlto_pipeline *optimized,
                            struct diagnostics *diagnostics);

/* Fills in the stages, but for their digests. */
void job_record(struct job *job, const spvlto_pipeline *optimized);

/* Fills in `shader` and `output`, which takes a pass over each optimized module. */
void job_record_digests(struct job *job, const spvlto_pipeline *optimized);

void job_free(struct job *job);

#endif
