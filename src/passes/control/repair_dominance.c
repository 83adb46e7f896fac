/*
 * After new edges were added, carry each value that no longer dominates a use in a variable.
 *
 *     loop { if (c) break;  x = f(); ... }  use(x)   =>   loop { ... x = f(); v = x; ... }  use(v)
 *
 * The new paths must never really reach such a use. Pointers and images cannot be kept in
 * variables, so they are computed again where they are used.
 */
#include "analysis/alias.h"
#include "ir/build.h"
#include "ir/constants.h"
#include "ir/structure.h"
#include "passes/control/control.h"

/* The most pointers and images that are recomputed for one operand. It bounds the recursion. */
enum {
    MAX_RECOMPUTED = 256
};

struct repair {
    struct ir_function *function;
    struct ir_inst **variables; /* by value id: the variable that carries it */
    uint32_t recomputed;
};

static bool reaches(const struct ir_inst *value, const struct ir_block *user)
{
    return !value->block || value->op == SpvOpFunction || ir_dominates(value->block, user);
}

static bool is_recomputed(const struct ir_module *module, const struct ir_inst *value)
{
    return (value->type->flags & IR_OPAQUE) &&
           (ir_is_pure(value) || ir_is_constant_load(module, value));
}

/* Stores an undefined value, or the variable would seem live around any enclosing loop. */
static void store_undefined_before(struct ir_inst *variable, const struct ir_block *definer,
                                   const struct ir_block *user)
{
    while (!ir_dominates(definer, user))
        definer = definer->dominator;
    struct ir_cursor at = ir_before(definer->last);
    if (ir_can_invent(ir_pointee(variable)))
        ir_build_store(at, variable, ir_undef(at.module, ir_pointee(variable)));
}

static struct ir_inst *fetch(struct repair *repair, struct ir_inst *value, struct ir_inst *before)
{
    struct ir_module *module = repair->function->module;
    if (reaches(value, before->block))
        return value;
    if (is_recomputed(module, value)) {
        if (++repair->recomputed > MAX_RECOMPUTED)
            ir_fail(module->context, SPVLTO_ERROR_LIMIT, SPVLTO_NO_WORD,
                    "a pointer or handle is derived in more steps than the limit of %d",
                    MAX_RECOMPUTED);
        struct ir_inst *copy = ir_clone_inst(module, value);
        for (uint32_t i = 0; i < copy->arg_count; i++)
            copy->args[i] = fetch(repair, copy->args[i], before);
        ir_insert(before->block, before, copy);
        return copy;
    }
    if (!repair->variables[value->id]) {
        repair->variables[value->id] = ir_new_local(repair->function, value->type);
        struct ir_inst *next =
            value->op == SpvOpPhi ? ir_first_after_phis(value->block) : value->next;
        ir_build_store(ir_before(next), repair->variables[value->id], value);
    }
    store_undefined_before(repair->variables[value->id], value->block, before->block);
    struct ir_inst *load = ir_build_load(ir_before(before), repair->variables[value->id]);
    load->flags |= value->flags & IR_NON_UNIFORM;
    return load;
}

static void repair_operands(struct repair *repair, struct ir_inst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (ir_is_debug(inst) && !reaches(ir_arg(inst, i), inst->block)) {
            ir_remove(inst);
            return;
        }
        struct ir_inst *use = inst->op == SpvOpPhi ? inst->block->preds.at[i]->last : inst;
        repair->recomputed = 0;
        inst->args[i] = fetch(repair, ir_arg(inst, i), use);
    }
}

bool can_repair_dominance(const struct ir_function *function)
{
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INST (inst, block) {
            for (uint32_t i = 0; i < inst->arg_count; i++) {
                const struct ir_inst *value = ir_arg(inst, i);
                if (value->block && value->block != block && (value->type->flags & IR_STORAGE_ONLY))
                    return false;
            }
        }
    }
    return true;
}

void repair_dominance(struct ir_function *function)
{
    struct repair repair = {function, .variables = IR_TABLE(function->module, struct ir_inst *)};
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block)
            repair_operands(&repair, inst);
}
