/* The order of work on a pipeline. To optimize one, call the first three functions and
 * write_pipeline() in turn. */
#ifndef SPVLTO_LINK_PIPELINE_H
#define SPVLTO_LINK_PIPELINE_H

#include "link/linker.h"

/* Optimizes until it is known which outputs stay. They still have their original places. */
void settle_pipeline(struct linker *linker);

/* Replaces the varyings in the code. Each stage's slots still describe its original interface. */
void pack_pipeline(struct linker *linker);

/* Lays out the packed interfaces, cleans up, trims the payload and makes the position Invariant. */
void finish_pipeline(struct linker *linker);

/* In place of those three, for a linker with one stage whose partners are unknown. */
void optimize_lone_stage(struct linker *linker);

/* Puts each stage's words in its result. */
void write_pipeline(struct linker *linker);

/* Optimizes each stage once, from last to first, and puts its needs in its result. */
void find_pipeline_liveness(struct linker *linker);

/* Optimizes the linker's only stage, a fragment stage, without a producer. */
void preoptimize_stage(struct linker *linker);

#endif
