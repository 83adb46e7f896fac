/* The work on one pipeline: read its modules, optimize them, write them, and describe the result.
 */
#ifndef SPVLTO_CLI_JOB_H
#define SPVLTO_CLI_JOB_H

#include <stdbool.h>

#include "cli/diagnostics.h"
#include "cli/invariance.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/pipeline.h"
#include "cli/text.h"
#include "spvlto.h"

/* A job prints nothing and keeps no words: only what will be said about it once all are done. */
struct job {
    const struct pipeline *pipeline;
    struct diagnostics diagnostics;
    bool written;
    spvlto_figures before, after;
    struct position_writer position_writer;
    struct text summary;
    struct text report_entry;
};

void job_run(struct job *job, const struct options *options, const struct destination *destination,
             const spvlto_allocator *allocator);
void job_free(struct job *job);

#endif
