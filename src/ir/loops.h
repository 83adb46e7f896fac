/* Loops that count: `for (i = start; i < bound; i += step)` and its relatives. */
#ifndef SPVLTO_IR_LOOPS_H
#define SPVLTO_IR_LOOPS_H

#include "ir/module.h"

/* Whether the loop ends, whatever its body does. False means "not proven". */
bool ir_loop_is_finite(const struct ir_block *header);

#endif
