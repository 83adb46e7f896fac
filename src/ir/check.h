/*
 * The IR's own invariants, which test builds check after each pass. A fault here is a bug in
 * spvlto; what may be wrong with the input is for ir/binary/validate.h.
 */
#ifndef SPVLTO_IR_CHECK_H
#define SPVLTO_IR_CHECK_H

#include "ir/module.h"

/* Says which invariant does not hold, and where in the text of ir_print(). NULL if all do. */
const char *ir_check(struct ir_module *module);

#endif
