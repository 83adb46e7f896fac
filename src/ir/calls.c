#include "ir/calls.h"

#include "ir/opcodes.h"
#include "ir/structure.h"

struct ir_function *ir_callback_of(const struct ir_inst *inst)
{
    for (uint32_t i = 0; ir_takes_callback(inst->op) && i < inst->arg_count; i++)
        if (inst->args[i]->op == SpvOpFunction)
            return inst->args[i]->block->function;
    return NULL;
}

enum search_state {
    UNSEEN,
    ON_STACK,
    LISTED
};

/* How far the search has read one function. */
struct frame {
    struct ir_function *function;
    struct ir_inst *next;
};

static struct frame enter(struct ir_function *function, uint8_t *states)
{
    ir_analyze(function);
    states[function->definition->id] = ON_STACK;
    return (struct frame){function, function->entry->first};
}

static struct ir_function *next_callee(struct frame *frame)
{
    while (frame->next) {
        const struct ir_inst *inst = frame->next;
        frame->next = inst->next;
        if (!frame->next && inst->block->index + 1 < frame->function->blocks.count)
            frame->next = ir_block_at(frame->function, inst->block->index + 1)->first;
        if (inst->op != SpvOpFunctionCall && !ir_takes_callback(inst->op))
            continue;
        struct ir_function *callee =
            inst->op == SpvOpFunctionCall ? ir_callee(inst) : ir_callback_of(inst);
        if (callee) {
            callee->is_callback |= inst->op != SpvOpFunctionCall;
            return callee;
        }
    }
    return NULL;
}

void ir_order_functions(struct ir_module *module)
{
    if (module->functions.count == 1) {
        module->entry->index = 0;
        ir_analyze(module->entry);
        return;
    }
    uint8_t *states = IR_TABLE(module, uint8_t);
    IR_ARRAY(struct frame) stack = {0};
    IR_PUSH(module->scratch, stack, enter(module->entry, states));
    module->functions.count = 0;
    while (stack.count) {
        struct frame *top = &stack.at[stack.count - 1];
        struct ir_function *callee = next_callee(top);
        if (!callee) {
            states[top->function->definition->id] = LISTED;
            top->function->index = module->functions.count;
            IR_PUSH(module->arena, module->functions, top->function);
            stack.count--;
        } else if (states[callee->definition->id] == UNSEEN) {
            IR_PUSH(module->scratch, stack, enter(callee, states));
        } else if (states[callee->definition->id] == ON_STACK) {
            ir_malformed(module, "a function calls itself");
        }
    }
}

uint32_t ir_function_size(const struct ir_function *function)
{
    uint32_t size = 2 + function->parameters.count;
    IR_EACH_INST (variable, function->locals)
        size++;
    IR_EACH_BLOCK (block, function) {
        size += block->merge ? 2 : 1;
        IR_EACH_INST (inst, block)
            size += !ir_is_debug(inst);
    }
    return size;
}
