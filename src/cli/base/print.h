/* Text for standard output or standard error. */
#ifndef SPVLTO_CLI_BASE_PRINT_H
#define SPVLTO_CLI_BASE_PRINT_H

#include <stdio.h>

#include "cli/base/diagnostics.h"

/* It is an error if the text ran out of memory, or if the stream does not take all of it. */
void print_text(FILE *stream, const struct text *text, struct diagnostics *diagnostics);

#endif
