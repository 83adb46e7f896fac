/*
 * Compute in the producer what the consumer would compute from its inputs.
 *
 *     vertex:    a = x;  b = y;         =>    a = 2 * x + y;
 *     fragment:  use(2 * a + b);              use(a);
 *
 * Each result is sent in a component that one of its inputs used, so the interface never grows.
 * Expressions that share an input move together or not at all. movable.h says which may.
 *
 * Must not touch anything that feeds a position, an output that is kept, captured or read back,
 * outputs that are not always stored together, or stages with floating-point modes of their own.
 */
#ifndef SPVLTO_LINK_MOTION_MOVE_CODE_H
#define SPVLTO_LINK_MOTION_MOVE_CODE_H

#include "link/linker.h"

/* Returns true if both stages changed. */
bool move_code_upstream(struct stage *producer, struct stage *consumer);

#endif
