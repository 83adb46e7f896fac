/*
 * Evaluates an instruction whose operands are all constant.
 *
 *     dot(vec2(1, 2), vec2(3, 4))    =>    11.0
 */
#include "ir/constants.h"
#include "ir/evaluate.h"
#include "passes/fold/fold.h"

/* Constant operands, and the steps of a calculation on them. Once a step fails, all do. */
struct calculation {
    const struct ir_inst *inst;
    struct ir_inst *scalar; /* the result's scalar type */
    bool failed, approximate;
};

static uint64_t operand(struct calculation *calculation, uint32_t index, uint32_t lane)
{
    uint64_t bits = 0;
    const struct ir_inst *inst = calculation->inst;
    calculation->failed |=
        index >= inst->arg_count || !ir_constant_bits(ir_arg(inst, index), lane, &bits);
    return bits;
}

static uint64_t run(struct calculation *calculation, struct ir_evaluation evaluation)
{
    calculation->failed = calculation->failed || !ir_evaluate(&evaluation);
    calculation->approximate |= evaluation.approximate;
    return evaluation.result;
}

/* One correctly rounded step of a longer formula, which a driver may order or fuse otherwise. */
static uint64_t step(struct calculation *calculation, uint32_t op, uint64_t a, uint64_t b)
{
    calculation->approximate = true;
    return run(calculation, (struct ir_evaluation){op, calculation->scalar, calculation->scalar,
                                                   .operands = {a, b}});
}

static uint64_t dot(struct calculation *calculation, uint32_t left, uint32_t right)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < ir_vector_size(ir_arg(calculation->inst, 0)->type); i++)
        sum = step(calculation, SpvOpFAdd, sum,
                   step(calculation, SpvOpFMul, operand(calculation, left, i),
                        operand(calculation, right, i)));
    return sum;
}

static uint64_t length(struct calculation *calculation)
{
    return step(calculation, IR_GLSL(Sqrt), dot(calculation, 0, 0), 0);
}

static uint64_t mix(struct calculation *calculation, uint32_t lane)
{
    uint64_t x = operand(calculation, 0, lane);
    uint64_t weight = operand(calculation, 2, lane);
    uint64_t from = step(calculation, SpvOpFSub, x, step(calculation, SpvOpFMul, x, weight));
    return step(calculation, SpvOpFAdd, from,
                step(calculation, SpvOpFMul, operand(calculation, 1, lane), weight));
}

static uint64_t any_or_all(struct calculation *calculation)
{
    uint32_t count = ir_vector_size(ir_arg(calculation->inst, 0)->type);
    uint64_t set = 0;
    for (uint32_t i = 0; i < count; i++)
        set += operand(calculation, 0, i);
    return calculation->inst->op == SpvOpAll ? set == count : set != 0;
}

static uint64_t calculate(struct calculation *calculation, uint32_t lane)
{
    const struct ir_inst *inst = calculation->inst;
    switch (inst->op) {
    case SpvOpDot:
        return dot(calculation, 0, 1);
    case SpvOpAny:
    case SpvOpAll:
        return any_or_all(calculation);
    case IR_GLSL(Length):
        return length(calculation);
    case IR_GLSL(Normalize):
        return step(calculation, SpvOpFDiv, operand(calculation, 0, lane), length(calculation));
    case IR_GLSL(FMix):
        return mix(calculation, lane);
    default:
        break;
    }
    struct ir_evaluation evaluation = {inst->op, ir_scalar_type(ir_arg(inst, 0)->type),
                                       .result_type = calculation->scalar};
    for (uint32_t i = 0; i < inst->arg_count && i < 3; i++)
        evaluation.operands[i] = operand(calculation, i, lane);
    return run(calculation, evaluation);
}

struct ir_inst *fold_constants(struct ir_module *module, struct ir_inst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (!ir_is_constant(ir_arg(inst, i)))
            return NULL;
    struct calculation calculation = {inst, .scalar = ir_scalar_type(inst->type)};
    bool has_floats = calculation.scalar->op == SpvOpTypeFloat ||
                      ir_scalar_type(ir_arg(inst, 0)->type)->op == SpvOpTypeFloat;
    if ((calculation.scalar->op != SpvOpTypeBool && !ir_bit_width(calculation.scalar)) ||
        (has_floats && !has_default_rounding(module, inst)))
        return NULL;

    uint32_t count = ir_vector_size(inst->type);
    uint64_t results[IR_MAX_VECTOR];
    for (uint32_t i = 0; i < count; i++)
        results[i] = calculate(&calculation, i);
    if (calculation.failed || (calculation.approximate && !may_approximate(module, inst)))
        return NULL;

    struct ir_inst *parts[IR_MAX_VECTOR] = {0};
    for (uint32_t i = 0; i < count; i++)
        parts[i] = ir_scalar_constant(module, calculation.scalar, results[i]);
    return count == 1 ? parts[0] : ir_composite_constant(module, inst->type, parts, count);
}
