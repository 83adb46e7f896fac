/* Writes an optimized pipeline to DIR/NAME: a module for each stage, and pipeline.json. */
#ifndef SPVLTO_CLI_OUTPUT_H
#define SPVLTO_CLI_OUTPUT_H

#include <stdbool.h>

#include "cli/diagnostics.h"
#include "cli/file_set.h"
#include "cli/pipeline.h"
#include "spvlto.h"

struct destination {
    const char *folder;                 /* DIR, which exists */
    const struct file_set *input_files; /* never overwritten */
};

bool output_write(const struct destination *destination, const struct pipeline *pipeline,
                  const spvlto_pipeline *optimized, struct diagnostics *diagnostics);

#endif
