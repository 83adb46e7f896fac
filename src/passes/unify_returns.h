/*
 * Give a function one return, outside every construct, so that it can be inlined.
 *
 *     for (...) {                  switch (0) { default:
 *         if (c) return a;   =>        for (...) { if (c) { r = a; done = true; break; } }
 *     }                                if (done) break;
 *     return b;                        r = b;
 *                                  }
 *                                  return r;
 *
 * A break leaves only the innermost loop or switch, hence the flag. `r` and `done` are variables,
 * which promote_variables() turns into phis.
 *
 * Must not change where an existing break leads, or touch what can_unify_returns() refuses.
 */
#ifndef SPVLTO_PASSES_UNIFY_RETURNS_H
#define SPVLTO_PASSES_UNIFY_RETURNS_H

#include "ir/module.h"

bool has_early_return(const struct ir_function *function);

/* Not under maximal reconvergence, nor where a value that no variable may hold leaves its block. */
bool can_unify_returns(const struct ir_function *function);

void unify_returns(struct ir_function *function);

#endif
