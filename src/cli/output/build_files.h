/* What a build system reads of a run: the list of outputs, the depfile and the stamp. */
#ifndef SPVLTO_CLI_OUTPUT_BUILD_FILES_H
#define SPVLTO_CLI_OUTPUT_BUILD_FILES_H

#include "cli/batch/batch.h"

/* On standard output, one to a line. */
void build_files_list_outputs(const struct batch *batch, const struct options *options,
                              struct diagnostics *diagnostics);

/*
 * Writes the depfile and then the stamp, if the options ask for them. Call it only after a run
 * without errors.
 */
void build_files_write(const struct batch *batch, const struct options *options,
                       struct diagnostics *diagnostics);

#endif
