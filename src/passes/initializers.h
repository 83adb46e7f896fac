/*
 * Turn initializers into stores, so that later passes see one form, and back at the end.
 *
 *     float scale = 0.5;  void main() { ... }    =>    void main() { scale = 0.5; ... }
 *
 * Outputs of tessellation control and mesh stages keep theirs: every invocation would run the
 * store, and race with what the others write afterwards. Workgroup variables do too, and so does
 * a builtin block, some of whose members may lack their capability.
 */
#ifndef SPVLTO_PASSES_INITIALIZERS_H
#define SPVLTO_PASSES_INITIALIZERS_H

#include "ir/module.h"

void lower_initializers(struct ir_module *module);

/*
 * Where every store to a local writes the same constant, that becomes its initializer. A variable
 * that is left with stores loses NonWritable.
 */
void restore_initializers(struct ir_module *module);

#endif
