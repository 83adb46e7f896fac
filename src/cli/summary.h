/*
 * The summary for people: a row for each stage, and under it the outputs that went.
 *
 *     sky
 *       stage            locations    components    instructions               bytes
 *       vertex              3 -> 1        8 -> 2        31 -> 17         1204 -> 788
 *         - fog (location 1, x): unread
 */
#ifndef SPVLTO_CLI_SUMMARY_H
#define SPVLTO_CLI_SUMMARY_H

#include <stddef.h>

#include "cli/census.h"
#include "cli/text.h"
#include "spvlto.h"

struct totals {
    size_t pipeline_count;
    spvlto_figures before, after;
    struct census read, written;
};

void summary_add_pipeline(struct text *text, const char *name, const spvlto_pipeline *optimized);
void summary_add_totals(struct text *text, const struct totals *totals);

#endif
