/* Which loops unroll_loops() can unroll: those with one exit, and few, known trips. */
#ifndef SPVLTO_PASSES_UNROLL_TRIPS_H
#define SPVLTO_PASSES_UNROLL_TRIPS_H

#include "passes/predict.h"

struct counted_loop {
    struct ir_block *header, *latch;
    struct ir_block *exit; /* the one block that leaves the loop */
    bool leaves_if_false;
    uint32_t block_count;      /* they follow the header in the function's order */
    uint32_t repeats;          /* how often the back edge is taken */
    struct predictor counters; /* the phis that are a known constant on every trip */
};

static inline struct ir_block *loop_block(const struct counted_loop *loop, uint32_t i)
{
    return loop->header->function->blocks.at[loop->header->index + i];
}

/* Returns false unless the loop has the simple shape, and few enough trips. */
bool count_trips(struct ir_block *header, struct counted_loop *loop);

#endif
