/*
 * Turn the early exit of an inlined function into an `if` with an `else`.
 *
 *     switch (0) { default: if (c) { a(); break; } b(); }    =>    if (c) a(); else b();
 *
 * A driver makes a flag of each such `break`, and tests it again. resolve_branch() dissolves the
 * switch once the last one has gone.
 *
 * Must not touch an `if` that is left from inside another construct, or that such an exit follows.
 */
#ifndef SPVLTO_PASSES_GUARD_CLAUSES_H
#define SPVLTO_PASSES_GUARD_CLAUSES_H

#include "ir/module.h"

/* Takes the function analyzed, and leaves it so. */
bool nest_guard_clauses(struct ir_function *function);

#endif
