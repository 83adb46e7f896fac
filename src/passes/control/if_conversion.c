/*
 * Run both arms of a small `if`, and select the result.
 *
 *     if (c) x = a * b; else x = d;    =>    x = c ? a * b : d;
 *
 * Must not run anything that its condition may be guarding: no load, no image access, nothing
 * convergent, nothing with undefined cases and nothing decorated. Leaves a branch that may be exact
 * or is marked DontFlatten, and one that has a decorated phi.
 */
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/opcodes.h"
#include "passes/control/control.h"

/* In plain scalar instructions: about what the branch itself costs a GPU. */
enum {
    MAX_COST = 8
};

static uint32_t cost_of(const struct ir_inst *inst)
{
    if (ir_is_debug(inst) || inst->op == SpvOpBranch)
        return 0;
    /* A decoration such as Uniform or FPFastMathMode is a promise that may hold only in the arm. */
    if (!ir_is_speculatable(inst) || (inst->flags & IR_DECORATED) ||
        (inst->type->flags & IR_OPAQUE))
        return MAX_COST + 1;
    return ir_opcode_facts(inst->op)->cost * (uint32_t)inst->type->lanes;
}

static uint32_t cost_of_arm(const struct ir_block *header, const struct ir_block *arm)
{
    if (arm == header->merge)
        return 0;
    if (arm->preds.count != 1 || arm->merge || arm->merge_of || arm->continue_of ||
        arm->last->op != SpvOpBranch || arm->targets[0] != header->merge)
        return MAX_COST + 1;
    uint32_t cost = 0;
    for (const struct ir_inst *inst = arm->first; inst && cost <= MAX_COST; inst = inst->next)
        cost += cost_of(inst);
    return cost;
}

static bool can_select(const struct ir_module *module, const struct ir_inst *type)
{
    if (type->op == SpvOpTypePointer || (type->flags & (IR_OPAQUE | IR_STORAGE_ONLY)))
        return false;
    return !ir_is_composite(type) || ir_is_vector(type) ||
           (module->version >= IR_VERSION_1_4 && type->op == SpvOpTypeMatrix);
}

static bool is_convertible(const struct ir_block *header)
{
    if (!header->merge || header->continue_target || header->last->op != SpvOpBranchConditional ||
        header->merge->preds.count != 2 || header->targets[0] == header->targets[1])
        return false;
    if (ir_may_be_exact(header->last))
        return false;
    if (header->control && (header->control->literals[0] & SpvSelectionControlDontFlattenMask))
        return false;
    if (cost_of_arm(header, header->targets[0]) + cost_of_arm(header, header->targets[1]) >
        MAX_COST)
        return false;
    for (const struct ir_inst *phi = header->merge->first; phi->op == SpvOpPhi; phi = phi->next)
        if (!can_select(header->function->module, phi->type) || (phi->flags & IR_DECORATED))
            return false;
    return true;
}

/* Before SPIR-V 1.4, a vector is selected by a vector of conditions. */
static struct ir_inst *condition_for(struct ir_cursor at, const struct ir_inst *type)
{
    struct ir_inst *condition = ir_arg(at.before, 0);
    if (!ir_is_vector(type) || at.module->version >= IR_VERSION_1_4)
        return condition;
    struct ir_inst *copies[IR_MAX_VECTOR] = {condition, condition, condition, condition};
    uint32_t size = ir_vector_size(type);
    return ir_build(at, SpvOpCompositeConstruct, ir_vector_type(at.module, condition->type, size),
                    copies, size);
}

/* Moves the arm's work into the header. Returns the arm's edge into the merge block. */
static uint32_t hoist_arm(struct ir_block *header, struct ir_block *arm)
{
    if (arm == header->merge)
        return ir_pred_index(arm, header);
    while (arm->first != arm->last) {
        struct ir_inst *inst = arm->first;
        ir_remove(inst);
        if (!ir_is_debug(inst))
            ir_insert(header, header->last, inst);
    }
    return ir_pred_index(header->merge, arm);
}

bool convert_if(struct ir_block *header)
{
    if (!is_convertible(header))
        return false;
    struct ir_block *merge = header->merge;
    struct ir_cursor at = ir_before(header->last);
    uint32_t if_true = hoist_arm(header, header->targets[0]);
    uint32_t if_false = hoist_arm(header, header->targets[1]);
    while (merge->first->op == SpvOpPhi) {
        struct ir_inst *phi = merge->first;
        struct ir_inst *args[] = {condition_for(at, phi->type), ir_arg(phi, if_true),
                                  ir_arg(phi, if_false)};
        struct ir_inst *select = ir_build(at, SpvOpSelect, phi->type, args, 3);
        select->flags |= phi->flags & IR_RELAXED;
        ir_replace(phi, select);
    }
    for (uint32_t i = 0; i < 2; i++)
        if (header->targets[i] != merge)
            ir_terminate(header->targets[i], SpvOpUnreachable, NULL, NULL, 0);
    ir_set_merge(header, NULL, NULL);
    ir_branch(header, merge);
    return true;
}
