/* Converts between the bits of 16-, 32- and 64-bit floats and the host's double. */
#ifndef SPVLTO_IR_NUMERIC_FLOATS_H
#define SPVLTO_IR_NUMERIC_FLOATS_H

#include <stdbool.h>
#include <stdint.h>

/* The bits of the nearest float, with ties to even. False if that overflows. */
bool ir_round_float(double value, uint32_t width, uint64_t *bits);

/* These two also fail for anything but a normal number or a zero. */
bool ir_float_from_bits(uint64_t bits, uint32_t width, double *value);
bool ir_float_to_bits(double value, uint32_t width, uint64_t *bits);

#endif
