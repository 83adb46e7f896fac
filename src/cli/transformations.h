/* The lists of names that --skip and --print-after take. */
#ifndef SPVLTO_CLI_TRANSFORMATIONS_H
#define SPVLTO_CLI_TRANSFORMATIONS_H

#include "support/diagnostics.h"

/* Checks the names, appends them to `list`, and returns its text. */
const char *transformations_add(struct text *list, const char *names, bool are_skipped,
                                struct diagnostics *diagnostics);

#endif
