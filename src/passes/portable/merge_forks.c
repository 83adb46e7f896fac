/*
 * Where all paths to the end of a selection come through one arm or case, let them meet inside it.
 *
 *     if (a) { if (b) goto end;  f(); } else return;  end: x = phi(...)
 *     =>    if (a) { if (!b) f();  x = phi(...); } else return;
 *
 * SPIRV-Cross declares what such paths bring inside that arm, and the result does not compile. It
 * gets a single path right, and a switch with a single target. So in a case, which a nested `break`
 * may leave, the paths meet at the end of such a switch.
 *
 * Changes no value, and no path. Must not touch an arm that branches into another, which would be
 * no valid exit from the new construct. Must come before avoid_driver_shapes().
 */
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/structure.h"
#include "passes/passes.h"

/* The block directly inside a selection from which all paths to its end start. */
struct fork {
    struct ir_block *header, *block;
};

static bool has_several_targets(const struct ir_block *block)
{
    for (uint32_t i = 1; i < block->target_count; i++)
        if (block->targets[i] != block->targets[0])
            return true;
    return false;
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

/* NULL if the block heads no selection that needs the change and can take it. */
static struct ir_block *find_fork(const struct ir_block *header)
{
    const struct ir_block *end = header->merge;
    if (!end || header->continue_target || end->continue_of || end->dominator == header ||
        ir_forward_edge_count(end) < 2)
        return NULL;
    bool is_switch = header->last->op == SpvOpSwitch;
    struct ir_block *fork = end->dominator;
    while (fork && fork->header != header)
        fork = fork->header;
    if (!fork || fork->continue_target ||
        (is_switch ? !has_several_targets(header) : !!fork->merge))
        return NULL;
    return leads_into_other_arm(fork, header) ? NULL : fork;
}

static void add_meeting_place(struct fork fork)
{
    struct ir_module *module = fork.header->function->module;
    struct ir_block *end = fork.header->merge;
    struct ir_block *meeting = ir_insert_merge(fork.header);
    ir_set_merge(fork.header, end, NULL);
    if (fork.header->last->op == SpvOpSwitch) {
        struct ir_block *rest = ir_split_block(fork.block, fork.block->last);
        ir_terminate(fork.block, SpvOpSwitch, ir_uint(module, 0), &rest, 1);
    }
    ir_set_merge(fork.block, meeting, NULL);
}

static bool merge_in_function(struct ir_function *function)
{
    IR_ARRAY(struct fork) forks = {0};
    IR_EACH_BLOCK (header, function) {
        struct fork fork = {header, find_fork(header)};
        if (fork.block)
            IR_PUSH(function->module->scratch, forks, fork);
    }
    /* Inner ones first, since an outer one may split their header. */
    for (uint32_t i = forks.count; i-- > 0;)
        add_meeting_place(forks.at[i]);
    ir_analyze(function);
    return forks.count;
}

change_set merge_forks(struct optimizer *optimizer)
{
    bool changed = false;
    for (uint32_t i = 0; i < optimizer->module->functions.count; i++)
        changed |= merge_in_function(optimizer->module->functions.at[i]);
    return changed ? CHANGED_CFG : CHANGED_NOTHING;
}
