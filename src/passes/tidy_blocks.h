/*
 * Remove blocks and constructs that do no work.
 *
 *     a: x(); goto b;  b: y();               =>    a: x(); y();
 *     loop { if (c) { break; } rest; }       =>    loop { break if (c); rest; }
 *     loop { body; break; }                  =>    body;
 *
 * Must not remove a merge or continue block that a header names, unless another block takes its
 * role. Under maximal reconvergence it only joins ordinary blocks.
 */
#ifndef SPVLTO_PASSES_TIDY_BLOCKS_H
#define SPVLTO_PASSES_TIDY_BLOCKS_H

#include "ir/module.h"

bool tidy_blocks(struct ir_module *module);

#endif
