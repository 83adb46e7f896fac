/*
 * Keep a derivative, an implicit-LOD sample or a subgroup operation where it is after translation.
 *
 *     e = fwidth(x);  r = select(c, e, y);    =>    e = copy(fwidth(x));  r = select(c, e, y);
 *
 * SPIRV-Cross writes a value with one use into the expression that uses it, here as
 * `c ? fwidth(x) : y`, where only some invocations compute it. The same happens on the right of
 * `&&` and `||`, and for a phi's value on one edge of a branch. A copy becomes a variable instead.
 *
 * Changes no value. Must come after simplify(), which would remove the copies.
 */
#include "ir/cfg.h"
#include "ir/opcodes.h"
#include "ir/pointers.h"
#include "passes/passes.h"
#include "passes/portable/anchor.h"

struct usage {
    uint8_t users; /* up to 2, without those that only move data: a translator may fuse them */
    bool is_conditional; /* inlined into its user, it would run for only some invocations */
};

static bool short_circuits(const struct ir_inst *inst, uint32_t operand)
{
    return operand > 0 &&
           (inst->op == SpvOpSelect || inst->op == SpvOpLogicalAnd || inst->op == SpvOpLogicalOr);
}

/* A convergent value that is used in another block becomes a variable without our help. */
static void note_operands(struct usage *usages, const struct ir_inst *inst, bool is_conditional)
{
    bool counts = ir_is_pure(inst) && !ir_only_moves_data(inst) && !ir_is_chain(inst);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const struct ir_inst *operand = ir_arg(inst, i);
        if (operand->block != inst->block)
            continue;
        struct usage *usage = &usages[operand->id];
        usage->is_conditional |= is_conditional || short_circuits(inst, i);
        if (counts && usage->users < 2 && !ir_repeats_operand(inst, i))
            usage->users++;
    }
}

static void note_phi_edges(struct usage *usages, const struct ir_block *block)
{
    for (uint32_t i = 0; block->target_count > 1 && i < block->target_count; i++) {
        const struct ir_block *target = block->targets[i];
        for (const struct ir_inst *phi = target->first; phi->op == SpvOpPhi; phi = phi->next) {
            const struct ir_inst *value = ir_arg(phi, ir_pred_index(target, block));
            usages[value->id].is_conditional |= value->block == block;
        }
    }
}

static bool may_be_convergent(const struct ir_inst *inst)
{
    return ir_has_trait(inst, OP_CONVERGENT) || inst->op == SpvOpFunctionCall;
}

/* Backwards, so that all users of a value in its block have been seen. */
static void anchor_in_block(struct ir_module *module, struct usage *usages, struct ir_block *block)
{
    const struct ir_inst *first = block->first;
    while (first && !may_be_convergent(first))
        first = first->next;
    if (!first)
        return;
    note_phi_edges(usages, block);
    const struct ir_inst *end = first->prev;
    for (struct ir_inst *inst = block->last, *earlier; inst != end; inst = earlier) {
        earlier = inst->prev;
        if (inst->op == SpvOpPhi || ir_is_debug(inst))
            continue;
        bool is_conditional = usages[inst->id].is_conditional && usages[inst->id].users < 2;
        bool is_convergent = may_be_convergent(inst);
        note_operands(usages, inst, is_conditional && !is_convergent);
        if (is_conditional && is_convergent)
            anchor(module, inst);
    }
}

change_set anchor_derivatives(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    struct usage *usages = IR_TABLE(module, struct usage);
    for (uint32_t i = 0; i < module->functions.count; i++)
        IR_EACH_BLOCK (block, module->functions.at[i])
            anchor_in_block(module, usages, block);
    return CHANGED_VALUES;
}
