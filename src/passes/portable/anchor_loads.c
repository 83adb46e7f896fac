/*
 * Keep a load from a buffer ahead of the writes that follow it, after translation.
 *
 *     t = p.a;  p.a = p.b;  p.b = t;    =>    t = copy(p.a);  p.a = p.b;  p.b = t;
 *
 * SPIRV-Cross writes a load into the expressions that use it, unless it sees a write in between. It
 * sees none where the load or the write goes through a buffer pointer. A call that only reads moves
 * in the same way. A copy becomes a variable instead.
 *
 * Changes no value. Must come after simplify(), which would remove the copies.
 */
#include "analysis/alias.h"
#include "analysis/write_order.h"
#include "ir/cfg.h"
#include "ir/opcodes.h"
#include "ir/pointers.h"
#include "passes/passes.h"
#include "passes/portable/anchor.h"

enum route {
    BY_DESCRIPTOR = 1 << 0,
    BY_POINTER = 1 << 1
};

struct anchorer {
    struct ir_module *module;
    uint32_t written, read_in_callees; /* sets of routes */
    struct write_order order;
    const struct ir_inst **last_use; /* by id: the last place where the value may be computed */
};

/* How the first operand reaches a buffer, or 0 if it does not. */
static uint32_t route_of(const struct ir_inst *inst)
{
    const struct ir_inst *type = inst->arg_count ? ir_arg(inst, 0)->type : NULL;
    if (!type || (type->op != SpvOpTypePointer && type->op != IR_OP_TYPE_UNTYPED_POINTER))
        return 0;
    switch (ir_storage_of(ir_arg(inst, 0))) {
    case SpvStorageClassPhysicalStorageBuffer:
        return BY_POINTER;
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassUniform:
        return BY_DESCRIPTOR;
    default:
        return 0;
    }
}

static uint32_t route_of_read(const struct ir_module *module, const struct ir_inst *inst)
{
    bool may_change = inst->op == SpvOpLoad && ir_memory_of(module, inst) != IR_MEMORY_CONSTANT;
    return may_change ? route_of(inst) : 0;
}

static void survey(struct anchorer *anchorer, const struct ir_function *function)
{
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INST (inst, block) {
            if (ir_may_write(inst) && inst->op != SpvOpFunctionCall)
                anchorer->written |= route_of(inst);
            if (function != anchorer->module->entry)
                anchorer->read_in_callees |= route_of_read(anchorer->module, inst);
        }
    }
}

static bool may_miss_write(const struct anchorer *anchorer, uint32_t read)
{
    return read && ((read | anchorer->written) & BY_POINTER);
}

static bool needs_anchor(const struct anchorer *anchorer, const struct ir_inst *inst)
{
    const struct ir_inst *use = anchorer->last_use[inst->id];
    if (!use || (inst->type->flags & IR_OPAQUE))
        return false;
    if (inst->op == SpvOpFunctionCall)
        return may_miss_write(anchorer, anchorer->read_in_callees);
    return may_miss_write(anchorer, route_of_read(anchorer->module, inst)) &&
           !is_unwritten_until(&anchorer->order, inst, use);
}

static void note_use(struct anchorer *anchorer, const struct ir_inst *value,
                     const struct ir_inst *place)
{
    const uint32_t *position = anchorer->order.position;
    const struct ir_inst **last = &anchorer->last_use[value->id];
    if (!*last || position[place->id] < position[(*last)->id])
        *last = place;
}

/* A phi is assigned at the end of each block that leads to it. */
static void note_phis(struct anchorer *anchorer, const struct ir_block *block)
{
    for (const struct ir_inst *phi = block->first; phi->op == SpvOpPhi; phi = phi->next)
        for (uint32_t i = 0; i < phi->arg_count; i++)
            note_use(anchorer, ir_arg(phi, i), block->preds.at[i]->last);
}

/* Backwards, so that all users of a value have been seen. */
static void anchor_in_block(struct anchorer *anchorer, struct ir_block *block)
{
    for (struct ir_inst *inst = block->last, *earlier; inst; inst = earlier) {
        earlier = inst->prev;
        if (inst->op == SpvOpPhi || ir_is_debug(inst))
            continue;
        const struct ir_inst *use = anchorer->last_use[inst->id];
        bool is_anchored = needs_anchor(anchorer, inst);
        bool may_move =
            use && !is_anchored && (!ir_may_write(inst) || inst->op == SpvOpFunctionCall);
        for (uint32_t i = 0; i < inst->arg_count; i++)
            note_use(anchorer, ir_arg(inst, i), may_move ? use : inst);
        if (is_anchored)
            anchor(anchorer->module, inst);
    }
}

change_set anchor_loads(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    struct anchorer anchorer = {.module = module};
    if (module->addressing_model != SpvAddressingModelPhysicalStorageBuffer64)
        return CHANGED_NOTHING;
    for (uint32_t i = 0; i < module->functions.count; i++)
        survey(&anchorer, module->functions.at[i]);
    if (!anchorer.written)
        return CHANGED_NOTHING;

    anchorer.order = find_write_order(module);
    anchorer.last_use = IR_TABLE(module, const struct ir_inst *);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const struct ir_function *function = module->functions.at[i];
        IR_EACH_BLOCK (block, function)
            note_phis(&anchorer, block);
        for (uint32_t j = function->blocks.count; j-- > 0;)
            anchor_in_block(&anchorer, function->blocks.at[j]);
    }
    return CHANGED_VALUES | CHANGED_MEMORY;
}
