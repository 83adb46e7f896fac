/* What the parts of specialize() share: specialize.c, values.c and blocks.c. */
#ifndef SPVLTO_PASSES_SPECIALIZE_SPECIALIZER_H
#define SPVLTO_PASSES_SPECIALIZE_SPECIALIZER_H

#include "ir/module.h"

struct specializer {
    struct ir_module *module;
    struct ir_inst **copies; /* by the id in the generic module: what stands for it here */
    IR_ARRAY(const struct ir_function *) reached; /* the generic ones of module->functions */
};

/* The slow half of value_for(). */
struct ir_inst *copy_on_demand(struct specializer *specializer, const struct ir_inst *generic);

/*
 * What stands for a value of the generic module. A constant or a function is copied when it is
 * first asked for. NULL for code that has not been copied.
 */
static inline struct ir_inst *value_for(struct specializer *specializer, struct ir_inst *generic)
{
    generic = ir_resolve(generic);
    struct ir_inst *copy = specializer->copies[generic->id];
    return copy ? copy : copy_on_demand(specializer, generic);
}

/* A copy with a new id, in no list. Its operands are those of `generic` until they are translated.
 */
static inline struct ir_inst *start_copy(struct specializer *specializer,
                                         const struct ir_inst *generic)
{
    struct ir_inst *copy = ir_reserve(specializer->module->arena, sizeof *copy);
    *copy = *generic;
    copy->id = ir_new_id(specializer->module);
    return specializer->copies[generic->id] = copy;
}

/* Returns true if an operand has become a constant. */
bool translate_operands(struct specializer *specializer, struct ir_inst *copy);

/* Copies what can run of a function that value_for() has begun. */
void copy_body(struct specializer *specializer, const struct ir_function *generic,
               struct ir_function *function);

#endif
