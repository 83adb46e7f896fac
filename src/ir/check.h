/* The IR's invariants. Test builds check them after each pass. */
#ifndef SPVLTO_IR_CHECK_H
#define SPVLTO_IR_CHECK_H

#include "ir/module.h"

/* Returns the first invariant that does not hold, or NULL. */
const char *ir_check(struct ir_module *module);

#endif
