/*
 * Follows one component of an output through the later stages, to what observes it or to where it
 * is dropped.
 *
 * A live component is followed through the optimized code. The code that a dead component fed has
 * been removed, so it is followed through a second copy of each stage, with every output needed.
 */
#ifndef SPVLTO_FACTS_EXPLAIN_CHAIN_H
#define SPVLTO_FACTS_EXPLAIN_CHAIN_H

#include "facts/explain_steps.h"
#include "link/linker.h"

struct traced_stage {
    const struct shader *shader;
    struct trail *trail;
};

/* Set only `linker`, after settle_pipeline(). Each stage is traced when it is first reached. */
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
