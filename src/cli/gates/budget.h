/* Limits on the size of optimized pipelines. docs/reports.md describes the file. */
#ifndef SPVLTO_CLI_GATES_BUDGET_H
#define SPVLTO_CLI_GATES_BUDGET_H

#include "cli/gates/job_index.h"
#include "support/file.h"
#include "support/json/reader.h"

enum budget_figure {
    BUDGET_LOCATIONS, /* of each stage; the others are of all stages together */
    BUDGET_INSTRUCTIONS,
    BUDGET_BYTES,
    BUDGET_FIGURE_COUNT
};

/* The key of each figure, and then NULL. */
extern const char *const budget_figure_words[];

/* Which pipelines a limit is for. A later scope overrides an earlier one. */
enum limit_scope {
    SCOPE_ALL,
    SCOPE_PATTERN,
    SCOPE_NAME
};

struct limit {
    uint64_t most;
    enum limit_scope scope;
    struct place place;
};

/* Sets the limits in each job's gate. With `has_every_job`, a name must match one. */
void budget_read(struct reader *reader, const struct file_contents *contents,
                 const struct job_index *jobs, bool has_every_job);

/* Reports each limit that the pipeline exceeds. `optimized` must have been made with details. */
void budget_check(const struct limit *const limits[BUDGET_FIGURE_COUNT], const char *name,
                  const spvlto_pipeline *optimized, struct diagnostics *diagnostics);

#endif
