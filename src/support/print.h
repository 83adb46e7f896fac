/* Text for standard output or standard error. */
#ifndef SPVLTO_SUPPORT_PRINT_H
#define SPVLTO_SUPPORT_PRINT_H

#include <stdio.h>

#include "support/diagnostics.h"

/* It is an error if the text ran out of memory, or if the stream does not take all of it. */
void print_text(FILE *stream, const struct text *text, struct diagnostics *diagnostics);

#endif
