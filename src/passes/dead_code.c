#include "passes/dead_code.h"

#include "ir/calls.h"
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/effects.h"
#include "liveness/lanes.h"
#include "liveness/liveness.h"

static bool is_dead(const struct liveness *live, const struct ir_inst *value)
{
    if (value->id >= live->id_count || live->lanes[value->id])
        return false;
    if (!value->block)
        return ir_is_variable(value);
    return value->op != SpvOpFunction && value->op != SpvOpFunctionParameter;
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

static void sweep_block(struct ir_module *module, const struct liveness *live,
                        struct ir_block *block, enum progress *progress)
{
    IR_EACH_INST (inst, block) {
        if (ir_is_debug(inst)) {
            repair_debug_record(module, live, inst);
        } else if (live->lanes[inst->id]) {
            if (drop_dead_operands(module, live, inst))
                *progress = PROGRESS_MADE;
        } else if (inst->effect != IR_ENDS_BLOCK) {
            /* No rule asks who uses a value, so only a write that goes can enable one. */
            note_progress(progress, inst->effect == IR_WRITES ? PROGRESS_MADE : PROGRESS_SETTLED);
            ir_remove(inst);
        }
    }
}

enum progress remove_dead_code(struct shader *shader)
{
    struct ir_module *module = shader->module;
    struct liveness live = find_liveness(shader, IO_OBSERVED);
    enum progress progress = PROGRESS_NONE;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        struct ir_function *function = module->functions.at[i];
        sweep_block(module, &live, function->locals, &progress);
        IR_EACH_BLOCK (block, function) {
            sweep_block(module, &live, block, &progress);
            struct ir_block *merge = block->merge;
            if (merge && !live.lanes[block->last->id]) {
                ir_set_merge(block, NULL, NULL);
                ir_branch(block, merge);
                progress = PROGRESS_MADE;
            }
        }
    }
    ir_order_functions(module);
    return progress;
}
