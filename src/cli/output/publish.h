/*
 * Joins the summaries and report entries of a finished batch in the jobs' order, and prints or
 * writes them.
 */
#ifndef SPVLTO_CLI_OUTPUT_PUBLISH_H
#define SPVLTO_CLI_OUTPUT_PUBLISH_H

#include "cli/batch/batch.h"
#include "cli/options.h"
#include "support/diagnostics.h"

void publish_summary(const struct batch *batch, const struct options *options,
                     struct diagnostics *diagnostics);

void publish_reports(const struct batch *batch, const struct text *report,
                     const struct options *options, struct diagnostics *diagnostics);

/* Leaves a file alone that holds the text already. */
void publish_depfile(const struct batch *batch, const char *path, const struct text *text,
                     struct diagnostics *diagnostics);

/* An empty file, which is new each time. */
void publish_stamp(const struct batch *batch, const char *path, struct diagnostics *diagnostics);

#endif
