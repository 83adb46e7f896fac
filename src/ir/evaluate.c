#include "ir/evaluate.h"

#include <float.h>
#include <math.h>

#include "ir/constants.h"
#include "ir/types.h"

#if FLT_EVAL_METHOD != 0
#error "constant folding needs a host without excess precision; on x86, compile with SSE2"
#endif

static bool give(struct ir_evaluation *evaluation, uint64_t bits)
{
    evaluation->result = bits;
    return true;
}

static bool decode_float(uint64_t bits, uint32_t width, double *value)
{
    if (width == 64) {
        memcpy(value, &bits, sizeof *value);
        return *value == 0 || isnormal(*value);
    }
    float narrow = 0;
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    *value = narrow;
    return width == 32 && (narrow == 0 || isnormal(narrow));
}

/* Double has enough bits that rounding + - * / or sqrt to it first does not change the float. */
static bool give_float(struct ir_evaluation *evaluation, double value)
{
    if (ir_bit_width(evaluation->result_type) == 64) {
        memcpy(&evaluation->result, &value, sizeof value);
        return value == 0 || isnormal(value);
    }
    if (ir_bit_width(evaluation->result_type) != 32 ||
        !(value == 0 || (fabs(value) >= FLT_MIN && fabs(value) <= FLT_MAX)))
        return false;
    uint32_t bits = 0;
    memcpy(&bits, &(float){(float)value}, sizeof bits);
    return give(evaluation, bits);
}

static bool give_approximation(struct ir_evaluation *evaluation, double value)
{
    evaluation->approximate = true;
    return give_float(evaluation, value);
}

/* Which of two zeros of unlike sign a minimum or maximum returns is the driver's choice. */
static bool give_choice(struct ir_evaluation *evaluation, double chosen, double a, double b)
{
    evaluation->approximate |= a == b && !signbit(a) != !signbit(b);
    return give_float(evaluation, chosen);
}

static bool convert_to_integer(struct ir_evaluation *evaluation, double value)
{
    int width = (int)ir_bit_width(evaluation->result_type);
    if (evaluation->op == SpvOpConvertFToU)
        return value >= 0 && value < ldexp(1, width) && give(evaluation, (uint64_t)value);
    return fabs(value) < ldexp(1, width - 1) && give(evaluation, (uint64_t)(int64_t)value);
}

static bool compare_floats(struct ir_evaluation *evaluation, double a, double b)
{
    /* With no NaN, each unordered comparison is the ordered one just before it. */
    switch (evaluation->op & ~1U) {
    case SpvOpFOrdEqual:
        return give(evaluation, a == b);
    case SpvOpFOrdNotEqual:
        return give(evaluation, a != b);
    case SpvOpFOrdLessThan:
        return give(evaluation, a < b);
    case SpvOpFOrdGreaterThan:
        return give(evaluation, a > b);
    case SpvOpFOrdLessThanEqual:
        return give(evaluation, a <= b);
    case SpvOpFOrdGreaterThanEqual:
        return give(evaluation, a >= b);
    case SpvOpIsNan:
        return give(evaluation, false);
    default:
        return false;
    }
}

static bool evaluate_float(struct ir_evaluation *evaluation, double a, double b, double c)
{
    switch (evaluation->op) {
    case SpvOpFNegate:
        return give_float(evaluation, -a);
    case SpvOpFAdd:
        return give_float(evaluation, a + b);
    case SpvOpFSub:
        return give_float(evaluation, a - b);
    case SpvOpFMul:
    case SpvOpVectorTimesScalar:
        return give_float(evaluation, a * b);
    case SpvOpFDiv:
        return b != 0 && give_approximation(evaluation, a / b);
    case SpvOpFConvert:
        return give_float(evaluation, a);
    case SpvOpConvertFToU:
    case SpvOpConvertFToS:
        return convert_to_integer(evaluation, a);
    case IR_GLSL(Sqrt):
        return a >= 0 && give_approximation(evaluation, sqrt(a));
    case IR_GLSL(FAbs):
        return give_float(evaluation, fabs(a));
    case IR_GLSL(FSign):
        return a != 0 && give_float(evaluation, copysign(1, a));
    case IR_GLSL(Floor):
        return give_float(evaluation, floor(a));
    case IR_GLSL(Ceil):
        return give_float(evaluation, ceil(a));
    case IR_GLSL(Trunc):
        return give_float(evaluation, trunc(a));
    case IR_GLSL(Fract):
        return a >= 0 && give_float(evaluation, a - floor(a));
    case IR_GLSL(Step):
        return give_float(evaluation, b >= a);
    case IR_GLSL(FMin):
    case IR_GLSL(NMin):
        return give_choice(evaluation, b < a ? b : a, a, b);
    case IR_GLSL(FMax):
    case IR_GLSL(NMax):
        return give_choice(evaluation, a < b ? b : a, a, b);
    case IR_GLSL(FClamp):
    case IR_GLSL(NClamp):
        return b <= c && give_choice(evaluation, a < b ? b : c < a ? c : a, a, a == b ? b : c);
    default:
        return compare_floats(evaluation, a, b);
    }
}

