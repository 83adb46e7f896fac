/* --emit c: a pipeline's modules as arrays, for C and C++ to include. */
#ifndef SPVLTO_CLI_OUTPUT_C_HEADER_H
#define SPVLTO_CLI_OUTPUT_C_HEADER_H

#include "cli/base/text.h"
#include "spvlto.h"

void c_header_write(struct text *text, const char *name, const spvlto_pipeline *optimized);

#endif
