/*
 * Remove blocks and constructs that do no work.
 *
 *     a: x(); goto b;  b: y();               =>    a: x(); y();
 *     loop { if (c) { break; } rest; }       =>    loop { break if (c); rest; }
 *     loop { body; break; }                  =>    body;
 *
 * Must not remove a merge or continue block that a header names, unless another block takes its
 * role. Under maximal reconvergence it only joins ordinary blocks.
 */
#include "ir/cfg.h"
#include "ir/opcodes.h"
#include "ir/structure.h"
#include "passes/control/control.h"
#include "passes/passes.h"

static bool is_merge_or_continue(const struct ir_block *block)
{
    return block->merge_of || block->continue_of;
}

static bool is_if(const struct ir_block *block)
{
    return block->merge && !block->continue_target && block->last->op == SpvOpBranchConditional;
}

static bool only_branches(const struct ir_block *block)
{
    const struct ir_inst *inst = block->first;
    while (ir_is_debug(inst))
        inst = inst->next;
    return inst->op == SpvOpBranch && !block->merge;
}

/* An arm that is empty, or is a lone `break` or `continue`, needs no block. */
static bool bypass_empty_arms(struct ir_block *block)
{
    bool changed = false;
    for (uint32_t i = 0; block->target_count > 1 && i < block->target_count; i++) {
        struct ir_block *arm = block->targets[i];
        if (arm->preds.count != 1 || is_merge_or_continue(arm) || !only_branches(arm))
            continue;
        const struct ir_block *target = arm->targets[0];
        bool allowed =
            block->last->op == SpvOpSwitch ? target == block->merge : is_merge_or_continue(target);
        if (allowed && target->index > arm->index && !ir_branches_to(block, target)) {
            ir_bypass(arm);
            changed = true;
        }
    }
    return changed;
}

/* A conditional `break` or `continue` of a loop needs no merge of its own. */
static bool drop_needless_merge(struct ir_block *block)
{
    if (!is_if(block) || block->merge->preds.count != 1 || block->merge->preds.at[0] != block)
        return false;
    const struct ir_block *exit = block->targets[block->targets[0] == block->merge];
    if (!exit->continue_of && !(exit->merge_of && exit->merge_of->continue_target))
        return false;
    ir_set_merge(block, NULL, NULL);
    return true;
}

static bool remove_single_trip_loop(struct ir_block *loop)
{
    struct ir_block *stub = loop->continue_target;
    if (!stub || stub->reachable || loop->target_count != 1 || ir_has_early_exit(loop, loop->merge))
        return false;
    ir_terminate(stub, SpvOpUnreachable, NULL, NULL, 0);
    ir_set_merge(loop, NULL, NULL);
    return true;
}

static bool can_take_over_role(const struct ir_block *block, const struct ir_block *next)
{
    const struct ir_block *header = block->header;
    if (!header || block->merge || is_merge_or_continue(block) ||
        (next->merge_of && next->continue_of))
        return false;
    return (next->merge_of == header && is_if(header)) || next->continue_of == header;
}

/* Lets `block` be the merge or continue block that its only successor was. */
static bool take_over_role(struct ir_block *block, const struct ir_block *next)
{
    if (!can_take_over_role(block, next))
        return false;
    if (next->merge_of)
        ir_set_merge(block->header, block, NULL);
    else
        ir_set_merge(block->header, block->header->merge, block);
    return true;
}

/* Whether it has a value that simplify() merges only with another in the same block. */
static bool has_block_bound_value(const struct ir_block *block)
{
    for (const struct ir_inst *inst = block->last; inst; inst = inst->prev)
        if (ir_is_handle(inst) || ir_has_trait(inst, OP_CONVERGENT))
            return true;
    return false;
}

static bool join_successor(struct ir_block *block, bool may_restructure, change_set *changes)
{
    if (block->last->op != SpvOpBranch)
        return false;
    const struct ir_block *next = block->targets[0];
    if (next->preds.count != 1 || next->continue_target)
        return false;
    if (block->continue_target && (next->merge || !next->target_count))
        return false;
    if (is_merge_or_continue(next) && !(may_restructure && take_over_role(block, next)))
        return false;
    if (next->first->op == SpvOpPhi)
        *changes |= CHANGED_VALUES;
    if (!(*changes & CHANGED_PLACES) && has_block_bound_value(next) && has_block_bound_value(block))
        *changes |= CHANGED_PLACES;
    *changes |= CHANGED_BLOCKS;
    ir_join_blocks(block);
    return true;
}

/*
 * Whether to leave this join to the first block of the chain, so that each instruction moves only
 * once.
 */
static bool should_wait(const struct ir_block *block)
{
    if (block->last->op != SpvOpBranch || is_merge_or_continue(block->targets[0]))
        return false;
    const struct ir_block *next = block->targets[0];
    if (next->last->op == SpvOpBranch && next->targets[0]->preds.count == 1 &&
        can_take_over_role(block, next->targets[0]))
        return false;
    const struct ir_block *pred = block->preds.count == 1 ? block->preds.at[0] : NULL;
    return block->merge_of || (pred && pred->last->op == SpvOpBranch && !pred->continue_target);
}

static void tidy_block(const struct pass_options *options, struct ir_block *block,
                       bool may_restructure, change_set *changes)
{
    if (may_restructure) {
        if (!is_skipped(options, T_IF_CONVERSION) && convert_if(block))
            *changes |= CHANGED_BLOCKS | CHANGED_PLACES;
        if (bypass_empty_arms(block))
            *changes |= CHANGED_BLOCKS;
        if (drop_needless_merge(block))
            *changes |= CHANGED_BLOCKS;
        if (remove_single_trip_loop(block))
            *changes |= CHANGED_CFG;
    }
    while (!should_wait(block) && join_successor(block, may_restructure, changes))
        continue;
}

static void join_chains(struct ir_function *function, change_set *changes)
{
    IR_EACH_BLOCK (block, function)
        while (block->reachable && block->last && join_successor(block, false, changes))
            continue;
    ir_analyze(function);
}

change_set tidy_blocks(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    bool may_restructure = !module->reconverges_maximally;
    change_set changes = CHANGED_NOTHING;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        struct ir_function *function = module->functions.at[i];
        /* Backwards, so that no edit outdates the `header` of a block that is still to come. */
        for (uint32_t j = function->blocks.count; j-- > 0;)
            if (function->blocks.at[j]->reachable)
                tidy_block(optimizer->options, function->blocks.at[j], may_restructure, &changes);
        join_chains(function, &changes);
        if (may_restructure && !is_skipped(optimizer->options, T_GUARD_CLAUSES) &&
            nest_guard_clauses(function))
            changes |= CHANGED_CFG | CHANGED_VALUES;
    }
    return changes;
}
