/*
 * Algebraic identities.
 *
 *     x + 0    x * 1    !!x    c ? x : x    =>    x
 *
 * Must not apply an identity that fails for a signed zero, an infinity or a NaN unless
 * may_approximate() allows it. float_rule_may_fit() in fold.c must admit each float identity.
 */
#include "ir/build.h"
#include "ir/constants.h"
#include "passes/fold/fold.h"

enum special {
    OTHER,
    ZERO = IR_ZERO,
    ONE = IR_ONE,
    MINUS_ONE = IR_MINUS_ONE
};

static enum special classify(const struct ir_inst *inst, uint32_t index)
{
    return (enum special)(ir_arg(inst, index)->flags & IR_SPECIAL_VALUES);
}

static bool has_operand(const struct ir_inst *inst, enum special special)
{
    return classify(inst, 0) == special || classify(inst, 1) == special;
}

/* The other operand of a commutative operation, if one of the two is `special`. */
static struct ir_inst *beside(const struct ir_inst *inst, enum special special)
{
    if (classify(inst, 1) == special)
        return ir_arg(inst, 0);
    return classify(inst, 0) == special ? ir_arg(inst, 1) : NULL;
}

static struct ir_inst *left_if(const struct ir_inst *inst, enum special right)
{
    return classify(inst, 1) == right ? ir_arg(inst, 0) : NULL;
}

static struct ir_inst *become(struct ir_module *module, struct ir_inst *inst, uint32_t op,
                              struct ir_inst *a, struct ir_inst *b)
{
    ir_rewrite(module, inst, op, (struct ir_inst *[]){a, b}, b ? 2 : 1, NULL, 0);
    return inst;
}

/* Casts `value` to the result's type, from which an integer operand may differ in signedness. */
static struct ir_inst *as_result(struct ir_module *module, struct ir_inst *inst,
                                 struct ir_inst *value)
{
    if (value->type == inst->type)
        return value;
    return inst->flags & IR_DECORATED ? NULL : become(module, inst, SpvOpBitcast, value, NULL);
}

static struct ir_inst *zero(struct ir_module *module, const struct ir_inst *inst)
{
    return ir_zero(module, inst->type);
}

static struct ir_inst *undone(const struct ir_inst *inst)
{
    return ir_arg(inst, 0)->op == inst->op ? ir_arg(ir_arg(inst, 0), 0) : NULL;
}

static struct ir_inst *integer_identity(struct ir_module *module, const struct ir_inst *inst)
{
    bool twice = inst->arg_count == 2 && ir_arg(inst, 0) == ir_arg(inst, 1);
    switch (inst->op) {
    case SpvOpIAdd:
        return beside(inst, ZERO);
    case SpvOpISub:
        return twice ? zero(module, inst) : left_if(inst, ZERO);
    case SpvOpIMul:
        return has_operand(inst, ZERO) ? zero(module, inst) : beside(inst, ONE);
    case SpvOpUDiv:
    case SpvOpSDiv:
        return left_if(inst, ONE);
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return left_if(inst, ZERO);
    case SpvOpBitwiseOr:
        return twice ? ir_arg(inst, 0) : beside(inst, ZERO);
    case SpvOpBitwiseXor:
        return twice ? zero(module, inst) : beside(inst, ZERO);
    case SpvOpBitwiseAnd:
        if (twice)
            return ir_arg(inst, 0);
        return has_operand(inst, ZERO) ? zero(module, inst) : beside(inst, MINUS_ONE);
    case SpvOpSNegate:
    case SpvOpNot:
        return undone(inst);
    default:
        return NULL;
    }
}

static struct ir_inst *fold_integer(struct ir_module *module, struct ir_inst *inst)
{
    struct ir_inst *value = integer_identity(module, inst);
    return value ? as_result(module, inst, value) : fold_integer_chain(module, inst);
}

