/*
 * Replace calls with the callee's body.
 *
 *     vec4 dim(vec4 c) { return c * 0.5; }   x = dim(a);    =>    x = a * 0.5;
 *
 * Must not touch a call in a loop's continue construct whose callee may not return, such as by
 * discarding; one whose parameters are Volatile or Coherent; one whose early returns cannot be
 * unified; or any that would copy more instructions than the budget has left.
 *
 * Needs initializers lowered, so that a callee's locals start afresh at each call.
 */
#ifndef SPVLTO_PASSES_INLINE_H
#define SPVLTO_PASSES_INLINE_H

#include "ir/module.h"

/* `budget` counts down the instructions that are copied. Returns true if any call went. */
bool inline_calls(struct ir_module *module, uint32_t *budget);

#endif
