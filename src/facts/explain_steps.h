/*
 * Turns a trail through one stage into the steps that --why prints. Only a few of its instructions
 * become steps: the read, the first computation, a branch, an index, a texture lookup and the end.
 */
#ifndef SPVLTO_FACTS_EXPLAIN_STEPS_H
#define SPVLTO_FACTS_EXPLAIN_STEPS_H

#include "liveness/trail.h"

typedef IR_ARRAY(spvlto_step) step_array;

/* A step about one component of an input or output. */
spvlto_step step_at_slot(struct ir_arena *arena, spvlto_step_kind kind, spvlto_stage_kind stage,
                         const struct io_slot *slot);

/*
 * Appends the steps from `input` to the root of its trail, and returns that root. Unless the root
 * is an output, the last step says what observes the input.
 */
const struct trail_step *add_steps(struct ir_arena *arena, step_array *steps,
                                   const struct trail *trail, const struct io_slot *input);

#endif
