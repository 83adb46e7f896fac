/*
 * Give a merge block of its own to a branch whose two sides meet at the end of an enclosing `if`.
 *
 *     if (a) { if (b) goto end;  f(); } else return;  end: x = phi(...)
 *     =>    if (a) { if (!b) f();  x = phi(...); } else return;
 *
 * Where all paths to the end of an `if` come through one arm, SPIRV-Cross declares the values that
 * they bring inside that arm, and the result does not compile. It gets a single path right.
 *
 * Changes no value, and no path. Must not touch an arm that branches into the other arm, which
 * would be no valid exit from the new selection.
 */
#include "ir/cfg.h"
#include "ir/structure.h"
#include "passes/passes.h"

static bool has_several_ways_in(const struct ir_block *block)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < block->preds.count; i++)
        count += block->preds.at[i]->index < block->index;
    return count > 1;
}

static bool leads_into_other_arm(const struct ir_block *fork, const struct ir_block *header)
{
    for (uint32_t i = header->index + 1; i < header->merge->index; i++) {
        const struct ir_block *block = header->function->blocks.at[i];
        for (uint32_t j = 0; !ir_dominates(fork, block) && j < block->preds.count; j++)
            if (ir_dominates(fork, block->preds.at[j]))
                return true;
    }
    return false;
}

/* The branch without a merge block at which all paths to the end of this `if` part, or NULL. */
static struct ir_block *find_fork(const struct ir_block *header)
{
    if (!header->merge || header->continue_target || header->last->op != SpvOpBranchConditional ||
        header->merge->continue_of || !has_several_ways_in(header->merge))
        return NULL;
    struct ir_block *fork = header->merge->dominator;
    return fork->merge || leads_into_other_arm(fork, header) ? NULL : fork;
}

change_set merge_forks(struct optimizer *optimizer)
{
    change_set changes = CHANGED_NOTHING;
    for (uint32_t i = 0; i < optimizer->module->functions.count; i++) {
        struct ir_function *function = optimizer->module->functions.at[i];
        IR_ARRAY(struct ir_block *) headers = {0};
        IR_EACH_BLOCK (block, function)
            if (find_fork(block))
                IR_PUSH(optimizer->module->scratch, headers, block);
        for (uint32_t j = 0; j < headers.count; j++) {
            struct ir_block *header = headers.at[j], *end = header->merge, *fork = end->dominator;
            struct ir_block *meeting = ir_insert_merge(header);
            ir_set_merge(header, end, NULL);
            ir_set_merge(fork, meeting, NULL);
            changes = CHANGED_CFG;
        }
        ir_analyze(function);
    }
    return changes;
}
