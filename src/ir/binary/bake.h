/*
 * Specialization constants that the caller fixes. They become plain constants while the module is
 * read, and so does what is computed from them alone, so that array lengths are known in time.
 */
#ifndef SPVLTO_IR_BINARY_BAKE_H
#define SPVLTO_IR_BINARY_BAKE_H

#include "ir/module.h"

/* One of the caller's constants, and a SpecId that it selects. */
struct ir_selection {
    size_t index;
    uint32_t id;
};

/* The first `repeatable` of the constants may be given again by the others, with the same value. */
struct ir_constant_list {
    const spvlto_constant *at;
    size_t count, repeatable;
};

struct ir_baker {
    struct ir_constant_list constants;
    bool *used;
    IR_ARRAY(struct ir_selection) selections;
};

/* Both are false for a value that the type cannot hold. A float is rounded to the nearest. */
bool ir_encode_float(const spvlto_constant *given, uint32_t width, uint64_t *bits);
bool ir_fits_integer(const spvlto_constant *given, uint32_t width, bool is_signed);

/* Call for each SpecId before baking. A name selects all the constants that share its SpecId. */
void ir_select_constant(struct ir_module *module, struct ir_baker *baker, const char *name,
                        uint32_t id);

/* The constant that a global now is, or NULL if it stays as it is. */
struct ir_inst *ir_bake(struct ir_module *module, const struct ir_baker *baker,
                        struct ir_inst *global);

/* Refuses the module if it lacks one of the constants. */
void ir_check_baked(const struct ir_module *module, const struct ir_baker *baker);

#endif
