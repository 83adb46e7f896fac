/*
 * Rewrite two shapes of control flow that break drivers.
 *
 *     loop { ... unreachable; }          =>    loop { ... return; }
 *     switch (0) { default: ... }        =>    switch (0) { case 0: default: ... }
 *
 * The first comes from inlining a callee that has an OpUnreachable; ir_connect_stubs() handles the
 * blocks that no branch reaches. The second is a switch that lower_caseless_switches() had to
 * leave.
 *
 * Must not change an edge, nor any switch if the input had a caseless one. Must come after
 * simplify(), which would undo it.
 */
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/structure.h"
#include "passes/passes.h"

static void return_instead(struct ir_block *block)
{
    struct ir_inst *type = block->function->definition->type;
    if (type->op == SpvOpTypeVoid)
        ir_terminate(block, SpvOpReturn, NULL, NULL, 0);
    else if (ir_can_invent(type))
        ir_terminate(block, SpvOpReturnValue, ir_undef(block->function->module, type), NULL, 0);
}

static void add_case(struct ir_block *block)
{
    struct ir_module *module = block->function->module;
    struct ir_inst *selector = ir_uint(module, 0);
    struct ir_block *targets[] = {block->targets[0], block->targets[0]};
    ir_terminate(block, SpvOpSwitch, selector, targets, 2);
    ir_rewrite(module, block->last, SpvOpSwitch, &selector, 1, &(uint32_t){0}, 1);
}

static void rewrite_function(struct ir_function *function)
{
    IR_EACH_BLOCK (block, function) {
        if (block->last->op == SpvOpUnreachable && block->reachable && !block->in_continue &&
            ir_loop_around(block))
            return_instead(block);
        if (ir_is_caseless_switch(block) && !function->module->had_caseless_switch)
            add_case(block);
    }
    ir_analyze(function);
}

change_set avoid_driver_shapes(struct optimizer *optimizer)
{
    for (uint32_t i = 0; i < optimizer->module->functions.count; i++)
        rewrite_function(optimizer->module->functions.at[i]);
    return CHANGED_CFG;
}
