/*
 * Hide operands that folding has shown to be bad, in code that presumably never runs.
 *
 *     table[-1]           =>    i = copy(-1);  table[i]
 *     undefined->member   =>    Pointer unset;  unset->member
 *     return undefined    =>    return 0
 *
 * A validator rejects a negative constant index, a translated shader does not compile with one that
 * is out of bounds, and Mesa cannot compile an access through OpUndef. In the input these operands
 * were computed values. They become computed values again, so the code does what it did.
 *
 * SPIRV-Cross leaves out the return of an undefined value, and the function then does not compile.
 *
 * Must not touch an index that is within bounds. Must come after simplify(), which would undo it.
 */
#include "ir/build.h"
#include "ir/constants.h"
#include "passes/passes.h"

/* `type` is what the operand indexes. Any index counts as signed. */
static void hide_index(struct ir_inst *inst, uint32_t operand, const struct ir_inst *type)
{
    struct ir_inst *index = ir_arg(inst, operand);
    uint64_t bits = 0;
    if (!ir_constant_bits(index, 0, &bits))
        return;
    uint32_t count = ir_member_count(type);
    if (ir_sign_extend(bits, ir_bit_width(index->type)) < 0 || (count && bits >= count))
        inst->args[operand] = ir_build_copy(ir_before(inst), index);
}

static void hide_indices(const struct ir_module *module, struct ir_inst *chain, uint32_t first,
                         const struct ir_inst *type)
{
    for (uint32_t i = first; i < chain->arg_count && ir_is_composite(type); i++) {
        uint32_t member = 0;
        if (type->op == SpvOpTypeStruct)
            ir_constant_index(ir_arg(chain, i), &member);
        else
            hide_index(chain, i, type);
        type = ir_member_type(module, type, member);
    }
}

static void hide_bad_indices(const struct ir_module *module, struct ir_inst *inst)
{
    switch (inst->op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        hide_indices(module, inst, 1, ir_pointee(ir_arg(inst, 0)));
        break;
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
        /* The first index steps the pointer itself, and may be negative. */
        if (ir_arg(inst, 0)->type->op == SpvOpTypePointer)
            hide_indices(module, inst, 2, ir_pointee(ir_arg(inst, 0)));
        break;
    case IR_OP_UNTYPED_ACCESS_CHAIN:
    case IR_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN:
        hide_indices(module, inst, 2, ir_arg(inst, 0));
        break;
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
        hide_index(inst, inst->arg_count - 1U, ir_arg(inst, 0)->type);
        break;
    default:
        break;
    }
}

static bool is_undefined_pointer(const struct ir_inst *value)
{
    return ir_is_undef(value) && value->type->op == SpvOpTypePointer && ir_can_be_phi(value->type);
}

static void hide_undefined_pointers(struct ir_inst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const struct ir_inst *operand = ir_arg(inst, i);
        if (!is_undefined_pointer(operand))
            continue;
        struct ir_inst *unset = ir_new_local(inst->block->function, operand->type);
        inst->args[i] = ir_build_load(ir_before(inst), unset);
    }
}

static bool has_undefined_pointer(const struct ir_module *module)
{
    for (uint32_t i = 0; i < module->globals.count; i++)
        if (is_undefined_pointer(module->globals.at[i]))
            return true;
    return false;
}

static void hide_undefined_result(struct ir_module *module, struct ir_inst *terminator)
{
    if (terminator->op != SpvOpReturnValue || !ir_is_undef(ir_arg(terminator, 0)))
        return;
    struct ir_inst *result = ir_arg(terminator, 0);
    terminator->args[0] = ir_has_zero(result->type) ? ir_zero(module, result->type)
                                                    : ir_build_copy(ir_before(terminator), result);
}

static void hide_in_function(struct ir_function *function, bool checks_pointers)
{
    IR_EACH_BLOCK (block, function) {
        for (struct ir_inst *inst = ir_first_after_phis(block); inst; inst = inst->next) {
            if (ir_is_debug(inst))
                continue;
            hide_bad_indices(function->module, inst);
            if (checks_pointers)
                hide_undefined_pointers(inst);
        }
        hide_undefined_result(function->module, block->last);
    }
}

change_set hide_bad_operands(struct optimizer *optimizer)
{
    bool checks_pointers = has_undefined_pointer(optimizer->module);
    for (uint32_t i = 0; i < optimizer->module->functions.count; i++)
        hide_in_function(optimizer->module->functions.at[i], checks_pointers);
    return CHANGED_VALUES;
}
