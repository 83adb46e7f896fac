#include "verify/read/formats.h"

#include <math.h>
#include <string.h>

static const struct format declared_formats[] = {
    [SpvImageFormatRgba32f] = {VK_FORMAT_R32G32B32A32_SFLOAT, ENCODING_FLOAT, 4, 4},
    [SpvImageFormatRgba16f] = {VK_FORMAT_R16G16B16A16_SFLOAT, ENCODING_FLOAT, 4, 2},
    [SpvImageFormatR32f] = {VK_FORMAT_R32_SFLOAT, ENCODING_FLOAT, 1, 4},
    [SpvImageFormatRgba8] = {VK_FORMAT_R8G8B8A8_UNORM, ENCODING_NORMALIZED, 4, 1},
    [SpvImageFormatRgba8Snorm] = {VK_FORMAT_R8G8B8A8_SNORM, ENCODING_NORMALIZED, 4, 1},
    [SpvImageFormatRg32f] = {VK_FORMAT_R32G32_SFLOAT, ENCODING_FLOAT, 2, 4},
    [SpvImageFormatRg16f] = {VK_FORMAT_R16G16_SFLOAT, ENCODING_FLOAT, 2, 2},
    [SpvImageFormatR16f] = {VK_FORMAT_R16_SFLOAT, ENCODING_FLOAT, 1, 2},
    [SpvImageFormatRgba16] = {VK_FORMAT_R16G16B16A16_UNORM, ENCODING_NORMALIZED, 4, 2},
    [SpvImageFormatRg16] = {VK_FORMAT_R16G16_UNORM, ENCODING_NORMALIZED, 2, 2},
    [SpvImageFormatRg8] = {VK_FORMAT_R8G8_UNORM, ENCODING_NORMALIZED, 2, 1},
    [SpvImageFormatR16] = {VK_FORMAT_R16_UNORM, ENCODING_NORMALIZED, 1, 2},
    [SpvImageFormatR8] = {VK_FORMAT_R8_UNORM, ENCODING_NORMALIZED, 1, 1},
    [SpvImageFormatRgba16Snorm] = {VK_FORMAT_R16G16B16A16_SNORM, ENCODING_NORMALIZED, 4, 2},
    [SpvImageFormatRg16Snorm] = {VK_FORMAT_R16G16_SNORM, ENCODING_NORMALIZED, 2, 2},
    [SpvImageFormatRg8Snorm] = {VK_FORMAT_R8G8_SNORM, ENCODING_NORMALIZED, 2, 1},
    [SpvImageFormatR16Snorm] = {VK_FORMAT_R16_SNORM, ENCODING_NORMALIZED, 1, 2},
    [SpvImageFormatR8Snorm] = {VK_FORMAT_R8_SNORM, ENCODING_NORMALIZED, 1, 1},
    [SpvImageFormatRgba32i] = {VK_FORMAT_R32G32B32A32_SINT, ENCODING_INTEGER, 4, 4},
    [SpvImageFormatRgba16i] = {VK_FORMAT_R16G16B16A16_SINT, ENCODING_INTEGER, 4, 2},
    [SpvImageFormatRgba8i] = {VK_FORMAT_R8G8B8A8_SINT, ENCODING_INTEGER, 4, 1},
    [SpvImageFormatR32i] = {VK_FORMAT_R32_SINT, ENCODING_INTEGER, 1, 4},
    [SpvImageFormatRg32i] = {VK_FORMAT_R32G32_SINT, ENCODING_INTEGER, 2, 4},
    [SpvImageFormatRg16i] = {VK_FORMAT_R16G16_SINT, ENCODING_INTEGER, 2, 2},
    [SpvImageFormatRg8i] = {VK_FORMAT_R8G8_SINT, ENCODING_INTEGER, 2, 1},
    [SpvImageFormatR16i] = {VK_FORMAT_R16_SINT, ENCODING_INTEGER, 1, 2},
    [SpvImageFormatR8i] = {VK_FORMAT_R8_SINT, ENCODING_INTEGER, 1, 1},
    [SpvImageFormatRgba32ui] = {VK_FORMAT_R32G32B32A32_UINT, ENCODING_INTEGER, 4, 4},
    [SpvImageFormatRgba16ui] = {VK_FORMAT_R16G16B16A16_UINT, ENCODING_INTEGER, 4, 2},
    [SpvImageFormatRgba8ui] = {VK_FORMAT_R8G8B8A8_UINT, ENCODING_INTEGER, 4, 1},
    [SpvImageFormatR32ui] = {VK_FORMAT_R32_UINT, ENCODING_INTEGER, 1, 4},
    [SpvImageFormatRg32ui] = {VK_FORMAT_R32G32_UINT, ENCODING_INTEGER, 2, 4},
    [SpvImageFormatRg16ui] = {VK_FORMAT_R16G16_UINT, ENCODING_INTEGER, 2, 2},
    [SpvImageFormatRg8ui] = {VK_FORMAT_R8G8_UINT, ENCODING_INTEGER, 2, 1},
    [SpvImageFormatR16ui] = {VK_FORMAT_R16_UINT, ENCODING_INTEGER, 1, 2},
    [SpvImageFormatR8ui] = {VK_FORMAT_R8_UINT, ENCODING_INTEGER, 1, 1},
    [SpvImageFormatR11fG11fB10f] = {VK_FORMAT_B10G11R11_UFLOAT_PACK32, ENCODING_INTEGER, 1, 4},
    [SpvImageFormatRgb10A2] = {VK_FORMAT_A2B10G10R10_UNORM_PACK32, ENCODING_INTEGER, 1, 4},
    [SpvImageFormatRgb10a2ui] = {VK_FORMAT_A2B10G10R10_UINT_PACK32, ENCODING_INTEGER, 1, 4},
};

