/*
 * Copies types, constants and block variables from one module to another.
 *
 * Only plain things can cross: they need no capability, extension or specialization constant, so
 * they mean the same in any module.
 */
#ifndef SPVLTO_IR_IMPORT_H
#define SPVLTO_IR_IMPORT_H

#include "ir/module.h"

/* A boolean or a 32-bit number, or a vector or matrix of them. */
bool ir_is_plain_value_type(const struct ir_inst *type);

/* The same, or arrays of known length and structs of those, up to a size that real blocks have. */
bool ir_is_plain_type(const struct ir_inst *type);

/* Of a plain value type, or a constant or undefined value of one. */
struct ir_inst *ir_import(struct ir_module *to, const struct ir_inst *global);

/* Of a variable of a plain type. Names, the binding and the memory layout come along. */
struct ir_inst *ir_import_variable(struct ir_module *to, const struct ir_inst *variable);

/* Lets the module hold GLSL.std.450 instructions. */
void ir_import_glsl_set(struct ir_module *module);

#endif
