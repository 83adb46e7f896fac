/*
 * The gates: --budget and --baseline. Both files are read before the batch runs, and each job is
 * given the part that concerns its pipeline. So each worker checks its own result, and keeps only
 * the messages.
 */
#ifndef SPVLTO_CLI_GATES_GATES_H
#define SPVLTO_CLI_GATES_GATES_H

#include "cli/batch/batch.h"
#include "cli/gates/baseline.h"
#include "cli/gates/budget.h"

/* What one job is held against. */
struct gate {
    const struct limit *limits[BUDGET_FIGURE_COUNT]; /* NULL: none */
    const struct baseline_pipeline *baseline;        /* NULL: none */
    struct baseline_text baseline_text;
    struct text growth;
};

/* Zero is no gates. */
struct gates {
    struct gate *each; /* as the jobs */
    size_t count;
    struct baseline_rest missing;
    struct file_contents baseline_file;
    struct storage storage;
};

/* Returns false if the batch must not run. Free the gates either way. */
bool gates_read(struct gates *gates, struct batch *batch, const struct inputs *inputs,
                const struct options *options, struct diagnostics *diagnostics);

/* For a job that has a gate and has succeeded. */
void gates_check(struct job *job, const spvlto_pipeline *optimized);

/*
 * Lists the baseline's entries for the pipelines that failed, or whose manifest failed. The new
 * report includes these entries, so that it can serve as the next baseline.
 */
void gates_list_last_good(struct text *list, const struct gates *gates, const struct batch *batch);

/* Prints what grew, if there is a baseline. */
void gates_publish(const struct gates *gates, const struct batch *batch,
                   const struct options *options, struct diagnostics *diagnostics);

void gates_free(struct gates *gates);

#endif
