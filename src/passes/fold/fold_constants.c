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

static bool is_matrix(const struct ir_inst *type)
{
    return type->op == SpvOpTypeMatrix;
}

/* A vector counts as one column. */
static struct ir_inst *column_type(struct ir_inst *type)
{
    return is_matrix(type) ? type->args[0] : type;
}

static uint32_t row_count(struct ir_inst *type)
{
    return ir_vector_size(column_type(type));
}

/* One scalar of an operand. Those of a matrix count column by column. */
static uint64_t operand(struct calculation *calculation, uint32_t index, uint32_t lane)
{
    const struct ir_inst *inst = calculation->inst;
    calculation->failed |= index >= inst->arg_count;
    if (calculation->failed)
        return 0;
    const struct ir_inst *value = ir_arg(inst, index);
    if (is_matrix(value->type)) {
        uint32_t rows = row_count(value->type);
        value = ir_constant_part(inst->block->function->module, value, lane / rows);
        lane %= rows;
    }
    uint64_t bits = 0;
    calculation->failed |= !ir_constant_bits(value, lane, &bits);
    return bits;
}

static uint64_t run(struct calculation *calculation, struct ir_evaluation evaluation)
{
    calculation->failed = calculation->failed || !ir_evaluate(&evaluation);
    calculation->approximate |= evaluation.approximate;
    return evaluation.result;
}

static uint64_t apply(struct calculation *calculation, uint32_t op, uint64_t a, uint64_t b)
{
    return run(calculation, (struct ir_evaluation){op, calculation->scalar, calculation->scalar,
                                                   .operands = {a, b}});
}

/* One correctly rounded step of a longer formula, which a driver may order or fuse otherwise. */
static uint64_t step(struct calculation *calculation, uint32_t op, uint64_t a, uint64_t b)
{
    calculation->approximate = true;
    return apply(calculation, op, a, b);
}

/* A scalar of the first operand times one of the second, which is correctly rounded. */
static uint64_t product(struct calculation *calculation, uint32_t left, uint32_t right)
{
    return apply(calculation, SpvOpFMul, operand(calculation, 0, left),
                 operand(calculation, 1, right));
}

/* A row of the first operand times a column of the second. A first that is a vector is one row. */
static uint64_t row_times_column(struct calculation *calculation, uint32_t lane)
{
    struct ir_inst *left = ir_arg(calculation->inst, 0)->type;
    uint32_t rows = is_matrix(left) ? row_count(left) : 1;
    uint32_t count = ir_member_count(left);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum = step(calculation, SpvOpFAdd, sum,
                   product(calculation, i * rows + lane % rows, lane / rows * count + i));
    return sum;
}

/* Of the first operand, or of its difference from a second. */
static uint64_t length(struct calculation *calculation)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < ir_vector_size(ir_arg(calculation->inst, 0)->type); i++) {
        uint64_t side = operand(calculation, 0, i);
        if (calculation->inst->arg_count > 1)
            side = step(calculation, SpvOpFSub, side, operand(calculation, 1, i));
        sum = step(calculation, SpvOpFAdd, sum, step(calculation, SpvOpFMul, side, side));
    }
    return step(calculation, IR_GLSL(Sqrt), sum, 0);
}

static uint64_t cross(struct calculation *calculation, uint32_t lane)
{
    uint32_t next = (lane + 1) % 3;
    uint32_t last = (lane + 2) % 3;
    return step(calculation, SpvOpFSub, product(calculation, next, last),
                product(calculation, last, next));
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
    uint32_t rows = row_count(inst->type);
    switch (inst->op) {
    case SpvOpDot:
    case SpvOpMatrixTimesVector:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesMatrix:
        return row_times_column(calculation, lane);
    case SpvOpMatrixTimesScalar:
        return product(calculation, lane, 0);
    case SpvOpOuterProduct:
        return product(calculation, lane % rows, lane / rows);
    case SpvOpTranspose:
        return operand(calculation, 0, lane % rows * ir_member_count(inst->type) + lane / rows);
    case IR_GLSL(Cross):
        return cross(calculation, lane);
    case SpvOpAny:
    case SpvOpAll:
        return any_or_all(calculation);
    case IR_GLSL(Length):
    case IR_GLSL(Distance):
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
    for (uint32_t i = 0; i < inst->arg_count && i < 4; i++)
        evaluation.operands[i] = operand(calculation, i, lane);
    return run(calculation, evaluation);
}

struct ir_inst *make_constant(struct ir_module *module, struct ir_inst *type, const uint64_t *bits)
{
    if (!ir_is_composite(type))
        return ir_scalar_constant(module, type, bits[0]);
    struct ir_inst *member = type->args[0];
    struct ir_inst *parts[IR_MAX_VECTOR] = {0};
    for (size_t i = 0; i < ir_member_count(type); i++)
        parts[i] = make_constant(module, member, bits + i * member->scalars);
    return ir_composite_constant(module, type, parts, ir_member_count(type));
}

struct ir_inst *fold_constants(struct ir_module *module, struct ir_inst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (!ir_is_constant(ir_arg(inst, i)))
            return NULL;
    struct ir_inst *packed = fold_packing(module, inst);
    if (packed)
        return packed;
    struct calculation calculation = {inst, .scalar = ir_scalar_type(column_type(inst->type))};
    bool has_floats = calculation.scalar->op == SpvOpTypeFloat ||
                      ir_scalar_type(ir_arg(inst, 0)->type)->op == SpvOpTypeFloat;
    if ((calculation.scalar->op != SpvOpTypeBool && !ir_bit_width(calculation.scalar)) ||
        (has_floats && !has_default_rounding(module, inst)))
        return NULL;

    uint64_t results[IR_MAX_VECTOR * IR_MAX_VECTOR] = {0};
    if (inst->type->scalars > sizeof results / sizeof *results ||
        ir_member_count(inst->type) > IR_MAX_VECTOR)
        return NULL;
    for (uint32_t i = 0; i < inst->type->scalars && !calculation.failed; i++)
        results[i] = calculate(&calculation, i);
    if (calculation.failed || (calculation.approximate && !may_approximate(module, inst)))
        return NULL;
    return make_constant(module, inst->type, results);
}
