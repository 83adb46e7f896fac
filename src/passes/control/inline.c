/*
 * Replace calls with the callee's body.
 *
 *     vec4 dim(vec4 c) { return c * 0.5; }   x = dim(a);    =>    x = a * 0.5;
 *
 * inline_plan.c chooses the calls. Must not touch one in a loop's continue construct whose callee
 * may not return, such as by discarding, or any that would copy more than the budget has left.
 *
 * Needs initializers lowered, so that a callee's locals start afresh at each call.
 */
#include "ir/calls.h"
#include "ir/cfg.h"
#include "ir/clone_map.h"
#include "ir/constants.h"
#include "ir/structure.h"
#include "passes/control/control.h"
#include "passes/passes.h"

struct callee {
    uint32_t size;
    bool may_abort;
    bool is_called; /* by a call that stays */
};

struct inliner {
    struct ir_module *module;
    struct ir_function *caller;
    struct callee *callees;     /* by the index of the function */
    struct ir_clone_map clones; /* of the callee, for the current call */
    struct inline_site site;
    ir_block_array unvisited;
    uint32_t budget;
};

static void prepare_callee(struct callee *callee, struct ir_function *function)
{
    if (has_early_return(function))
        unify_returns(function);
    IR_EACH_BLOCK (block, function) {
        callee->may_abort |= !block->target_count && !ir_returns(block);
        IR_EACH_INST (inst, block)
            callee->size += !ir_is_debug(inst);
    }
}

/* Copies from `first` up to `end`. The operands of phis are left for later. */
static void copy_insts(struct inliner *inliner, const struct ir_inst *first,
                       const struct ir_inst *end, struct ir_block *block, struct ir_inst *before)
{
    for (const struct ir_inst *inst = first; inst != end; inst = inst->next) {
        struct ir_inst *copy = ir_clone_inst(inliner->module, inst);
        inliner->clones.values[inst->id] = copy;
        if (inst->op != SpvOpPhi)
            ir_map_operands(&inliner->clones, copy);
        if (!ir_is_debug(copy) || adapt_debug_record(copy)) {
            copy->origin = inlined_origin(&inliner->site, inst->origin);
            ir_insert(block, before, copy);
        }
    }
}

/* `value` is NULL where the callee returns nothing, or never returns. */
static void finish_call(struct ir_module *module, struct ir_inst *call, struct ir_inst *value)
{
    if (call->type->op == SpvOpTypeVoid)
        ir_remove(call);
    else
        ir_replace(call, value ? value : ir_undef(module, call->type));
}

static void splice_block(struct inliner *inliner, struct ir_inst *call, const struct ir_block *body)
{
    copy_insts(inliner, body->first, body->last, call->block, call);
    finish_call(inliner->module, call,
                body->last->arg_count ? ir_clone_of(&inliner->clones, body->last->args[0]) : NULL);
}

static void copy_blocks(struct inliner *inliner, const struct ir_function *callee, bool in_continue)
{
    IR_EACH_BLOCK (block, callee) {
        struct ir_block *copy = ir_map_block(&inliner->clones, block, inliner->caller);
        copy->in_continue = in_continue || block->in_continue;
        copy_insts(inliner, block->first, NULL, copy, NULL);
        IR_PUSH(inliner->module->scratch, inliner->unvisited, copy);
    }
    IR_EACH_BLOCK (block, callee) {
        struct ir_block *copy = inliner->clones.blocks[block->id];
        ir_copy_edges(copy, block, inliner->clones.blocks);
        for (struct ir_inst *phi = copy->first; phi->op == SpvOpPhi; phi = phi->next)
            ir_map_operands(&inliner->clones, phi);
    }
}

static void splice_blocks(struct inliner *inliner, struct ir_inst *call,
                          const struct ir_function *callee)
{
    struct ir_block *head = call->block;
    struct ir_block *tail = ir_split_block(head, call->next);
    struct ir_inst *result = NULL;
    copy_blocks(inliner, callee, head->in_continue);
    ir_branch(head, inliner->clones.blocks[callee->entry->id]);
    IR_EACH_BLOCK (block, callee) {
        struct ir_block *copy = inliner->clones.blocks[block->id];
        if (copy->last->op == SpvOpReturnValue)
            result = ir_arg(copy->last, 0);
        if (ir_returns(copy))
            ir_branch(copy, tail);
    }
    finish_call(inliner->module, call, result);
}

static void inline_call(struct inliner *inliner, struct ir_inst *call)
{
    const struct ir_function *callee = ir_callee(call);
    for (uint32_t i = 0; i < callee->parameters.count; i++) {
        const struct ir_inst *parameter = callee->parameters.at[i];
        struct ir_inst *argument = ir_arg(call, i + 1);
        if (argument->block && argument->op != SpvOpVariable)
            argument->flags |= parameter->flags & IR_NON_UNIFORM;
        inliner->clones.values[parameter->id] = argument;
    }
    inliner->site = (struct inline_site){.module = inliner->module, .call_origin = call->origin};
    copy_insts(inliner, callee->locals->first, NULL, inliner->caller->locals, NULL);

    if (ir_returns(callee->entry))
        splice_block(inliner, call, callee->entry);
    else
        splice_blocks(inliner, call, callee);
}

/* Backwards, so that splitting a block at each of its calls moves each instruction once. */
static void inline_in_block(struct inliner *inliner, struct ir_block *block)
{
    for (struct ir_inst *inst = block->last; inst; inst = inst->prev) {
        const struct ir_function *callback = ir_callback_of(inst);
        if (callback)
            inliner->callees[callback->index].is_called = true;
        if (inst->op != SpvOpFunctionCall)
            continue;
        struct callee *callee = &inliner->callees[ir_callee(inst)->index];
        if (!(inst->flags & IR_TO_INLINE) || (callee->may_abort && block->in_continue) ||
            callee->size > inliner->budget) {
            callee->is_called = true;
        } else {
            inliner->budget -= callee->size;
            inline_call(inliner, inst);
        }
    }
}

change_set inline_calls(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    uint32_t function_count = module->functions.count;
    const bool *is_inlined = function_count > 1 ? plan_inlining(optimizer) : NULL;
    if (!is_inlined)
        return CHANGED_NOTHING;
    struct inliner inliner = {module,
                              .callees = IR_NEW(module->scratch, struct callee, function_count),
                              .budget = optimizer->growth_budget};
    for (uint32_t i = 0; i < function_count; i++)
        if (is_inlined[i])
            prepare_callee(&inliner.callees[i], module->functions.at[i]);
    inliner.clones = ir_new_clone_map(module);

    /* Callers come first, so a callee is copied before anything is inlined into it. */
    for (uint32_t i = function_count; i-- > 0;) {
        inliner.caller = module->functions.at[i];
        if (inliner.caller != module->entry && !inliner.callees[i].is_called)
            continue;
        IR_EACH_BLOCK (block, inliner.caller)
            IR_PUSH(module->scratch, inliner.unvisited, block);
        while (inliner.unvisited.count)
            inline_in_block(&inliner, inliner.unvisited.at[--inliner.unvisited.count]);
    }
    ir_order_functions(module);
    bool changed = inliner.budget != optimizer->growth_budget;
    optimizer->growth_budget = inliner.budget;
    return changed ? CHANGED_ANYTHING : CHANGED_NOTHING;
}
