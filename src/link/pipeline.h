/*
 * The order of work on a pipeline: match the interfaces, optimize backwards and propagate forwards
 * in turn, pack, trim the task payload, and write.
 */
#ifndef SPVLTO_LINK_PIPELINE_H
#define SPVLTO_LINK_PIPELINE_H

#include "link/linker.h"

/* Optimizes until it is known which outputs stay. They still have their original places. */
void settle_pipeline(struct linker *linker);

/* Optimizes the linker's one stage, a fragment stage, with no partner. */
void preoptimize_stage(struct linker *linker);

/* Optimizes the stages, and fills in the output. */
void link_pipeline(struct linker *linker);

/* Stops after the first walk backwards, and writes no words. */
void find_pipeline_liveness(struct linker *linker);

#endif
