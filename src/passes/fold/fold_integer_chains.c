/*
 * Merges two integer operations in a row that each have a constant operand.
 *
 *     (x + 3) - 5    =>    x + -2          -(x << 2) * 3    =>    x * -12
 *
 * Integers wrap, so the value is the same. Must not keep a promise that the result does not wrap,
 * since the merged operation may.
 */
#include "ir/build.h"
#include "ir/constants.h"
#include "ir/evaluate.h"
#include "ir/notes.h"
#include "passes/fold/fold.h"

/* An operation on a `variable` and a constant. A negation counts as 0 - variable. */
struct link {
    uint32_t op;
    struct ir_inst *variable;
    uint64_t constant[IR_MAX_VECTOR];
    bool is_constant_first;
};

/* scale * variable + offset, in one lane. */
struct affine {
    uint64_t scale, offset;
};

static bool is_shift(uint32_t op)
{
    return op == SpvOpShiftLeftLogical || op == SpvOpShiftRightLogical ||
           op == SpvOpShiftRightArithmetic;
}

static inline bool read_link(const struct ir_inst *inst, struct link *link)
{
    if (inst->op == SpvOpSNegate) {
        *link = (struct link){SpvOpISub, ir_arg(inst, 0), .is_constant_first = true};
        return true;
    }
    if (!ir_has_trait(inst, OP_ASSOCIATIVE) && inst->op != SpvOpISub && !is_shift(inst->op))
        return false;
    bool is_first = !is_shift(inst->op) && ir_is_constant(ir_arg(inst, 0));
    if (!ir_is_constant(ir_arg(inst, !is_first)))
        return false;
    *link = (struct link){inst->op, ir_arg(inst, is_first), .is_constant_first = is_first};
    for (uint32_t i = 0; i < ir_vector_size(inst->type); i++)
        if (!ir_constant_bits(ir_arg(inst, !is_first), i, &link->constant[i]) ||
            (is_shift(inst->op) && link->constant[i] >= ir_bit_width(ir_scalar_type(inst->type))))
            return false;
    return true;
}

static bool as_affine(const struct link *link, uint32_t lane, struct affine *affine)
{
    uint64_t constant = link->constant[lane];
    if (link->op == SpvOpIAdd)
        *affine = (struct affine){1, constant};
    else if (link->op == SpvOpISub && link->is_constant_first)
        *affine = (struct affine){UINT64_MAX, constant};
    else if (link->op == SpvOpISub)
        *affine = (struct affine){1, -constant};
    else if (link->op == SpvOpIMul)
        *affine = (struct affine){constant, 0};
    else if (link->op == SpvOpShiftLeftLogical)
        *affine = (struct affine){UINT64_C(1) << constant, 0};
    else
        return false;
    return true;
}

/* These two return the merged operation of one lane, or 0 if no single one will do. */
static uint32_t merge_affine(const struct link *inner, const struct link *outer, uint32_t lane,
                             uint32_t width, uint64_t *constant)
{
    struct affine first;
    struct affine second;
    if (!as_affine(inner, lane, &first) || !as_affine(outer, lane, &second))
        return 0;
    uint64_t scale = ir_truncate(first.scale * second.scale, width);
    *constant = ir_truncate(first.offset * second.scale + second.offset, width);
    if (scale == 1)
        return SpvOpIAdd;
    if (scale == ir_truncate(UINT64_MAX, width))
        return SpvOpISub;
    if (*constant)
        return 0;
    *constant = scale;
    return SpvOpIMul;
}

static uint32_t merge_lane(const struct link *inner, const struct link *outer, uint32_t lane,
                           const struct ir_inst *scalar, uint64_t *constant)
{
    if (inner->op != outer->op || outer->op == SpvOpISub)
        return merge_affine(inner, outer, lane, ir_bit_width(scalar), constant);
    struct ir_evaluation both = {is_shift(outer->op) ? SpvOpIAdd : outer->op, scalar, scalar,
                                 .operands = {inner->constant[lane], outer->constant[lane]}};
    if (!ir_evaluate(&both) || (is_shift(outer->op) && both.result >= ir_bit_width(scalar)))
        return 0;
    *constant = both.result;
    return outer->op;
}

struct ir_inst *fold_integer_chain(struct ir_module *module, struct ir_inst *inst)
{
    struct link outer;
    struct link inner;
    if (!read_link(inst, &outer) || !read_link(outer.variable, &inner))
        return NULL;
    uint64_t bits[IR_MAX_VECTOR] = {0};
    uint32_t op = 0;
    for (uint32_t i = 0; i < ir_vector_size(inst->type); i++) {
        uint32_t merged = merge_lane(&inner, &outer, i, ir_scalar_type(inst->type), &bits[i]);
        if (!merged || (op && merged != op))
            return NULL;
        op = merged;
    }
    struct ir_inst *operands[2];
    operands[op == SpvOpISub] = inner.variable;
    operands[op != SpvOpISub] = make_constant(module, inst->type, bits);
    ir_rewrite(module, inst, op, operands, 2, NULL, 0);
    ir_undecorate(module, inst, SpvDecorationNoSignedWrap);
    ir_undecorate(module, inst, SpvDecorationNoUnsignedWrap);
    /* With less precision, the merged constant could lose bits that the inner operation kept. */
    if (!(outer.variable->flags & IR_RELAXED))
        inst->flags &= (uint32_t)~IR_RELAXED;
    return inst;
}
