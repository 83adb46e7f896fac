/*
 * The IR as text, for --print-after, the tests of one pass and the checker's messages.
 *
 *     @uv = Variable Input vec2 [Location 0]
 *
 *     function @main
 *     b0:
 *         %0 = Load vec2 @uv
 *         %1 = CompositeExtract float %0, #1
 *         %2 = FOrdLessThan bool %1, 0.5
 *         BranchConditional %2 -> b1, b2 (merge b2)
 *
 * Values and blocks are numbered in the order printed, so the text does not depend on how they came
 * about. Constants stand where they are used, and `#` marks a literal. All text is scratch memory.
 */
#ifndef SPVLTO_IR_PRINT_H
#define SPVLTO_IR_PRINT_H

#include "ir/module.h"

const char *ir_print(struct ir_module *module);

/* Such as "@main, b2, at %5 = Load vec2 @uv". `inst` may be NULL. */
const char *ir_print_place(struct ir_module *module, const struct ir_block *block,
                           const struct ir_inst *inst);

#endif
