/*
 * Turn initializers into stores, so that later passes see one form, and back at the end.
 *
 *     float scale = 0.5;  void main() { ... }    =>    void main() { scale = 0.5; ... }
 *
 * Outputs of tessellation control and mesh stages keep theirs: every invocation would run the
 * store, and race with what the others write afterwards. Workgroup variables do too.
 */
#ifndef SPVLTO_PASSES_INITIALIZERS_H
#define SPVLTO_PASSES_INITIALIZERS_H

#include "ir/module.h"

void lower_initializers(struct ir_module *module);

/* Where a local's only store is of a constant, that becomes its initializer. */
void restore_initializers(struct ir_module *module);

#endif
