/* One instruction for each distinct type and constant, so that pointers can be compared. */
#ifndef SPVLTO_IR_INTERN_H
#define SPVLTO_IR_INTERN_H

#include "ir/module.h"

static inline uint32_t ir_hash_step(uint32_t hash, uint32_t word)
{
    hash = (hash ^ word) * 0x9E3779B1U;
    return hash ^ hash >> 15;
}

/* Both look at the opcode, the type and the operands, and at nothing else. */
uint32_t ir_hash_inst(const struct ir_inst *inst);
bool ir_same_inst(const struct ir_inst *a, const struct ir_inst *b);

/* The global that equals `key`, made on first use. `key` may live on the stack. */
struct ir_inst *ir_intern(struct ir_module *module, const struct ir_inst *key);

/* Adds a global as it is, unless an equal one is interned: then returns that one instead. */
struct ir_inst *ir_adopt(struct ir_module *module, struct ir_inst *global);

/* Adds a global that has an identity of its own. */
void ir_add_global(struct ir_module *module, struct ir_inst *global);

#endif
