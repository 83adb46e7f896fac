/* Which entry point each module contributes, and whether the stages make a pipeline. */
#ifndef SPVLTO_LINK_STAGES_H
#define SPVLTO_LINK_STAGES_H

#include "link/pipeline.h"

/* Puts the stage in its place in the pipeline's order. */
void add_stage(struct linker *linker, const spvlto_stage *given, size_t source);

void check_stage_sequence(struct linker *linker);

#endif
