/*
 * Cooperative matrices and vectors borrow SPIR-V's ordinary arithmetic, composite instructions and
 * access chains, but the rules of the passes do not hold for them: only the driver knows which
 * components an invocation has, and all invocations must work on a matrix together.
 *
 * So the reader seals such an instruction. It becomes an IR_OP_SEALED, with its own opcode as one
 * more literal. Passes remove it if it is unused, and never fold it or move it to another block.
 */
#ifndef SPVLTO_IR_BINARY_COOPERATIVE_H
#define SPVLTO_IR_BINARY_COOPERATIVE_H

#include "ir/module.h"

/* Whether the result or an operand is, or contains, a cooperative matrix or vector. */
bool ir_is_cooperative(const struct ir_inst *inst);

/* Its operand is a type. */
static inline bool ir_is_cooperative_length(uint32_t op)
{
    return op == IR_OP_COOPERATIVE_LENGTH || op == SpvOpCooperativeMatrixLengthNV;
}

void ir_seal_if_cooperative(struct ir_module *module, struct ir_inst *inst);

/* The instruction as it was read. */
struct ir_inst ir_unseal(const struct ir_inst *sealed);

#endif
