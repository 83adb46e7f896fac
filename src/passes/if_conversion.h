/*
 * Run both arms of a small `if`, and select the result.
 *
 *     if (c) x = a * b; else x = d;    =>    x = c ? a * b : d;
 *
 * Must not run anything that its condition may be guarding: no load, no image access, nothing
 * convergent, nothing with undefined cases and nothing decorated. Leaves a branch that may be exact
 * or is marked DontFlatten, and one that has a decorated phi.
 */
#ifndef SPVLTO_PASSES_IF_CONVERSION_H
#define SPVLTO_PASSES_IF_CONVERSION_H

#include "ir/module.h"

/* Returns true if it converted the `if` that this block heads. tidy_blocks() calls it. */
bool convert_if(struct ir_block *header);

#endif
