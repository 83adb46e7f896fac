/* Every edit of edges, phis and merges. Each one keeps `preds` and the phis in step. */
#ifndef SPVLTO_IR_CFG_H
#define SPVLTO_IR_CFG_H

#include "ir/module.h"

struct ir_block *ir_new_block(struct ir_function *function);

/* IR_NONE if there is no such edge. */
uint32_t ir_pred_index(const struct ir_block *block, const struct ir_block *pred);

bool ir_branches_to(const struct ir_block *block, const struct ir_block *target);

/* Where the block's conditional branch or switch goes if its operand has that value. */
struct ir_block *ir_target_for(const struct ir_block *block, uint64_t selector);

/* Gives a block that has none its targets. Phis there get an undefined value for the new edge. */
void ir_set_targets(struct ir_block *block, struct ir_block *const *targets, uint32_t count);

/*
 * Replaces the block's terminator, or gives it its first. `operand` may be NULL. An edge that
 * stays keeps its phi values.
 */
void ir_terminate(struct ir_block *block, uint32_t op, struct ir_inst *operand,
                  struct ir_block *const *targets, uint32_t count);

static inline void ir_branch(struct ir_block *block, struct ir_block *target)
{
    ir_terminate(block, SpvOpBranch, NULL, &target, 1);
}

/* Makes `block` a header, or with two NULLs an ordinary block. */
void ir_set_merge(struct ir_block *block, struct ir_block *merge, struct ir_block *continue_target);

/* Sends the edges from `block` to `old` to `target`. Phis there get an undefined value. */
void ir_retarget(struct ir_block *block, struct ir_block *old, struct ir_block *target);

/* Sends the only predecessor of a block that merely branches on straight to its target. */
void ir_bypass(struct ir_block *block);

/* Also drops that argument of each phi. The predecessor keeps its targets. */
void ir_remove_pred(struct ir_block *block, uint32_t index);

/*
 * Moves `first` and all after it to a new block, which `block` then branches to. A selection's
 * merge goes with its branch; a loop header stays the header.
 */
struct ir_block *ir_split_block(struct ir_block *block, struct ir_inst *first);

/* The reverse: `block` takes over its only target, whose only predecessor it is. */
void ir_join_blocks(struct ir_block *block);

/* Gives a construct a new merge block, which collects its exits and branches to the old one. */
struct ir_block *ir_insert_merge(struct ir_block *header);

/* Puts a new block on the edge, and returns it. */
struct ir_block *ir_split_edge(struct ir_block *from, struct ir_block *to);

/* `copies` maps the id of `block`, and of every block around it, to its copy. */
void ir_copy_edges(struct ir_block *copy, const struct ir_block *block,
                   struct ir_block *const *copies);

/* Of an OpBranchConditional, with their weights. */
void ir_swap_targets(struct ir_block *block);

#endif
