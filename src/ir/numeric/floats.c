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

bool ir_float_from_bits(uint64_t bits, uint32_t width, double *value)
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

bool ir_round_float(double value, uint32_t width, uint64_t *bits)
{
    memcpy(bits, &value, sizeof *bits);
    if (width != 16 && width != 32)
        return width == 64;
    int fraction_bits = format_of(width).fraction_bits;
    int min_exponent = 1 - format_of(width).bias;
    uint64_t infinity = ir_sign_bit(width) - (UINT64_C(1) << fraction_bits);
    uint64_t magnitude = isnan(value) ? infinity | infinity >> 1 : infinity;
    if (isfinite(value)) {
        int exponent = ilogb(fmax(fabs(value), ldexp(1, min_exponent)));
        double steps = ldexp(fabs(value), fraction_bits - exponent);
        /* A normal number's leading bit carries into the exponent, as does rounding up. */
        magnitude = ((uint64_t)(exponent - min_exponent) << fraction_bits) +
                    (uint64_t)(steps - remainder(steps, 1));
    }
    *bits = magnitude | (signbit(value) ? ir_sign_bit(width) : 0);
    return magnitude < infinity || !isfinite(value);
}

bool ir_float_to_bits(double value, uint32_t width, uint64_t *bits)
{
    return ir_round_float(value, width, bits) && isfinite(value) &&
           (value == 0 || fabs(value) >= ldexp(1, 1 - format_of(width).bias));
}
