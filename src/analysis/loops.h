/* What is known of a loop: its edges, whether it ends, and after how many trips. */
#ifndef SPVLTO_ANALYSIS_LOOPS_H
#define SPVLTO_ANALYSIS_LOOPS_H

#include "analysis/predict.h"

/* Which of a loop header's `preds` is the back edge, or IR_NONE if it has none. */
uint32_t loop_back_edge(const struct ir_block *header);

/* Which of a loop header's `preds` enters the loop, or IR_NONE if several do. */
uint32_t loop_entry_edge(const struct ir_block *header);

/*
 * Whether the loop ends, whatever its body does, because it counts as in
 * `for (i = start; i < bound; i += step)`. False means "not proven".
 */
bool loop_is_finite(const struct ir_block *header);

/* `hint` is a bit of SpvLoopControlMask. */
bool loop_has_hint(const struct ir_block *header, uint32_t hint);

/* A loop with one exit and a small trip count that is known at compile time. */
struct counted_loop {
    struct ir_block *header, *latch;
    struct ir_block *exit; /* the one block that leaves the loop */
    bool leaves_if_false;
    uint32_t block_count;      /* they follow the header in the function's order */
    uint32_t repeats;          /* how often the back edge is taken */
    struct predictor counters; /* the induction variables: phis with a known value on each trip */
};

static inline struct ir_block *loop_block(const struct counted_loop *loop, uint32_t i)
{
    return loop->header->function->blocks.at[loop->header->index + i];
}

/*
 * Fills in `loop`. Returns false if the loop has a second exit, a `continue` or a DontUnroll hint,
 * or if its trip count is unknown or too large.
 */
bool count_trips(struct ir_block *header, struct counted_loop *loop);

#endif
