/*
 * Follows one component of an output through the later stages, to what observes it or to where it
 * is dropped.
 *
 * A live one is followed through the optimized code. What a dead one fed is gone from there, so it
 * is followed through a second copy of each stage, in which every output is needed.
 */
#ifndef SPVLTO_FACTS_EXPLAIN_CHAIN_H
#define SPVLTO_FACTS_EXPLAIN_CHAIN_H

#include "facts/explain_steps.h"
#include "link/linker.h"

struct traced_stage {
    const struct shader *shader;
    struct trail *trail;
};

/* Starts with only the linker, which has settled. Each stage is traced when it is first reached. */
struct tracer {
    struct linker *linker;
    struct traced_stage optimized[MAX_STAGES], whole[MAX_STAGES];
};

/* Whether something needs the output, and the stage writes it. */
bool is_live_output(const struct stage *stage, const struct io_slot *output);

/* The steps of one chain, in the memory that the caller gets. */
step_array follow_output(struct tracer *tracer, const struct stage *stage,
                         const struct io_slot *output);

#endif
