/* Texel formats, and the numbers in them. */
#ifndef SPVLTO_VERIFY_READ_FORMATS_H
#define SPVLTO_VERIFY_READ_FORMATS_H

#include <vulkan/vulkan.h>

#include "verify/read/interface.h"

enum encoding {
    ENCODING_FLOAT,
    ENCODING_INTEGER,
    ENCODING_NORMALIZED,
    ENCODING_WORD /* 32 bits that may be a float or an integer */
};

struct format {
    VkFormat vulkan;
    enum encoding encoding;
    uint32_t channels, channel_bytes;
};

/* Four 32-bit channels. */
struct format wide_format(enum number_kind kind);

/* The format that an OpTypeImage declares, or else the wide one of its sampled type. */
struct format format_of_image(const struct module *module, const uint32_t *image_type);

/* `size` is in bytes. Half floats are rounded towards zero. */
void store_float(void *to, uint32_t size, double value);
void store_integer(void *to, uint32_t size, uint64_t value);

/* One channel's value. Sets `*rounding` to the relative error that its encoding may add. */
double load_channel(const struct format *format, const void *from, double *rounding);

#endif
