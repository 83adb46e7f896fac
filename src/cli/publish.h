/* Joins what the jobs of a finished batch have to say, in their order, and sends it out. */
#ifndef SPVLTO_CLI_PUBLISH_H
#define SPVLTO_CLI_PUBLISH_H

#include "cli/batch.h"
#include "cli/diagnostics.h"
#include "cli/options.h"

/* On standard output, or on standard error if the report goes there. */
void publish_summary(const struct batch *batch, const struct options *options,
                     struct diagnostics *diagnostics);

void publish_report(const struct batch *batch, const struct options *options,
                    struct diagnostics *diagnostics);

#endif