struct format wide_format(enum number_kind kind)
{
    return declared_formats[kind == NUMBER_FLOAT    ? SpvImageFormatRgba32f
                            : kind == NUMBER_SIGNED ? SpvImageFormatRgba32i
                                                    : SpvImageFormatRgba32ui];
}

struct format format_of_image(const struct module *module, const uint32_t *image_type)
{
    uint32_t declared = word_of(image_type, IMAGE_FORMAT);
    if (declared >= sizeof declared_formats / sizeof *declared_formats)
        conclude(module->verification, VERDICT_UNSUPPORTED, "the tool lacks 64-bit images");
    if (declared == SpvImageFormatUnknown)
        return wide_format(number_kind_of(operand_of(module, image_type, IMAGE_SAMPLED_TYPE)));
    return declared_formats[declared];
}

void store_integer(void *to, uint32_t size, uint64_t value)
{
    for (uint32_t i = 0; i < size; i++)
        ((uint8_t *)to)[i] = (uint8_t)(value >> 8 * i);
}

void store_float(void *to, uint32_t size, double value)
{
    if (size == sizeof(double)) {
        memcpy(to, &value, size);
    } else if (size == sizeof(float)) {
        memcpy(to, &(float){(float)value}, size);
    } else {
        int exponent = 0;
        frexp(value, &exponent);
        exponent = value == 0 || exponent < -13 ? -13 : exponent;
        uint64_t magnitude = (uint64_t)(exponent + 13) * 1024 +
                             (uint64_t)nearbyint(ldexp(fabs(value), 11 - exponent));
        store_integer(to, size, value < 0 ? 0x8000 | magnitude : magnitude);
    }
}

static double half_value(uint32_t bits)
{
    int exponent = (int)(bits >> 10 & 31);
    double magnitude = exponent == 31 ? NAN
                       : exponent     ? ldexp(1024 + (bits & 1023), exponent - 25)
                                      : ldexp(bits & 1023, -24);
    return bits & 0x8000 ? -magnitude : magnitude;
}

/* Small integers look like denormals and negative ones like NaNs. No arithmetic makes either. */
static bool looks_like_float(uint32_t bits)
{
    uint32_t exponent = bits >> 23 & 0xFF;
    uint32_t payload = bits & 0x3FFFFF;
    return exponent == 0 || exponent == 0xFF ? payload == 0 : true;
}

double load_channel(const struct format *format, const void *from, double *rounding)
{
    uint32_t bits = 0;
    float single = 0;
    for (uint32_t i = 0; i < format->channel_bytes; i++)
        bits |= (uint32_t)((const uint8_t *)from)[i] << 8 * i;
    memcpy(&single, &bits, sizeof single);

    bool is_float = format->encoding == ENCODING_FLOAT ||
                    (format->encoding == ENCODING_WORD && looks_like_float(bits));
    if (is_float) {
        *rounding = format->channel_bytes == 2 ? 0x1p-9 : 0x1p-23;
        return format->channel_bytes == 2 ? half_value(bits) : single;
    }
    *rounding = format->encoding == ENCODING_NORMALIZED ? 1.0 / (bits ? bits : 1) : 0;
    return bits;
}
