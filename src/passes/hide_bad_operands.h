/*
 * Hide operands that folding has shown to be bad, in code that presumably never runs.
 *
 *     table[-1]           =>    i = copy(-1);  table[i]
 *     undefined->member   =>    Pointer unset;  unset->member
 *
 * A validator rejects a negative constant index, a translated shader does not compile with one that
 * is out of bounds, and Mesa cannot compile an access through OpUndef. In the input these were
 * ordinary values, and they become that again, so the code does what it did.
 *
 * Must come after all other passes, which would undo it.
 */
#ifndef SPVLTO_PASSES_HIDE_BAD_OPERANDS_H
#define SPVLTO_PASSES_HIDE_BAD_OPERANDS_H

#include "ir/module.h"

void hide_bad_operands(struct ir_function *function);

#endif
