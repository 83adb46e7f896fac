/*
 * One operation on constant scalars, with the same result on every host.
 *
 * Floats are evaluated only among normal numbers and zeros, since drivers differ on the rest. An
 * operation whose result is undefined is left too.
 */
#ifndef SPVLTO_IR_EVALUATE_H
#define SPVLTO_IR_EVALUATE_H

#include "ir/module.h"

struct ir_evaluation {
    uint32_t op;
    const struct ir_inst *operand_type; /* the scalar type of the first operand */
    const struct ir_inst *result_type;  /* a scalar type too */
    uint64_t operands[4];
    uint64_t result;
    bool approximate; /* a driver may round this operation differently */
};

/* Returns false if the operation is not evaluated. */
bool ir_evaluate(struct ir_evaluation *evaluation);

#endif
