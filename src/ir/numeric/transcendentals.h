/*
 * The transcendental functions of GLSL.std.450, with the same bits on every host.
 *
 * C libraries differ in their last bits, so these are series that use only what IEEE 754 rounds
 * correctly. They are good to about 13 digits: enough for a float, and not for a double.
 */
#ifndef SPVLTO_IR_NUMERIC_TRANSCENDENTALS_H
#define SPVLTO_IR_NUMERIC_TRANSCENDENTALS_H

#include <stdint.h>

/*
 * `b` is the second operand of Pow and Atan2. Returns NaN for another opcode, and where the result
 * is undefined.
 *
 * It does so too for an angle past one turn. GPUs are far from the true sine there, and a hash such
 * as fract(sin(x) * 43758.5) magnifies that: a folded sample would not match its neighbours.
 */
double ir_transcendental(uint32_t op, double a, double b);

#endif
