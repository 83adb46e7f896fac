/* Checks each function's parameters, operands and structured control flow. */
#include "ir/binary/cooperative.h"
#include "ir/binary/signatures.h"
#include "ir/binary/validate.h"
#include "ir/grammar.h"
#include "ir/structure.h"

static bool is_marker(const struct ir_inst *inst)
{
    return inst->op == IR_DEBUG(Line) || inst->op == IR_DEBUG(NoLine) ||
           inst->op == IR_DEBUG(Scope) || inst->op == IR_DEBUG(NoScope);
}

/* The operands that passes read, and so the fewest that there may be. */
static uint32_t debug_operand_count(uint32_t op)
{
    switch (op) {
    case IR_DEBUG(Declare):
    case IR_DEBUG(Value):
        return 3;
    case IR_DEBUG(FunctionDefinition):
        return 2;
    case IR_DEBUG(Line):
        return 5;
    default:
        return op == IR_DEBUG(Scope);
    }
}

static bool is_valid_debug_info(const struct ir_inst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const struct ir_inst *operand = inst->args[i];
        bool may_be_local = inst->op == IR_DEBUG(Value) || inst->op == IR_DEBUG(Declare)
                                ? i == 1 || i > 2
                                : inst->op == IR_DEBUG(FunctionDefinition) && i == 1;
        if (is_marker(operand) || (operand->block && (!may_be_local || ir_is_debug(operand))))
            return false;
    }
    return inst->type->op == SpvOpTypeVoid && inst->arg_count >= debug_operand_count(inst->op);
}

static void validate_origin(const struct ir_module *module, const struct ir_inst *marker)
{
    if (marker && !(marker->op == SpvOpLine ? marker->args[0]->op == SpvOpString
                                            : is_valid_debug_info(marker)))
        ir_malformed(module, "a line or scope has the wrong operands");
}

static bool is_declaration(const struct ir_inst *inst)
{
    return inst->op < SpvOpFunction && inst->op != SpvOpExtInst;
}

/* Whether an operand may be a type or a string. Passes see one only in an untyped pointer. */
static bool takes_types(const struct ir_inst *inst)
{
    return ir_has_side_effect(inst) || ir_has_trait(inst, OP_PLACED) ||
           ir_is_cooperative_length(inst->op) || (inst->type->flags & IR_OPAQUE);
}

static void validate_inst(const struct ir_module *module, const struct ir_inst *inst)
{
    const struct ir_block *block = inst->block;
    bool is_valid = !is_declaration(inst);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const struct ir_inst *value = inst->args[i];
        if (value->op == SpvOpFunction) {
            is_valid &= ir_is_debug(inst) || ir_takes_callback(inst->op) ||
                        (inst->op == SpvOpFunctionCall && i == 0);
            continue;
        }
        if (!ir_is_object_type(value->type))
            is_valid &= value->type ? ir_is_debug(inst) : !value->block && takes_types(inst);
        /* Within a block, the reader has seen to the order. */
        const struct ir_block *user = inst->op == SpvOpPhi ? block->preds.at[i] : block;
        if (value->block && (!ir_dominates(value->block, user) || (value->flags & IR_REMOVED)))
            ir_malformed(module, "a value is used where it may not be defined");
    }
    if (is_valid &&
        (ir_is_debug(inst) ? is_valid_debug_info(inst) : ir_fits_signature(module, inst)))
        return;
    const char *name = ir_opcode_name(inst->op < IR_FIRST_GLSL ? inst->op : SpvOpExtInst);
    ir_fail(module->context, SPVLTO_ERROR_INVALID_MODULE, SPVLTO_NO_WORD,
            "invalid SPIR-V: an %s is misplaced, or has an operand or a result of the wrong type; "
            "spirv-val will say more",
            name ? name : "instruction");
}

/* The loop that a block's branch is in, which may be one that it heads. */
static const struct ir_block *loop_of_branch(const struct ir_block *block)
{
    return block->continue_target ? block : ir_loop_around(block);
}

static bool in_continue_of(const struct ir_block *loop, const struct ir_block *block)
{
    return ir_dominates(loop->continue_target, block);
}

static bool is_latch_of(const struct ir_block *loop, const struct ir_block *block)
{
    return block->targets[0] == loop || (block->target_count == 2 && block->targets[1] == loop);
}

/* An edge stays in its construct, or leaves it by its merge, a break, a continue or a back edge. */
static bool is_structured(const struct ir_block *block, const struct ir_block *target)
{
    const struct ir_block *inner = block->merge ? block : block->header;
    if (target->index <= block->index)
        return target == inner && in_continue_of(target, block);
    if (target->continue_of)
        return target->continue_of == loop_of_branch(block) &&
               !in_continue_of(target->continue_of, block);
    const struct ir_block *left = target->merge_of;
    if (!left)
        return target->header == inner &&
               (!inner || !inner->continue_target ||
                in_continue_of(inner, block) == in_continue_of(inner, target));
    if (left->continue_target)
        return left == loop_of_branch(block) &&
               (!in_continue_of(left, block) || is_latch_of(left, block));
    return left == inner || (left == ir_breakable_around(block) && !block->continue_target &&
                             block->last->op != SpvOpSwitch);
}

static bool is_valid_header(const struct ir_block *header)
{
    const struct ir_block *merge = header->merge;
    const struct ir_block *next_trip = header->continue_target;
    if (merge->continue_of ? merge->continue_of != header->header : !ir_dominates(header, merge))
        return false;
    if (!next_trip)
        return header->target_count && header->last->op != SpvOpBranch;
    uint32_t back_edges = header->preds.count - ir_forward_edge_count(header);
    return header->target_count && header->last->op != SpvOpSwitch && back_edges <= 1 &&
           next_trip != merge && next_trip->continue_of == header &&
           ir_dominates(header, next_trip);
}

static void validate_block(const struct ir_module *module, const struct ir_block *block)
{
    bool is_valid =
        (!block->merge || is_valid_header(block)) && !(ir_returns(block) && block->in_continue);
    for (uint32_t i = 0; i < block->target_count && is_valid; i++)
        is_valid = is_structured(block, block->targets[i]);
    if (!is_valid)
        ir_malformed(module, "control flow is not structured");
    IR_EACH_INST (inst, block)
        validate_inst(module, inst);
}

static void validate_function(const struct ir_module *module, const struct ir_function *function)
{
    const struct ir_inst *signature = function->definition->args[0];
    bool fits = function->definition->type == signature->args[0];
    for (uint32_t i = 0; i < function->parameters.count; i++)
        fits &= function->parameters.at[i]->type == signature->args[i + 1];
    if (!fits)
        ir_malformed(module, "a function's parameters or result do not fit its type");
    IR_EACH_INST (variable, function->locals)
        if (!ir_is_valid_variable(variable))
            ir_malformed(module, "a local variable does not fit its type");
    IR_EACH_BLOCK (block, function)
        validate_block(module, block);
}

void ir_validate_code(const struct ir_module *module)
{
    const struct ir_function *entry = module->entry;
    if (entry->parameters.count || entry->definition->type->op != SpvOpTypeVoid)
        ir_malformed(module, "the entry point takes or returns a value");
    for (uint32_t i = 1; i < module->origins.count; i++) {
        validate_origin(module, module->origins.at[i].line);
        validate_origin(module, module->origins.at[i].scope);
    }
    for (uint32_t i = 0; i < module->functions.count; i++)
        validate_function(module, module->functions.at[i]);
}
