/*
 * Keep a derivative, an implicit-LOD sample or a subgroup operation where it is after translation.
 *
 *     e = fwidth(x);  r = select(c, e, y);    =>    e = copy(fwidth(x));  r = select(c, e, y);
 *
 * SPIRV-Cross writes a value with one use into the expression that uses it, here as
 * `c ? fwidth(x) : y`, where only some invocations compute it. So it does on the right of `&&` and
 * `||`, and for a phi on one edge of a branch. The copy makes it a variable.
 *
 * Changes no value. Must come after simplify(), which would remove the copies.
 */
#ifndef SPVLTO_PASSES_ANCHOR_DERIVATIVES_H
#define SPVLTO_PASSES_ANCHOR_DERIVATIVES_H

#include "ir/module.h"

void anchor_derivatives(struct ir_module *module);

#endif
