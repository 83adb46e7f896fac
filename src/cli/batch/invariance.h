/*
 * A depth prepass and its colour pass often share a vertex shader, which becomes two binaries. A
 * driver promises that they compute the same position only if Position is Invariant.
 */
#ifndef SPVLTO_CLI_BATCH_INVARIANCE_H
#define SPVLTO_CLI_BATCH_INVARIANCE_H

#include "cli/batch/batch.h"

/* Warns, at most once, if the batch made several binaries of a shader whose position may vary. */
void invariance_warn(const struct batch *batch, struct diagnostics *diagnostics);

#endif
