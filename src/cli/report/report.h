/* The report for scripts, in JSON. docs/reports.md describes its keys. */
#ifndef SPVLTO_CLI_REPORT_REPORT_H
#define SPVLTO_CLI_REPORT_REPORT_H

#include "cli/batch/batch.h"
#include "spvlto.h"
#include "support/text.h"

/* One element of "pipelines", on one line. Each worker makes its own. */
void report_describe_pipeline(struct text *entry, const char *name,
                              const spvlto_pipeline *optimized);

/* Puts an element on a line of its own, in an empty text or one that ends inside a list. */
void report_add_element(struct text *list, const struct text *element);

/* The whole report of a batch that has run. `last_good` has the elements of the list of that name.
 */
void report_join(struct text *report, const struct batch *batch, const struct inputs *inputs,
                 const struct diagnostics *general, const struct text *last_good);

#endif
