/*
 * Make an input or output the only member of a new interface block, at the same location.
 *
 *     in vec3 p[];  use(p[i]);    =>    in Name { vec3 value; } p[];  use(p[i].value);
 *
 * The other side of the interface must be wrapped too. Must not touch a variable that escapes, has
 * an initializer or a Component, or is 16-bit without the arithmetic to take it apart.
 */
#ifndef SPVLTO_PASSES_INTERFACE_WRAP_IN_BLOCK_H
#define SPVLTO_PASSES_INTERFACE_WRAP_IN_BLOCK_H

#include "analysis/uses.h"
#include "liveness/interface.h"

/* `uses` may be NULL. */
bool can_wrap_in_block(const struct io_variable *variable, const struct ir_variable_uses *uses);

/* Returns the variable that takes its place. The interface must then be laid out again. */
struct ir_inst *wrap_in_block(struct ir_module *module, const struct io_variable *variable,
                              const struct ir_variable_uses *uses, const char *block_name);

#endif
