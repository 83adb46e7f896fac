/* --why: asks the library about one output of each pipeline that was optimized, and prints it. */
#ifndef SPVLTO_CLI_REPORT_WHY_H
#define SPVLTO_CLI_REPORT_WHY_H

#include "cli/batch/batch.h"

/* Reads STAGE:OUTPUT, and borrows it. */
void why_parse(struct question *question, const char *value, struct diagnostics *diagnostics);

/* It is an error if no pipeline has the output. */
void why_answer(const struct batch *batch, const struct options *options,
                struct diagnostics *diagnostics);

#endif
