/* From words to the IR. */
#ifndef SPVLTO_IR_BINARY_READ_H
#define SPVLTO_IR_BINARY_READ_H

#include "ir/binary/bake.h"
#include "ir/binary/binary.h"

/*
 * Reads one entry point and the functions that it reaches, and bakes `values`, which may be NULL.
 * The module must have passed ir_find_unknown(), and its words must outlive the result.
 */
struct ir_module *ir_read(struct ir_context *context, const struct ir_binary *binary,
                          const struct ir_entry_point *entry, const struct ir_spec_value *values);

#endif
