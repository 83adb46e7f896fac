/*
 * Turn a branch that can only go one way into a plain one.
 *
 *     if (true) a(); else b();    =>    a();
 *     if (c) { if (c) a(); }      =>    if (c) a();
 *
 * Must not dissolve a construct that a nested `break` still leaves: that one only loses its dead
 * targets. A loop that loses its back edge keeps its header, with an unreachable continue block.
 */
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/structure.h"
#include "passes/fold/fold.h"

/* How many dominators are searched for a branch on the same condition. */
enum {
    MAX_LOOK_BACK = 32
};

/*
 * The block's condition as a constant, if a dominating branch on the same condition has decided it.
 * Otherwise the condition itself.
 */
static struct ir_inst *decided_condition(const struct ir_block *block)
{
    struct ir_inst *condition = ir_arg(block->last, 0);
    const struct ir_block *arm = block;
    for (uint32_t i = 0; arm && arm != condition->block && i < MAX_LOOK_BACK;
         i++, arm = arm->dominator) {
        const struct ir_block *fork = arm->preds.count == 1 ? arm->preds.at[0] : NULL;
        if (fork && fork->last->op == SpvOpBranchConditional &&
            ir_arg(fork->last, 0) == condition && fork->targets[0] != fork->targets[1])
            return ir_bool(block->function->module, arm == fork->targets[0]);
    }
    return condition;
}

/* NULL if the branch can go more than one way. */
static struct ir_block *only_target(const struct ir_block *block)
{
    uint64_t selector = 0;
    if (ir_constant_bits(ir_arg(block->last, 0), 0, &selector))
        return ir_target_for(block, selector);
    for (uint32_t i = 1; i < block->target_count; i++)
        if (block->targets[i] != block->targets[0])
            return NULL;
    return block->targets[0];
}

static struct ir_block *other_target(const struct ir_block *block, const struct ir_block *taken)
{
    return block->targets[block->targets[0] == taken];
}

static bool resolve_selection(struct ir_block *block, struct ir_block *taken)
{
    if (taken == block->merge || !ir_has_early_exit(block, block->merge)) {
        ir_set_merge(block, NULL, NULL);
        ir_branch(block, taken);
        return true;
    }
    if (block->last->op == SpvOpSwitch) {
        if (block->target_count == 1)
            return false;
        ir_terminate(block, SpvOpSwitch, ir_uint(block->function->module, 0), &taken, 1);
        return true;
    }
    struct ir_block *dead = other_target(block, taken);
    /* The new edge must not bypass an arm that defines values which the merge block uses. */
    if (dead == taken || dead == block->merge || block->merge->dominator != block)
        return false;
    ir_retarget(block, dead, block->merge);
    return true;
}

/*
 * Whether the loop has a `continue`. If so it must keep its back edge, or the `continue` would
 * become an unstructured jump.
 */
static bool has_continue(const struct ir_block *loop)
{
    bool header_skips_body = loop->target_count > 1 && ir_pred_index(loop->merge, loop) == IR_NONE;
    return header_skips_body || ir_has_early_exit(loop, loop->continue_target);
}

static bool resolve_exit(struct ir_block *block, struct ir_block *taken)
{
    struct ir_block *dead = other_target(block, taken);
    if (dead != taken && dead->index <= block->index) {
        if (has_continue(dead))
            return false;
        ir_set_merge(dead, dead->merge, ir_new_block(block->function));
    }
    ir_branch(block, taken);
    return true;
}

bool resolve_branch(struct ir_block *block)
{
    struct ir_inst *branch = block->last;
    if (branch->op != SpvOpBranchConditional && branch->op != SpvOpSwitch)
        return false;
    if (branch->op == SpvOpBranchConditional && !ir_is_constant(ir_arg(branch, 0)) &&
        !ir_is_frozen(branch))
        branch->args[0] = decided_condition(block);
    struct ir_block *taken = only_target(block);
    if (taken)
        return block->merge && !block->continue_target ? resolve_selection(block, taken)
                                                       : resolve_exit(block, taken);
    if (branch->op == SpvOpSwitch || ir_arg(branch, 0)->op != SpvOpLogicalNot)
        return false;
    branch->args[0] = ir_arg(ir_arg(branch, 0), 0);
    ir_swap_targets(block);
    return true;
}
