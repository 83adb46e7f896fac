#include "ir/evaluate.h"

#include <math.h>

#include "ir/constants.h"
#include "ir/numeric/floats.h"
#include "ir/numeric/transcendentals.h"
#include "ir/types.h"

static bool give(struct ir_evaluation *evaluation, uint64_t bits)
{
    evaluation->result = bits;
    return true;
}

/* A second literal names an encoding other than that of IEEE 754. */
static uint32_t float_width(const struct ir_inst *type)
{
    return type->op == SpvOpTypeFloat && type->literal_count < 2 ? ir_bit_width(type) : 0;
}

/*
 * Double has enough bits that rounding + - * / or sqrt to it first does not change the result.
 * Some GPUs round to 16 bits towards zero.
 */
static bool give_float(struct ir_evaluation *evaluation, double value)
{
    uint32_t width = float_width(evaluation->result_type);
    double rounded = 0;
    if (!ir_float_to_bits(value, width, &evaluation->result))
        return false;
    evaluation->approximate |=
        width == 16 && ir_float_from_bits(evaluation->result, width, &rounded) && rounded != value;
    return true;
}

static bool quantize_to_half(struct ir_evaluation *evaluation, double value)
{
    uint64_t bits = 0;
    double half = 0;
    if (!ir_float_to_bits(value, 16, &bits) || !ir_float_from_bits(bits, 16, &half))
        return false;
    evaluation->approximate = half != value;
    return give_float(evaluation, half);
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
    case SpvOpIsNan: /* and SpvOpIsInf */
        return give(evaluation, false);
    default:
        return false;
    }
}

static double smooth_step(double t)
{
    return t <= 0 ? 0 : t >= 1 ? 1 : t * t * (3 - 2 * t);
}

/* In the type of the result. NaN if that has no normal number for it. */
static double round_like_result(const struct ir_evaluation *evaluation, double value)
{
    uint32_t width = float_width(evaluation->result_type);
    uint64_t bits = 0;
    bool fits = ir_float_to_bits(value, width, &bits) && ir_float_from_bits(bits, width, &value);
    return fits ? value : NAN;
}

/*
 * Drivers compute a - b * trunc(a / b). The subtraction magnifies what its operands lose to
 * rounding, so the remainder is known only where they lose nothing.
 */
static bool give_remainder(struct ir_evaluation *evaluation, double a, double b)
{
    double quotient = trunc(round_like_result(evaluation, a / b));
    double remainder = a - round_like_result(evaluation, b * quotient);
    return remainder == fmod(a, b) && give_approximation(evaluation, remainder);
}

/* The operations for which Vulkan only bounds the error. */
static bool approximate(struct ir_evaluation *evaluation, double a, double b, double c)
{
    switch (evaluation->op) {
    case SpvOpFDiv:
        return b != 0 && give_approximation(evaluation, a / b);
    case SpvOpFRem:
    case SpvOpFMod:
        return a >= 0 && b > 0 && give_remainder(evaluation, a, b);
    case IR_GLSL(Sqrt):
        return a >= 0 && give_approximation(evaluation, sqrt(a));
    case IR_GLSL(InverseSqrt):
        return a > 0 && give_approximation(evaluation, 1 / sqrt(a));
    case IR_GLSL(Fma):
        return give_approximation(evaluation, a * b + c);
    case IR_GLSL(SmoothStep):
        return a < b && give_approximation(evaluation, smooth_step((c - a) / (b - a)));
    default:
        return float_width(evaluation->operand_type) < 64 &&
               give_approximation(evaluation, ir_transcendental(evaluation->op, a, b));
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
    case SpvOpQuantizeToF16:
        return quantize_to_half(evaluation, a);
    case SpvOpFConvert:
        return give_float(evaluation, a);
    case SpvOpConvertFToU:
    case SpvOpConvertFToS:
        return convert_to_integer(evaluation, a);
    case IR_GLSL(Round): /* a half may go either way */
        return fabs(a - rint(a)) != 0.5 && give_float(evaluation, rint(a));
    case IR_GLSL(RoundEven):
        return give_float(evaluation, rint(a));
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
        evaluation->approximate = a < 0; /* some GPUs keep the result below 1 by rounding down */
        return give_float(evaluation, a - floor(a)) &&
               evaluation->result != ir_bits_of_one(evaluation->result_type);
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
        return compare_floats(evaluation, a, b) || approximate(evaluation, a, b, c);
    }
}

/* These two give all ones, which is -1, if no bit is set. */
static uint64_t highest_bit(uint64_t bits)
{
    uint64_t index = UINT64_MAX;
    for (; bits; bits >>= 1)
        index++;
    return index;
}

static uint64_t lowest_bit(uint64_t bits)
{
    return highest_bit(bits & -bits);
}

static uint64_t reverse_bits(uint64_t bits, uint32_t width)
{
    uint64_t reversed = 0;
    for (uint32_t i = 0; i < width; i++)
        reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

static bool insert_field(struct ir_evaluation *evaluation, uint64_t base, uint64_t field,
                         uint64_t offset)
{
    uint32_t width = ir_bit_width(evaluation->operand_type);
    uint64_t count = evaluation->operands[3];
    if (offset >= width || count > width - offset)
        return false;
    uint64_t mask = ir_truncate(UINT64_MAX, (uint32_t)count) << offset;
    return give(evaluation, (base & ~mask) | (field << offset & mask));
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
    case IR_GLSL(FindSMsb):
        return give(evaluation, highest_bit(a < 0 ? ~(uint64_t)a : (uint64_t)a));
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
    case SpvOpBitFieldSExtract:
        return b < width && c <= width - b &&
               give(evaluation, (uint64_t)ir_sign_extend(a >> b, (uint32_t)c));
    case SpvOpBitFieldInsert:
        return insert_field(evaluation, a, b, c);
    case SpvOpBitReverse:
        return give(evaluation, reverse_bits(a, width));
    case SpvOpBitCount:
        return give(evaluation, ir_count_lanes(a));
    case IR_GLSL(FindILsb):
        return give(evaluation, lowest_bit(a));
    case IR_GLSL(FindUMsb):
        return give(evaluation, highest_bit(a));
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

/* An exponent within these bounds is defined for floats of every width. */
static bool scale(struct ir_evaluation *evaluation, double value, uint64_t exponent_bits)
{
    int64_t exponent = ir_sign_extend(exponent_bits, 32);
    return exponent_bits <= UINT32_MAX && exponent >= -14 && exponent <= 15 &&
           give_float(evaluation, ldexp(value, (int)exponent));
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
    bool scales = evaluation->op == IR_GLSL(Ldexp); /* its second operand is an integer */
    for (int i = 0; i < (scales ? 1 : 3); i++)
        if (!ir_float_from_bits(bits[i], float_width(evaluation->operand_type), &values[i]))
            return false;
    return scales ? scale(evaluation, values[0], bits[1])
                  : evaluate_float(evaluation, values[0], values[1], values[2]);
}
