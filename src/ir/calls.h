/* The call graph. */
#ifndef SPVLTO_IR_CALLS_H
#define SPVLTO_IR_CALLS_H

#include "ir/module.h"

/*
 * Analyzes the functions that the entry point reaches, and lists just those in the module,
 * callees before their callers. Refuses recursion.
 */
void ir_order_functions(struct ir_module *module);

/* The function that an instruction other than a call takes as an operand, or NULL. */
struct ir_function *ir_callback_of(const struct ir_inst *inst);

/* The instructions that it is written as, without debug info. */
uint32_t ir_function_size(const struct ir_function *function);

#endif
