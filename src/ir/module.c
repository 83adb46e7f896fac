#include "ir/module.h"

#include "ir/opcodes.h"

enum {
    MAX_OPERAND_WORDS = 0xFFFF,
    MAX_IDS = 1 << 26
};

_Noreturn void ir_malformed(const struct ir_module *module, const char *what)
{
    ir_fail(module->context, SPVLTO_ERROR_INVALID_MODULE, SPVLTO_NO_WORD,
            "invalid SPIR-V: %s; spirv-val will say more", what);
}

inline uint32_t ir_new_id(struct ir_module *module)
{
    if (module->id_count == MAX_IDS)
        ir_fail(module->context, SPVLTO_ERROR_LIMIT, SPVLTO_NO_WORD,
                "the module needs more than %d ids to optimize", MAX_IDS);
    return module->id_count++;
}

inline void ir_reshape(struct ir_module *module, struct ir_inst *inst, uint32_t op,
                       uint32_t arg_count, uint32_t literal_count)
{
    if (arg_count + literal_count > MAX_OPERAND_WORDS)
        ir_fail(module->context, SPVLTO_ERROR_LIMIT, SPVLTO_NO_WORD,
                "an instruction would outgrow SPIR-V's limit");
    ir_set_opcode(inst, op);
    inst->arg_count = (uint16_t)arg_count;
    inst->literal_count = (uint16_t)literal_count;
    inst->layout = 0;
    inst->args = ir_reserve(module->arena,
                            arg_count * sizeof *inst->args + literal_count * sizeof(uint32_t));
    inst->literals = (uint32_t *)(inst->args + arg_count);
}

/* Field by field, because GCC clears a struct of this size with a slow string instruction. */
inline struct ir_inst *ir_new_blank(struct ir_module *module)
{
    struct ir_inst *inst = ir_reserve(module->arena, sizeof *inst);
    inst->op = inst->arg_count = inst->literal_count = inst->layout = 0;
    inst->flags = inst->traits = inst->origin = 0;
    inst->id = ir_new_id(module);
    inst->replacement = inst->type = inst->next = inst->prev = NULL;
    inst->args = NULL;
    inst->literals = NULL;
    inst->block = NULL;
    inst->notes = NULL;
    return inst;
}

struct ir_inst *ir_new_inst(struct ir_module *module, uint32_t op, struct ir_inst *type,
                            uint32_t arg_count, uint32_t literal_count)
{
    struct ir_inst *inst = ir_new_blank(module);
    inst->type = type;
    ir_reshape(module, inst, op, arg_count, literal_count);
    return inst;
}

struct ir_inst *ir_clone_inst(struct ir_module *module, const struct ir_inst *inst)
{
    struct ir_inst *clone =
        ir_new_inst(module, inst->op, inst->type, inst->arg_count, inst->literal_count);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        clone->args[i] = ir_arg(inst, i);
    for (uint32_t i = 0; i < inst->literal_count; i++)
        clone->literals[i] = inst->literals[i];
    clone->layout = inst->layout;
    clone->flags = inst->flags & (uint32_t)~IR_REMOVED;
    clone->traits = inst->traits;
    clone->notes = inst->notes;
    clone->origin = inst->origin;
    return clone;
}

void ir_replace(struct ir_inst *inst, struct ir_inst *value)
{
    value = ir_resolve(value);
    if (value == inst)
        ir_malformed(inst->block->function->module, "a value is defined in terms of itself");
    /* NonUniform is a fact about the value, so it must reach whatever now stands for it. */
    if (value->block && value->op != SpvOpVariable)
        value->flags |= inst->flags & IR_NON_UNIFORM;
    inst->replacement = value;
    ir_remove(inst);
}

struct ir_inst *ir_first_after_phis(const struct ir_block *block)
{
    struct ir_inst *inst = block->first;
    while (inst && inst->op == SpvOpPhi)
        inst = inst->next;
    return inst;
}

const struct ir_inst *ir_find_mode(const struct ir_module *module, uint32_t mode)
{
    for (uint32_t i = 0; i < module->modes.count; i++)
        if (module->modes.at[i]->literals[0] == mode)
            return module->modes.at[i];
    return NULL;
}
