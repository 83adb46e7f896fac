/* --emit c: a pipeline's modules as arrays, for C and C++ to include. */
#ifndef SPVLTO_CLI_OUTPUT_C_HEADER_H
#define SPVLTO_CLI_OUTPUT_C_HEADER_H

#include "cli/base/text.h"
#include "spvlto.h"

/* What the names in the header start with: "forest-shadow" gives "spv_forest_shadow". */
void c_header_add_identifier(struct text *text, const char *name);

void c_header_write(struct text *text, const char *name, const spvlto_pipeline *optimized);

#endif
