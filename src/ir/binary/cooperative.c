#include "ir/binary/cooperative.h"

#include "ir/opcodes.h"
#include "ir/pointers.h"

static bool holds_cooperative(const struct ir_inst *type)
{
    return type && (type->flags & IR_COOPERATIVE);
}

static bool points_to_cooperative(const struct ir_inst *pointer)
{
    return pointer->type->op == SpvOpTypePointer && holds_cooperative(ir_pointee(pointer));
}

bool ir_is_cooperative(const struct ir_inst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (holds_cooperative(inst->args[i]->type))
            return true;
    return holds_cooperative(inst->type);
}

static bool needs_seal(const struct ir_inst *inst)
{
    if (ir_is_chain(inst))
        return points_to_cooperative(inst->args[0]) && !points_to_cooperative(inst);
    return ir_is_pure(inst) && inst->op != SpvOpUndef && inst->op != SpvOpCopyObject &&
           ir_is_cooperative(inst);
}

void ir_seal_if_cooperative(struct ir_module *module, struct ir_inst *inst)
{
    if (!needs_seal(inst))
        return;
    uint32_t *literals = IR_NEW(module->arena, uint32_t, inst->literal_count + 1U);
    for (uint32_t i = 0; i < inst->literal_count; i++)
        literals[i] = inst->literals[i];
    literals[inst->literal_count++] = inst->op;
    inst->literals = literals;
    /* A pointer stays pure, because no variable can carry it to another block. */
    if (ir_is_chain(inst))
        inst->op = IR_OP_SEALED;
    else
        ir_set_opcode(inst, IR_OP_SEALED);
}

struct ir_inst ir_unseal(const struct ir_inst *sealed)
{
    struct ir_inst inst = *sealed;
    inst.op = (uint16_t)inst.literals[--inst.literal_count];
    return inst;
}
