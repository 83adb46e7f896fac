/*
 * After new edges were added, carry each value that no longer dominates a use in a variable.
 *
 *     loop { if (c) break;  x = f(); ... }  use(x)   =>   loop { ... x = f(); v = x; ... }  use(v)
 *
 * The new paths must never really reach such a use. Pointers and images cannot be kept in
 * variables, so they are computed again where they are used.
 */
#ifndef SPVLTO_PASSES_REPAIR_DOMINANCE_H
#define SPVLTO_PASSES_REPAIR_DOMINANCE_H

#include "ir/module.h"

/* False if a value that no variable may hold is used outside its own block. */
bool can_repair_dominance(const struct ir_function *function);

void repair_dominance(struct ir_function *function);

#endif
