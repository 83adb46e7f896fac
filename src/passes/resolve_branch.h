/*
 * Turn a branch that can only go one way into a plain one.
 *
 *     if (true) a(); else b();    =>    a();
 *     if (c) { if (c) a(); }      =>    if (c) a();
 *
 * Must not dissolve a construct that a nested `break` still leaves: that one only loses its dead
 * targets. A loop that loses its back edge keeps its header, with an unreachable continue block.
 */
#ifndef SPVLTO_PASSES_RESOLVE_BRANCH_H
#define SPVLTO_PASSES_RESOLVE_BRANCH_H

#include "ir/module.h"

/* Returns true if the block's terminator changed. */
bool resolve_branch(struct ir_block *block);

#endif
