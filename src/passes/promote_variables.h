/*
 * SSA construction: replace a local's loads and stores with the values themselves.
 *
 *     x = a;  if (c) x.y = b;  use(x);    =>    if (c) t = insert(b, a, 1);  use(phi(a, t));
 *
 * Phis go on the iterated dominance frontier of the stores, and one walk over the dominator tree
 * renames. A DebugDeclare becomes a DebugValue at each new value.
 *
 * Must not touch a variable that is volatile or escapes, one whose arrays or matrices are indexed
 * by anything but constants, or one that would need a phi of images or of pointers which SPIR-V
 * cannot select between. Leaves the emptied variables and access chains for remove_dead_code().
 */
#ifndef SPVLTO_PASSES_PROMOTE_VARIABLES_H
#define SPVLTO_PASSES_PROMOTE_VARIABLES_H

#include "ir/uses.h"

bool promote_variables(struct ir_module *module, const struct ir_uses *uses);

#endif
