#include "passes/driver_shapes.h"

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/structure.h"
#include "passes/caseless_switches.h"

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

void avoid_driver_shapes(struct ir_function *function)
{
    IR_EACH_BLOCK (block, function) {
        if (block->last->op == SpvOpUnreachable && block->reachable && !block->in_continue &&
            ir_loop_around(block))
            return_instead(block);
        if (is_caseless_switch(block) && !function->module->had_caseless_switch)
            add_case(block);
    }
    ir_analyze(function);
}
