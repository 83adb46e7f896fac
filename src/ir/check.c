#include "ir/check.h"

#include "ir/cfg.h"
#include "ir/pointers.h"
#include "ir/print.h"
#include "ir/structure.h"

static bool is_listed(const struct ir_function *function, const struct ir_block *block)
{
    return block->function == function && ir_block_at(function, block->index) == block;
}

static const char *check_edges(const struct ir_block *block)
{
    const struct ir_function *function = block->function;
    for (uint32_t i = 0; i < block->target_count; i++)
        if (!is_listed(function, block->targets[i]) ||
            ir_pred_index(block->targets[i], block) == IR_NONE)
            return "a target does not know its predecessor";
    for (uint32_t i = 0; i < block->preds.count; i++) {
        const struct ir_block *pred = block->preds.at[i];
        if (!is_listed(function, pred) || !ir_branches_to(pred, block) ||
            ir_pred_index(block, pred) != i)
            return "a predecessor is stale or repeated";
    }
    if (!ir_is_terminated(block))
        return "a block has no terminator";
    uint32_t op = block->last->op;
    uint32_t expected = op == SpvOpBranch ? 1 : op == SpvOpBranchConditional ? 2 : 0;
    if (op == SpvOpSwitch ? !block->target_count || !block->merge : block->target_count != expected)
        return "a terminator does not fit its targets";
    if (block->merge && !block->continue_target && op == SpvOpBranch)
        return "a selection has nothing to select";
    return NULL;
}

static const char *check_types(const struct ir_inst *inst)
{
    if (inst->op == SpvOpPhi)
        for (uint32_t i = 0; i < inst->arg_count; i++)
            if (ir_arg(inst, i)->type != inst->type)
                return "a phi's argument has another type";
    if (inst->op != SpvOpLoad && inst->op != SpvOpStore)
        return NULL;
    const struct ir_inst *pointer = ir_arg(inst, 0);
    const struct ir_inst *value = inst->op == SpvOpLoad ? inst : ir_arg(inst, 1);
    if (pointer->type->op == SpvOpTypePointer && ir_pointee(pointer) != value->type)
        return "a load or store does not fit its pointer";
    return NULL;
}

/* `seen` marks the instructions before this one, in block order. */
static const char *check_operands(const struct ir_inst *inst, const bool *seen)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const struct ir_inst *value = ir_arg(inst, i);
        if (!value->block || value->op == SpvOpFunction)
            continue;
        const struct ir_function *function = inst->block->function;
        bool is_local = value->block == function->locals;
        if ((value->flags & IR_REMOVED) || !(is_local || is_listed(function, value->block)))
            return "an operand has been removed";
        const struct ir_block *user = inst->op == SpvOpPhi ? inst->block->preds.at[i] : inst->block;
        if (!ir_dominates(value->block, user) ||
            (inst->op != SpvOpPhi && !is_local && !seen[value->id]))
            return "a value does not dominate its use";
    }
    return NULL;
}

static const char *check_inst(const struct ir_block *block, const struct ir_inst *inst,
                              const bool *seen)
{
    if (inst->block != block || (inst->next ? inst->next->prev : block->last) != inst ||
        inst->replacement || (inst->flags & IR_REMOVED))
        return "a block's list is broken";
    if (ir_ends_block(inst) && inst->next)
        return "a terminator is in the middle of a block";
    if (inst->op == SpvOpPhi &&
        (inst->arg_count != block->preds.count || (inst->prev && inst->prev->op != SpvOpPhi)))
        return "a phi is misplaced or does not fit the predecessors";
    const char *fault = check_operands(inst, seen);
    return fault ? fault : check_types(inst);
}

static const char *check_block(struct ir_module *module, const struct ir_block *block, bool *seen)
{
    const char *fault = check_edges(block);
    if (fault)
        return ir_format(module->scratch, "%s, in %s", fault, ir_print_place(module, block, NULL));
    IR_EACH_INST (inst, block) {
        fault = check_inst(block, inst, seen);
        if (fault)
            return ir_format(module->scratch, "%s, in %s", fault,
                             ir_print_place(module, block, inst));
        seen[inst->id] = true;
    }
    return NULL;
}

const char *ir_check(struct ir_module *module)
{
    bool *seen = IR_TABLE(module, bool);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        if (!module->functions.at[i]->analyzed)
            return "a function's analysis is stale";
        IR_EACH_BLOCK (block, module->functions.at[i]) {
            const char *fault = check_block(module, block, seen);
            if (fault)
                return fault;
        }
    }
    return NULL;
}
