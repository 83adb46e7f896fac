/*
 * The summary of one pipeline: a row for each stage, and then what became of each output.
 *
 *     sky
 *       stage            locations    components    instructions               bytes
 *       vertex              2 -> 1        3 -> 2        31 -> 17         1204 -> 788
 *       fragment                                          9 -> 7          512 -> 480
 *
 *       vertex -> fragment
 *             0  uv   kept
 *             3  fog  unread
 */
#ifndef SPVLTO_CLI_REPORT_SUMMARY_H
#define SPVLTO_CLI_REPORT_SUMMARY_H

#include "spvlto.h"
#include "support/colour.h"

/* `optimized` needs its details. */
void summary_add_pipeline(struct pen pen, const char *name, const spvlto_pipeline *optimized);

#endif
