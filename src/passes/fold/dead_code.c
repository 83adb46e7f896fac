/*
 * Delete what liveness did not reach: values, stores, variables and whole constructs.
 *
 *     uv = a; if (c) fog = f(b);    =>    uv = a;        where only uv is needed
 *
 * Side effects, volatile accesses and loops that may wait for ever all stay, with the branches that
 * control them. An operand of which no lane is needed becomes undefined.
 */
#include "ir/calls.h"
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/opcodes.h"
#include "ir/pointers.h"
#include "liveness/lanes.h"
#include "liveness/liveness.h"
#include "passes/passes.h"

static bool is_dead(const struct liveness *live, const struct ir_inst *value)
{
    if (value->id >= live->id_count || live->lanes[value->id])
        return false;
    if (!value->block)
        return ir_is_variable(value);
    return value->op == SpvOpFunctionParameter ? ir_can_invent(value->type)
                                               : value->op != SpvOpFunction;
}

/* A variable whose value is gone shows as undefined in a debugger, and not as an older value. */
static void repair_debug_record(struct ir_module *module, const struct liveness *live,
                                struct ir_inst *record)
{
    for (uint32_t i = 0; i < record->arg_count; i++) {
        const struct ir_inst *value = ir_arg(record, i);
        if (!is_dead(live, value))
            continue;
        if (record->op != IR_DEBUG(Value) || i != IR_DESCRIBED_OPERAND ||
            !ir_can_invent(value->type)) {
            ir_remove(record);
            return;
        }
        record->args[i] = ir_undef(module, value->type);
    }
}

static bool drop_dead_operands(struct ir_module *module, const struct liveness *live,
                               struct ir_inst *inst)
{
    bool changed = false;
    if (inst->op == SpvOpCompositeInsert && !is_dead(live, ir_arg(inst, 1)) &&
        !(lanes_of_operand(module, inst, 0, live->lanes[inst->id]) &
          ir_lanes_of(ir_arg(inst, 0)->type))) {
        ir_replace(inst, ir_arg(inst, 1));
        return true;
    }
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (is_dead(live, ir_arg(inst, i))) {
            inst->args[i] = ir_undef(module, inst->args[i]->type);
            changed = true;
        }
    }
    return changed;
}

/* Whether removing the dead instruction may let loads merge. No load reads a dead variable. */
static bool may_affect_loads(const struct liveness *live, const struct ir_inst *inst)
{
    if (inst->op != SpvOpStore)
        return ir_may_write(inst);
    const struct ir_inst *root = ir_pointer_root(ir_arg(inst, 0));
    return root->op != SpvOpVariable || live->lanes[root->id];
}

static void sweep_block(struct ir_module *module, const struct liveness *live,
                        struct ir_block *block, change_set *changes)
{
    IR_EACH_INST (inst, block) {
        if (ir_is_debug(inst)) {
            repair_debug_record(module, live, inst);
        } else if (live->lanes[inst->id]) {
            if (may_ignore_operand(inst) && drop_dead_operands(module, live, inst))
                *changes |= CHANGED_VALUES;
        } else if (!ir_ends_block(inst)) {
            *changes |= may_affect_loads(live, inst) ? CHANGED_MEMORY : CHANGED_USERS;
            ir_remove(inst);
        }
    }
}

/* Also records in the inputs' slots which of them the stage needs. */
change_set remove_dead_code(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    struct liveness live = find_liveness(optimizer->shader, IO_OBSERVED);
    change_set changes = CHANGED_NOTHING;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        struct ir_function *function = module->functions.at[i];
        sweep_block(module, &live, function->locals, &changes);
        IR_EACH_BLOCK (block, function) {
            sweep_block(module, &live, block, &changes);
            struct ir_block *merge = block->merge;
            if (merge && !live.lanes[block->last->id]) {
                ir_set_merge(block, NULL, NULL);
                ir_branch(block, merge);
                changes |= CHANGED_CFG;
            }
        }
    }
    if (changes & (CHANGED_CFG | CHANGED_MEMORY)) /* a call counts as a write */
        ir_order_functions(module);
    return changes;
}
