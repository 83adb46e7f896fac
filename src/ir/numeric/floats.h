/* Converts between the bits of 16-, 32- and 64-bit floats and the host's double. */
#ifndef SPVLTO_IR_NUMERIC_FLOATS_H
#define SPVLTO_IR_NUMERIC_FLOATS_H

#include <stdbool.h>
#include <stdint.h>

/* Both fail for anything but a normal number or a zero. Encoding rounds to nearest, ties to even.
 */
bool ir_decode_float(uint64_t bits, uint32_t width, double *value);
bool ir_encode_float(double value, uint32_t width, uint64_t *bits);

#endif
