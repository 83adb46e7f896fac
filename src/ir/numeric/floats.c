#include "ir/numeric/floats.h"

#include <float.h>
#include <math.h>

#include "ir/constants.h"

#if FLT_EVAL_METHOD != 0
#error "constant folding needs a host without excess precision; on x86, compile with SSE2"
#endif

struct format {
    int fraction_bits, bias;
};

static struct format format_of(uint32_t width)
{
    if (width == 16)
        return (struct format){10, 15};
    return width == 32 ? (struct format){23, 127} : (struct format){52, 1023};
}

static bool is_normal(struct format format, int biased_exponent)
{
    return biased_exponent > 0 && biased_exponent <= 2 * format.bias;
}

bool ir_decode_float(uint64_t bits, uint32_t width, double *value)
{
    struct format format = format_of(width);
    uint64_t magnitude = ir_truncate(bits, width - 1);
    uint64_t one = UINT64_C(1) << format.fraction_bits;
    int exponent = (int)(magnitude / one);
    if (width < 16 || (magnitude && !is_normal(format, exponent)))
        return false;
    double significand = magnitude ? (double)(one + magnitude % one) : 0;
    *value = ldexp(bits & ir_sign_bit(width) ? -significand : significand,
                   exponent - format.bias - format.fraction_bits);
    return true;
}

bool ir_encode_float(double value, uint32_t width, uint64_t *bits)
{
    *bits = signbit(value) ? ir_sign_bit(width) : 0;
    if (width < 16 || !isnormal(value))
        return width >= 16 && value == 0;
    struct format format = format_of(width);
    int exponent = 0;
    double significand = rint(ldexp(frexp(fabs(value), &exponent), format.fraction_bits + 1));
    exponent += format.bias - 1;
    if (!is_normal(format, exponent))
        return false;
    /* The leading one adds to the exponent, and so does a carry from rounding. */
    uint64_t magnitude = ((uint64_t)(exponent - 1) << format.fraction_bits) + (uint64_t)significand;
    *bits |= magnitude;
    return is_normal(format, (int)(magnitude >> format.fraction_bits));
}