static bool evaluate_signed(struct ir_evaluation *evaluation, int64_t a, int64_t b, int64_t c)
{
    uint32_t width = ir_bit_width(evaluation->operand_type);
    int64_t lowest = ir_sign_extend(ir_sign_bit(width), width);
    bool can_divide = b != 0 && !(a == lowest && b == -1);
    switch (evaluation->op) {
    case SpvOpSDiv:
        return can_divide && give(evaluation, (uint64_t)(a / b));
    case SpvOpSRem:
    case SpvOpSMod:
        /* Vulkan leaves both undefined for a negative operand. */
        return a >= 0 && b > 0 && give(evaluation, (uint64_t)(a % b));
    case SpvOpSConvert:
        return give(evaluation, (uint64_t)a);
    case SpvOpConvertSToF:
        return a > -(INT64_C(1) << 53) && a < INT64_C(1) << 53 && give_float(evaluation, (double)a);
    case SpvOpSLessThan:
        return give(evaluation, a < b);
    case SpvOpSLessThanEqual:
        return give(evaluation, a <= b);
    case SpvOpSGreaterThan:
        return give(evaluation, a > b);
    case SpvOpSGreaterThanEqual:
        return give(evaluation, a >= b);
    case IR_GLSL(SAbs):
        return give(evaluation, a < 0 ? -(uint64_t)a : (uint64_t)a);
    case IR_GLSL(SSign):
        return give(evaluation, (uint64_t)(int64_t)((a > 0) - (a < 0)));
    case IR_GLSL(SMin):
        return give(evaluation, (uint64_t)(a < b ? a : b));
    case IR_GLSL(SMax):
        return give(evaluation, (uint64_t)(a > b ? a : b));
    case IR_GLSL(SClamp):
        return b <= c && give(evaluation, (uint64_t)(a < b ? b : c < a ? c : a));
    default:
        return false;
    }
}

static bool evaluate_unsigned(struct ir_evaluation *evaluation, uint64_t a, uint64_t b, uint64_t c)
{
    uint32_t width = ir_bit_width(evaluation->operand_type);
    switch (evaluation->op) {
    case SpvOpSNegate:
        return give(evaluation, -a);
    case SpvOpNot:
        return give(evaluation, ~a);
    case SpvOpIAdd:
        return give(evaluation, a + b);
    case SpvOpISub:
        return give(evaluation, a - b);
    case SpvOpIMul:
        return give(evaluation, a * b);
    case SpvOpUDiv:
        return b != 0 && give(evaluation, a / b);
    case SpvOpUMod:
        return b != 0 && give(evaluation, a % b);
    case SpvOpShiftLeftLogical:
        return b < width && give(evaluation, a << b);
    case SpvOpShiftRightLogical:
        return b < width && give(evaluation, a >> b);
    case SpvOpShiftRightArithmetic:
        return b < width && give(evaluation, (uint64_t)ir_sign_extend(a >> b, width - (uint32_t)b));
    case SpvOpBitFieldUExtract:
        return b < width && c <= width - b && give(evaluation, ir_truncate(a >> b, (uint32_t)c));
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd:
        return give(evaluation, a & b);
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr:
        return give(evaluation, a | b);
    case SpvOpBitwiseXor:
    case SpvOpLogicalNotEqual:
        return give(evaluation, a ^ b);
    case SpvOpLogicalNot:
        return give(evaluation, !a);
    case SpvOpIEqual:
    case SpvOpLogicalEqual:
        return give(evaluation, a == b);
    case SpvOpINotEqual:
        return give(evaluation, a != b);
    case SpvOpULessThan:
        return give(evaluation, a < b);
    case SpvOpULessThanEqual:
        return give(evaluation, a <= b);
    case SpvOpUGreaterThan:
        return give(evaluation, a > b);
    case SpvOpUGreaterThanEqual:
        return give(evaluation, a >= b);
    case SpvOpSelect:
        return give(evaluation, a ? b : c);
    case SpvOpUConvert:
        return give(evaluation, a);
    case SpvOpConvertUToF:
        return a < UINT64_C(1) << 53 && give_float(evaluation, (double)a);
    case IR_GLSL(UMin):
        return give(evaluation, a < b ? a : b);
    case IR_GLSL(UMax):
        return give(evaluation, a > b ? a : b);
    case IR_GLSL(UClamp):
        return b <= c && give(evaluation, a < b ? b : c < a ? c : a);
    default:
        return width && evaluate_signed(evaluation, ir_sign_extend(a, width),
                                        ir_sign_extend(b, width), ir_sign_extend(c, width));
    }
}

bool ir_evaluate(struct ir_evaluation *evaluation)
{
    const uint64_t *bits = evaluation->operands;
    uint32_t width = ir_bit_width(evaluation->operand_type);
    if (evaluation->op == SpvOpBitcast)
        return width == ir_bit_width(evaluation->result_type) && give(evaluation, bits[0]);
    if (evaluation->operand_type->op != SpvOpTypeFloat)
        return evaluate_unsigned(evaluation, bits[0], bits[1], bits[2]);
    double values[3];
    for (int i = 0; i < 3; i++)
        if (!decode_float(bits[i], width, &values[i]))
            return false;
    return evaluate_float(evaluation, values[0], values[1], values[2]);
}
