/*
 * One operation on constant scalars, with the same result on every host.
 *
 * Floats are evaluated only where IEEE 754 defines the correctly rounded result, and only among
 * normal numbers and zeros: drivers differ on the rest. Undefined integer operations are left too.
 */
#ifndef SPVLTO_IR_EVALUATE_H
#define SPVLTO_IR_EVALUATE_H

#include "ir/module.h"

struct evaluation {
    uint32_t op;
    const struct ir_inst *operand_type, *result_type; /* the scalar types; of the first operand */
    uint64_t operands[3];
    uint64_t result;
    bool approximate; /* a driver may round this operation differently */
};

/* Returns false if the operation is not evaluated. */
bool evaluate(struct evaluation *evaluation);

#endif
