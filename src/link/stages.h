/* The order of the stages, and whether they make a pipeline. */
#ifndef SPVLTO_LINK_STAGES_H
#define SPVLTO_LINK_STAGES_H

#include "link/pipeline.h"

/* Reads the stage, and puts it in its place in the pipeline's order. */
void add_stage(struct linker *linker, const spvlto_stage *given, size_t source);

void check_stage_sequence(struct linker *linker);

#endif
