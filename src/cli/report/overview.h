/* The summary of a batch, on one screen: totals, the largest wins and the widest interfaces. */
#ifndef SPVLTO_CLI_REPORT_OVERVIEW_H
#define SPVLTO_CLI_REPORT_OVERVIEW_H

#include "cli/batch/batch.h"
#include "support/colour.h"

/* Covers the jobs that succeeded, and adds nothing if there are none. */
void overview_add(struct pen pen, const struct batch *batch);

#endif
