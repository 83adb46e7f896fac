/* Makes a translator compute a value where it stands, and not where it is used. */
#ifndef SPVLTO_PASSES_PORTABLE_ANCHOR_H
#define SPVLTO_PASSES_PORTABLE_ANCHOR_H

#include "ir/module.h"

/* The instruction itself becomes a copy of a new one before it, so its users need not change. */
void anchor(struct ir_module *module, struct ir_inst *inst);

#endif
