/*
 * What a stage needs, given what is needed of it.
 *
 * One worklist runs backwards from the side effects and the needed outputs. It carries a lane mask
 * for each value and a footprint for each variable, so that a store is live only if a live load or
 * the next stage may see it. A branch is live only if something that it controls is. What reaches
 * the inputs is what the stage before has to provide.
 */
#ifndef SPVLTO_LIVENESS_LIVENESS_H
#define SPVLTO_LIVENESS_LIVENESS_H

#include "ir/types.h"
#include "liveness/shader.h"

/* In scratch memory. A selection or loop is live if the terminator of its header is. */
struct liveness {
    const ir_lanes *lanes; /* by id; 0 is dead */
    uint32_t id_count;
};

/* Starts from the outputs' `needed[goal]`, and sets the inputs'. IO_OBSERVED also sets `used`. */
struct liveness find_liveness(struct shader *shader, enum io_goal goal);

struct trail;

/* The same rules, from the side effects and the trail's outputs. Changes only the trail. */
void trace_liveness(const struct shader *shader, struct trail *trail);

#endif
