/* Runs a planned batch. Each worker writes, describes and checks its own result, and frees it. */
#ifndef SPVLTO_CLI_DELIVER_H
#define SPVLTO_CLI_DELIVER_H

#include "cli/batch/batch.h"

void deliver_batch(struct batch *batch, const struct options *options,
                   struct diagnostics *diagnostics);

#endif
