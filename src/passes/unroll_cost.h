/* Which loops unroll_loops() should unroll: an estimate of the code before and after. */
#ifndef SPVLTO_PASSES_UNROLL_COST_H
#define SPVLTO_PASSES_UNROLL_COST_H

#include "ir/uses.h"
#include "liveness/shader.h"
#include "passes/unroll_trips.h"

/* Made on demand, and shared by the estimates of all loops until the code changes. */
struct unroll_tables {
    uint8_t *fates;
    struct ir_uses uses;
};

/* If so, takes the copies from `budget`. */
bool is_worth_unrolling(const struct shader *shader, const struct counted_loop *loop,
                        struct unroll_tables *tables, uint32_t *budget);

#endif
