/* Text for standard output or standard error. */
#ifndef SPVLTO_SUPPORT_PRINT_H
#define SPVLTO_SUPPORT_PRINT_H

#include <stdio.h>

#include "support/diagnostics.h"

/* Reports an error if the text ran out of memory, or if it cannot all be written. */
void print_text(FILE *stream, const struct text *text, struct diagnostics *diagnostics);

#endif
