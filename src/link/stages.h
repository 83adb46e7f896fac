/* Takes in the stages, in any order, and checks that they make a pipeline. */
#ifndef SPVLTO_LINK_STAGES_H
#define SPVLTO_LINK_STAGES_H

#include "link/linker.h"

/* Reads the stage, and puts it in its place in the pipeline's order. */
void add_stage(struct linker *linker, const spvlto_stage *given, size_t source);

void check_stage_sequence(struct linker *linker);

#endif
