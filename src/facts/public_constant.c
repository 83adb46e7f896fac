#include "facts/public_constant.h"

#include <math.h>

#include "ir/constants.h"
#include "ir/types.h"

static double half_value(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 31);
    double fraction = (double)(bits & 1023);
    double magnitude = exponent == 0   ? ldexp(fraction, -24)
                       : exponent < 31 ? ldexp(fraction + 1024, exponent - 25)
                       : fraction == 0 ? INFINITY
                                       : NAN;
    return bits >> 15 ? -magnitude : magnitude;
}

static double real_value(uint64_t bits, uint32_t width)
{
    double wide = 0;
    float single = 0;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
    return width == 64 ? wide : width == 32 ? single : half_value(bits);
}

spvlto_constant constant_of_bits(const struct ir_inst *type, uint64_t bits)
{
    uint32_t width = ir_bit_width(type);
    if (type->op == SpvOpTypeFloat)
        return (spvlto_constant){.type = SPVLTO_CONSTANT_REAL,
                                 .value.real = real_value(bits, width)};
    if (!type->literals[1] && bits > INT64_MAX)
        return (spvlto_constant){.type = SPVLTO_CONSTANT_REAL, .value.real = (double)bits};
    return (spvlto_constant){.type = SPVLTO_CONSTANT_INTEGER,
                             .value.integer =
                                 type->literals[1] ? ir_sign_extend(bits, width) : (int64_t)bits};
}
