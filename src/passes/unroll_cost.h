/*
 * Which loops unroll_loops() can unroll, and which it should.
 */
#ifndef SPVLTO_PASSES_UNROLL_COST_H
#define SPVLTO_PASSES_UNROLL_COST_H

#include "ir/uses.h"
#include "liveness/liveness.h"
#include "passes/predict.h"

struct counted_loop {
    struct ir_block *header, *latch;
    struct ir_block *exit; /* the one block that leaves the loop */
    bool leaves_if_false;
    uint32_t block_count;      /* they follow the header in the function's order */
    uint32_t repeats;          /* how often the back edge is taken */
    struct predictor counters; /* the phis that are a known constant on every trip */
};

/* Made on demand, and shared by the estimates of all loops until the code changes. */
struct unroll_tables {
    uint8_t *fates;
    struct ir_uses uses;
};

static inline struct ir_block *loop_block(const struct counted_loop *loop, uint32_t i)
{
    return loop->header->function->blocks.at[loop->header->index + i];
}

/* Returns false unless the loop has the simple shape, and few enough trips. */
bool count_trips(struct ir_block *header, struct counted_loop *loop);

/* If so, takes the copies from `budget`. */
bool is_worth_unrolling(const struct shader *shader, const struct counted_loop *loop,
                        struct unroll_tables *tables, uint32_t *budget);

#endif
