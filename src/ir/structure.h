/* What follows from the CFG: block order, dominators, and the nesting of constructs. */
#ifndef SPVLTO_IR_STRUCTURE_H
#define SPVLTO_IR_STRUCTURE_H

#include "ir/module.h"
#include "ir/opcodes.h"

/*
 * Brings the derived fields up to date, if the CFG has changed. Unreachable blocks are dropped,
 * except that a header's merge and continue blocks stay as empty stubs.
 */
void ir_analyze(struct ir_function *function);

/*
 * Lets each stub inside a loop branch on, for the writer. SPIR-V requires that in a continue
 * construct, and elsewhere in a loop an OpUnreachable has hung a driver. The next analysis takes
 * the branches away again.
 */
void ir_connect_stubs(struct ir_function *function);

/* The blocks in the dominator tree's preorder, in scratch memory. */
struct ir_block **ir_dominator_order(const struct ir_function *function);

static inline bool ir_dominates(const struct ir_block *a, const struct ir_block *b)
{
    return b->tree_index - a->tree_index < a->tree_size;
}

/* Whether `value` is ready on entry to `block`. */
static inline bool ir_available_before(const struct ir_inst *value, const struct ir_block *block)
{
    return !value->block || (value->block != block && ir_dominates(value->block, block));
}

static inline bool ir_is_terminated(const struct ir_block *block)
{
    return block->last && ir_ends_block(block->last);
}

static inline bool ir_returns(const struct ir_block *block)
{
    return block->last->op == SpvOpReturn || block->last->op == SpvOpReturnValue;
}

/* A switch with only a default, which inlining makes of a function with early returns. */
static inline bool ir_is_caseless_switch(const struct ir_block *block)
{
    return block->last->op == SpvOpSwitch && block->target_count == 1;
}

/* The edges into the block, less back edges. */
uint32_t ir_forward_edge_count(const struct ir_block *block);

/* The innermost loop that the block is in, other than one that it heads. Or NULL. */
struct ir_block *ir_loop_around(const struct ir_block *block);

/* The loop or switch that a `break` in this block would leave, or NULL. */
struct ir_block *ir_breakable_around(const struct ir_block *block);

/*
 * Whether `target`, a merge or continue block of `header`, is reached by a `break` or `continue`
 * from the middle of the construct. Such a branch is valid only while the construct stands.
 */
bool ir_has_early_exit(const struct ir_block *header, const struct ir_block *target);

#endif
