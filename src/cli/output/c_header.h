/* --emit c: a pipeline's modules as arrays, for C and C++ to include. */
#ifndef SPVLTO_CLI_OUTPUT_C_HEADER_H
#define SPVLTO_CLI_OUTPUT_C_HEADER_H

#include "manifest/pipeline.h"
#include "spvlto.h"
#include "support/text.h"

/* A header that starts otherwise is the user's, and is never replaced or removed. */
#define C_HEADER_BANNER "/* Written by spvlto."

void c_header_write(struct text *text, const struct pipeline *pipeline,
                    const spvlto_pipeline *optimized);

#endif
