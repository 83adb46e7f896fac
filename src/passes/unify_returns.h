/*
 * Give a function one return, outside every construct, so that it can be inlined.
 *
 *     for (...) { if (c) return a; }     =>    switch (0) { default:
 *     return b;                                    for (...) { if (c) { r = a; done = true; break;
 * } } if (done) break; r = b; } return r;
 *
 * A break leaves only the innermost loop or switch, hence the flag. Existing breaks keep their
 * targets. `r` and `done` are variables, which promote_variables() turns into phis.
 */
#ifndef SPVLTO_PASSES_UNIFY_RETURNS_H
#define SPVLTO_PASSES_UNIFY_RETURNS_H

#include "ir/module.h"

bool has_early_return(const struct ir_function *function);

/* Not under maximal reconvergence, nor where a value that no variable may hold leaves its block. */
bool can_unify_returns(const struct ir_function *function);

void unify_returns(struct ir_function *function);

#endif
