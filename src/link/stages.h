/* Takes in the stages, in any order, and checks that they make a pipeline. */
#ifndef SPVLTO_LINK_STAGES_H
#define SPVLTO_LINK_STAGES_H

#include "link/linker.h"

/* Copies the stage to its place in the pipeline's order. */
void add_stage(struct linker *linker, const struct stage *stage);

void check_stage_sequence(struct linker *linker);

/* Makes each stage a side of the boundary before it and of the one after it. */
void connect_stages(struct linker *linker);

#endif
