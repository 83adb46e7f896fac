/* The report for scripts, in JSON. docs/reports.md describes its keys. */
#ifndef SPVLTO_CLI_REPORT_REPORT_H
#define SPVLTO_CLI_REPORT_REPORT_H

#include <stddef.h>

#include "cli/base/text.h"
#include "spvlto.h"

/* One element of "pipelines", on one line. Each worker makes its own. */
void report_describe_pipeline(struct text *entry, const char *name,
                              const spvlto_pipeline *optimized);

/* These join the entries. `index` counts those that were added before. */
void report_begin(struct text *report);
void report_add_entry(struct text *report, const struct text *entry, size_t index);
void report_end(struct text *report);

#endif