/* The comparison that is true exactly where `op` is false, NaN included; or 0. */
static uint32_t opposite_of(uint32_t op)
{
    static const uint16_t pairs[][2] = {
        {SpvOpIEqual, SpvOpINotEqual},
        {SpvOpULessThan, SpvOpUGreaterThanEqual},
        {SpvOpSLessThan, SpvOpSGreaterThanEqual},
        {SpvOpUGreaterThan, SpvOpULessThanEqual},
        {SpvOpSGreaterThan, SpvOpSLessThanEqual},
        {SpvOpLogicalEqual, SpvOpLogicalNotEqual},
        {SpvOpFOrdEqual, SpvOpFUnordNotEqual},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if (pairs[i][0] == op || pairs[i][1] == op)
            return pairs[i][pairs[i][0] == op];
    return 0;
}

/* `!(a < b)` stays for floats: few shading languages can spell its unordered opposite. */
static struct ir_inst *fold_not(struct ir_module *module, struct ir_inst *inst)
{
    const struct ir_inst *operand = ir_arg(inst, 0);
    if (!opposite_of(operand->op) || (operand->flags & IR_DECORATED))
        return undone(inst);
    inst->flags = (inst->flags & (uint32_t)~IR_RELAXED) | (operand->flags & IR_RELAXED);
    return become(module, inst, opposite_of(operand->op), ir_arg(operand, 0), ir_arg(operand, 1));
}

/* `absorbing` is the constant that decides the result: false for AND, true for OR. */
static struct ir_inst *fold_and_or(const struct ir_inst *inst, enum special absorbing)
{
    if (ir_arg(inst, 0) == ir_arg(inst, 1))
        return ir_arg(inst, 0);
    for (uint32_t i = 0; i < 2; i++)
        if (classify(inst, i) != OTHER)
            return ir_arg(inst, classify(inst, i) == absorbing ? i : 1 - i);
    return NULL;
}

static struct ir_inst *fold_logical_comparison(struct ir_module *module, struct ir_inst *inst)
{
    bool equal = inst->op == SpvOpLogicalEqual;
    for (uint32_t i = 0; i < 2; i++) {
        enum special constant = classify(inst, 1 - i);
        if (constant != OTHER)
            return (constant == ONE) == equal
                       ? ir_arg(inst, i)
                       : become(module, inst, SpvOpLogicalNot, ir_arg(inst, i), NULL);
    }
    return NULL;
}

static struct ir_inst *fold_select(struct ir_module *module, struct ir_inst *select)
{
    struct ir_inst *condition = ir_arg(select, 0);
    struct ir_inst *if_true = ir_arg(select, 1);
    struct ir_inst *if_false = ir_arg(select, 2);
    if (classify(select, 0) == ONE || if_true == if_false || ir_is_undef(if_false))
        return if_true;
    if (classify(select, 0) == ZERO || ir_is_undef(if_true))
        return if_false;
    if (condition->op == SpvOpLogicalNot) {
        ir_rewrite(module, select, SpvOpSelect,
                   (struct ir_inst *[]){ir_arg(condition, 0), if_false, if_true}, 3, NULL, 0);
        return select;
    }
    if (condition->type != select->type)
        return NULL;
    /* `c ? b : false` does not become `c && b`: only the select stops a `b` that is poison. */
    if (classify(select, 1) == ONE && classify(select, 2) == ZERO)
        return condition;
    if (classify(select, 1) == ZERO && classify(select, 2) == ONE)
        return become(module, select, SpvOpLogicalNot, condition, NULL);
    return NULL;
}

static struct ir_inst *fold_bitcast(struct ir_inst *cast)
{
    struct ir_inst *value = ir_arg(cast, 0);
    if (value->type == cast->type)
        return value;
    if (value->op != SpvOpBitcast ||
        ((ir_arg(value, 0)->type->flags | cast->type->flags) & (IR_HAS_POINTER | IR_OPAQUE)) ||
        ir_vector_size(ir_arg(value, 0)->type) != ir_vector_size(cast->type))
        return NULL;
    cast->args[0] = ir_arg(value, 0);
    return cast;
}

/* Rewrites that give the same bits, but that `precise` still forbids, since they affect fusing. */
static struct ir_inst *exact_float_identity(struct ir_module *module, struct ir_inst *inst)
{
    switch (inst->op) {
    case SpvOpFNegate:
        return undone(inst);
    case SpvOpFMul:
        if (has_operand(inst, MINUS_ONE))
            return become(module, inst, SpvOpFNegate, beside(inst, MINUS_ONE), NULL);
        return beside(inst, ONE);
    case SpvOpFDiv:
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar:
        return left_if(inst, ONE);
    case SpvOpFSub:
        if (ir_arg(inst, 1)->op == SpvOpFNegate)
            return become(module, inst, SpvOpFAdd, ir_arg(inst, 0), ir_arg(ir_arg(inst, 1), 0));
        return left_if(inst, ZERO);
    case SpvOpFAdd:
        for (uint32_t i = 0; i < 2; i++)
            if (ir_arg(inst, i)->op == SpvOpFNegate)
                return become(module, inst, SpvOpFSub, ir_arg(inst, 1 - i),
                              ir_arg(ir_arg(inst, i), 0));
        return NULL;
    default:
        return NULL;
    }
}

/* Identities that fail for a signed zero, an infinity or a NaN. */
static struct ir_inst *loose_float_identity(struct ir_module *module, const struct ir_inst *inst)
{
    switch (inst->op) {
    case SpvOpFAdd:
        return beside(inst, ZERO);
    case SpvOpFSub:
        return ir_arg(inst, 0) == ir_arg(inst, 1) ? zero(module, inst) : NULL;
    case SpvOpFMul:
    case SpvOpDot:
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesVector:
    case SpvOpVectorTimesMatrix:
        return has_operand(inst, ZERO) ? zero(module, inst) : NULL;
    case SpvOpFDiv:
        return classify(inst, 0) == ZERO && !ir_is_constant(ir_arg(inst, 1)) ? zero(module, inst)
                                                                             : NULL;
    case IR_GLSL(FMix):
        if (classify(inst, 2) == ONE)
            return ir_arg(inst, 1);
        return classify(inst, 2) == ZERO ? ir_arg(inst, 0) : NULL;
    default:
        return NULL;
    }
}

static struct ir_inst *fold_float(struct ir_module *module, struct ir_inst *inst)
{
    if (!has_default_rounding(module, inst) || (inst->flags & IR_NO_CONTRACTION))
        return NULL;
    struct ir_inst *result = exact_float_identity(module, inst);
    if (result)
        return result;
    result = loose_float_identity(module, inst);
    return result && may_approximate(module, inst) ? result : NULL;
}

struct ir_inst *fold_identities(struct ir_module *module, struct ir_inst *inst)
{
    switch (inst->op) {
    case SpvOpSelect:
        return fold_select(module, inst);
    case SpvOpBitcast:
        return fold_bitcast(inst);
    case SpvOpLogicalAnd:
        return fold_and_or(inst, ZERO);
    case SpvOpLogicalOr:
        return fold_and_or(inst, ONE);
    case SpvOpLogicalEqual:
    case SpvOpLogicalNotEqual:
        return fold_logical_comparison(module, inst);
    case SpvOpLogicalNot:
        return fold_not(module, inst);
    case SpvOpTranspose:
        return undone(inst);
    default:
        return ir_scalar_type(inst->type)->op == SpvOpTypeInt ? fold_integer(module, inst)
                                                              : fold_float(module, inst);
    }
}
