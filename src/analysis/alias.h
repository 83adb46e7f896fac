/* Which memory a load or store reaches, who else can reach it, and whether two accesses overlap. */
#ifndef SPVLTO_ANALYSIS_ALIAS_H
#define SPVLTO_ANALYSIS_ALIAS_H

#include "ir/module.h"

/* Who else can change what a load sees, or see what a store did. */
enum ir_memory {
    IR_MEMORY_CONSTANT, /* nobody */
    IR_MEMORY_PRIVATE,  /* this invocation */
    IR_MEMORY_SHARED,   /* other invocations, but only across a barrier or an atomic */
    IR_MEMORY_COHERENT, /* other invocations, at any time */
    IR_MEMORY_VOLATILE, /* the same, and the access itself is observable */
};

/* Of an OpLoad or OpStore. */
enum ir_memory ir_memory_of(const struct ir_module *module, const struct ir_inst *access);

static inline bool ir_is_constant_load(const struct ir_module *module, const struct ir_inst *inst)
{
    return inst->op == SpvOpLoad && ir_memory_of(module, inst) == IR_MEMORY_CONSTANT;
}

/*
 * Whether two pointers may lead to the same memory. They do not if they start at variables that
 * cannot overlap, or at one variable with different constant indices.
 */
bool ir_may_alias(const struct ir_module *module, struct ir_inst *a, struct ir_inst *b);

#endif
