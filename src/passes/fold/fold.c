/* Picks the folding rules for an instruction. */
#include "passes/fold/fold.h"

#include "ir/constants.h"

bool has_default_rounding(const struct ir_module *module, const struct ir_inst *inst)
{
    return !module->has_rounding_modes && !(inst->flags & IR_DECORATED);
}

bool may_approximate(const struct ir_module *module, const struct ir_inst *inst)
{
    return !ir_may_be_exact(inst) && has_default_rounding(module, inst) &&
           !module->keeps_special_floats && !(inst->flags & IR_NO_CONTRACTION);
}

/*
 * Whether any rule could fit an operation with a float result. Most have no operand that a rule
 * looks for, and none looks at a middle operand alone.
 */
static bool float_rule_may_fit(const struct ir_inst *inst)
{
    const struct ir_inst *first = ir_arg(inst, 0);
    const struct ir_inst *last = ir_arg(inst, inst->arg_count - 1U);
    switch (inst->op) {
    case SpvOpSelect:
    case SpvOpBitcast:
        return true;
    default:
        return ((first->flags | last->flags) & IR_SPECIAL_VALUES) ||
               (first->traits & last->traits & OP_CONSTANT) || first->op == SpvOpFNegate ||
               last->op == SpvOpFNegate || (first == last && inst->op == SpvOpFSub);
    }
}

static struct ir_inst *fold_operation(struct ir_module *module, struct ir_inst *inst)
{
    if (!ir_is_pure(inst) || !inst->arg_count ||
        (ir_scalar_type(inst->type)->op == SpvOpTypeFloat && !float_rule_may_fit(inst)) ||
        !ir_can_invent(inst->type))
        return NULL;
    struct ir_inst *constant =
        ir_is_constant(ir_arg(inst, 0)) ? fold_constants(module, inst) : NULL;
    return constant ? constant : fold_identities(module, inst);
}

struct ir_inst *fold(struct ir_module *module, struct ir_inst *inst)
{
    switch (inst->op) {
    case SpvOpPhi:
        return fold_phi(module, inst);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return fold_chain(module, inst);
    case SpvOpLoad:
        return fold_load(module, inst);
    case SpvOpStore:
        return fold_store(module, inst);
    case SpvOpCopyMemory:
        return fold_copy_memory(inst);
    case SpvOpCopyObject:
        /* ir_replace() would lose every decoration but NonUniform. */
        return inst->flags & IR_DECORATED ? NULL : ir_arg(inst, 0);
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
        return fold_dynamic_index(module, inst);
    case SpvOpVectorShuffle:
        return fold_shuffle(module, inst);
    case SpvOpCompositeConstruct:
        return fold_construct(module, inst);
    case SpvOpCompositeExtract:
        return fold_extract(module, inst);
    case SpvOpCompositeInsert:
        return fold_insert(module, inst);
    case SpvOpCopyLogical:
        return fold_logical_copy(inst);
    default:
        return fold_operation(module, inst);
    }
}
