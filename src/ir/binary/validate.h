/*
 * The rules of SPIR-V that the passes rely on, checked once as a module is read: types, dominance
 * and structured control flow. Rules that no pass depends on, such as those of capabilities,
 * layouts and images, are left to spirv-val.
 */
#ifndef SPVLTO_IR_BINARY_VALIDATE_H
#define SPVLTO_IR_BINARY_VALIDATE_H

#include "ir/module.h"

/* What is wrong with a global that has just been decoded and is not yet measured, or NULL. */
const char *ir_fault_of_global(const struct ir_module *module, const struct ir_inst *global);

/* Whether an OpVariable's type, storage class and initializer agree. */
bool ir_is_valid_variable(const struct ir_inst *variable);

/* Refuses the module if one of its functions, which must have been analyzed, breaks a rule. */
void ir_validate_code(const struct ir_module *module);

#endif
