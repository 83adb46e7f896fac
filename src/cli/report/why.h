/* --why: asks the library about one output of each pipeline that was optimized, and prints it. */
#ifndef SPVLTO_CLI_REPORT_WHY_H
#define SPVLTO_CLI_REPORT_WHY_H

#include "cli/batch/batch.h"

/* It is an error if no pipeline has the output. */
void why_answer(const struct batch *batch, const struct options *options,
                struct diagnostics *diagnostics);

#endif
