/*
 * Turns a specialization constant that has been given a value into a plain constant, and so too
 * what is computed from such constants alone.
 */
#ifndef SPVLTO_IR_BINARY_BAKE_H
#define SPVLTO_IR_BINARY_BAKE_H

#include "ir/module.h"

/* A list of these has one for each scalar specialization constant, in the module's order. */
struct ir_spec_value {
    uint64_t bits;
    bool is_given; /* otherwise the constant stays open */
};

/*
 * Call it for each global in order. Returns the constant that the global now is, or NULL if it
 * stays. A scalar specialization constant takes the next value off `*values`, unless that is NULL.
 */
struct ir_inst *ir_bake(struct ir_module *module, struct ir_inst *global,
                        const struct ir_spec_value **values);

#endif
