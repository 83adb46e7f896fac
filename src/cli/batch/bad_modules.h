/*
 * Fails each job that needs a module file which is missing, or is no sequence of SPIR-V words.
 * Every such job holds the cause, but only the first prints it.
 */
#ifndef SPVLTO_CLI_BATCH_BAD_MODULES_H
#define SPVLTO_CLI_BATCH_BAD_MODULES_H

#include "cli/batch/batch.h"

/* Call this before the jobs have any other diagnostics. Returns false if memory runs out. */
bool bad_modules_refuse(struct batch *batch, const struct options *options);

#endif
