/* What an earlier JSON report says of each pipeline, and what has grown since. */
#ifndef SPVLTO_CLI_GATES_BASELINE_H
#define SPVLTO_CLI_GATES_BASELINE_H

#include "cli/gates/job_index.h"
#include "cli/gates/name_list.h"
#include "cli/gates/varyings.h"
#include "support/file.h"
#include "support/json/reader.h"

struct baseline_stage {
    spvlto_stage_kind kind;
    spvlto_figures after;
    bool lists_outputs; /* if not, `varyings` has only what was eliminated */
    struct varyings varyings;
};

struct baseline_pipeline {
    size_t stage_count;
    struct baseline_stage stages[];
};

/* One pipeline's JSON, in the report's file. */
struct baseline_text {
    const char *start, *end;
};

/* The report's pipelines that are not in the batch. */
struct baseline_rest {
    struct name_list names;
    bool keeps_entries;  /* a faulty manifest may have listed them */
    struct text entries; /* then their JSON */
};

/* Sets the baseline in the gate of each job that the report has. The gates borrow `contents`. */
void baseline_read(struct reader *reader, const struct file_contents *contents,
                   const struct job_index *jobs, struct baseline_rest *missing);

/* Adds a line for each thing that grew. `optimized` must have been made with details. */
void baseline_compare(struct text *text, const struct baseline_pipeline *baseline, const char *name,
                      const spvlto_pipeline *optimized);

#endif
