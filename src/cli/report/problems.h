/* The first part of the JSON report: what failed, what exceeded its budget, and the warnings. */
#ifndef SPVLTO_CLI_REPORT_PROBLEMS_H
#define SPVLTO_CLI_REPORT_PROBLEMS_H

#include "cli/batch/batch.h"

/* Adds the elements of "problems", one to a line. `general` concerns no input or job. */
void problems_add(struct text *report, const struct batch *batch, const struct inputs *inputs,
                  const struct diagnostics *general);

#endif
