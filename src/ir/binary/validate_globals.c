/* Checks types, constants and global variables. */
#include "ir/binary/cooperative.h"
#include "ir/binary/signatures.h"
#include "ir/binary/validate.h"
#include "ir/opcodes.h"
#include "ir/types.h"

/* A constant, a specialization constant or an undefined value. */
static bool is_fixed_value(const struct ir_inst *inst)
{
    return ir_is_object_type(inst->type) && !ir_is_variable(inst);
}

static bool are_member_types(const struct ir_inst *type, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        if (!ir_is_type(type->args[i]) || !ir_is_object_type(type->args[i]))
            return false;
    return true;
}

static bool is_valid_type(const struct ir_inst *type)
{
    struct ir_inst *const *args = type->args;
    switch (type->op) {
    case SpvOpTypeVector:
        return args[0]->op == SpvOpTypeBool || ir_bit_width(args[0]);
    case SpvOpTypeMatrix:
        return ir_is_vector(args[0]) && args[0]->args[0]->op == SpvOpTypeFloat;
    case SpvOpTypeArray:
        return are_member_types(type, 0, 1) && is_fixed_value(args[1]) &&
               args[1]->type->op == SpvOpTypeInt;
    case SpvOpTypePointer:
    case SpvOpTypeImage:
        return ir_is_type(args[0]);
    case SpvOpTypeFunction:
        return ir_is_type(args[0]) && args[0]->op != SpvOpTypeFunction &&
               are_member_types(type, 1, type->arg_count);
    case SpvOpTypeStruct:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypeSampledImage:
        return are_member_types(type, 0, type->arg_count);
    default:
        for (uint32_t i = 0; i < type->arg_count; i++)
            if (!ir_is_type(args[i]) && !is_fixed_value(args[i]))
                return false;
        return type->op != SpvOpLabel;
    }
}

/* What has been measured as one buffer pointer must be one, and may not close a ring of them. */
static bool keeps_forward_declaration(const struct ir_inst *type)
{
    if (type->op == SpvOpTypePointer && (type->args[0]->op == SpvOpNop || type->args[0] == type))
        return false;
    return (type->op == SpvOpTypePointer || type->op == IR_OP_TYPE_UNTYPED_POINTER) &&
           type->literals[0] == SpvStorageClassPhysicalStorageBuffer;
}

static bool has_fixed_operands(const struct ir_inst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (!is_fixed_value(inst->args[i]))
            return false;
    return true;
}

static bool is_valid_operation(const struct ir_module *module, const struct ir_inst *constant)
{
    struct ir_inst operation = *constant;
    ir_set_opcode(&operation, *operation.literals++);
    operation.literal_count--;
    if (ir_is_cooperative_length(operation.op))
        return ir_is_type(constant->args[0]) && constant->type->op == SpvOpTypeInt;
    if (ir_is_cooperative(constant))
        return ir_is_pure(&operation) && has_fixed_operands(constant);
    return ir_is_pure(&operation) && !(constant->type->flags & IR_OPAQUE) &&
           has_fixed_operands(constant) && ir_fits_signature(module, &operation);
}

static bool is_valid_value(const struct ir_module *module, const struct ir_inst *value)
{
    const struct ir_inst *type = value->type;
    switch (value->op) {
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
        return type->op == SpvOpTypeBool;
    case SpvOpConstant:
    case SpvOpSpecConstant:
        return ir_bit_width(type) && value->literal_count == (ir_bit_width(type) + 31) / 32;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        return has_fixed_operands(value) && ir_fits_signature(module, value);
    case SpvOpSpecConstantOp:
        return is_valid_operation(module, value);
    case SpvOpConstantNull:
    case SpvOpUndef:
        return ir_is_object_type(type);
    case SpvOpVariable:
        return ir_is_valid_variable(value) && value->literals[0] != SpvStorageClassFunction;
    case IR_OP_UNTYPED_VARIABLE:
        return type->op == IR_OP_TYPE_UNTYPED_POINTER && type->literals[0] == value->literals[0];
    case SpvOpExtInst:
        return type->op == SpvOpTypeVoid;
    default:
        if (ir_is_debug(value))
            return type->op == SpvOpTypeVoid;
        /* Extensions bring constants of their own, which no pass looks into. */
        return ir_is_extension_opcode(value->op) && ir_may_write(value);
    }
}

bool ir_is_valid_variable(const struct ir_inst *variable)
{
    const struct ir_inst *type = variable->type;
    /* Some compilers give even a void function a local for its result. */
    return type->op == SpvOpTypePointer && type->literals[0] == variable->literals[0] &&
           (ir_is_object_type(type->args[0]) ||
            (variable->block && type->args[0]->op == SpvOpTypeVoid)) &&
           (!variable->arg_count ||
            (variable->args[0]->type == type->args[0] && !variable->args[0]->block));
}

const char *ir_fault_of_global(const struct ir_module *module, const struct ir_inst *global)
{
    if (ir_is_type(global) && !keeps_forward_declaration(global))
        return "a forward declaration is not of a buffer pointer";
    if (!global->type)
        return is_valid_type(global) ? NULL : "a type is made of something that it cannot hold";
    return is_valid_value(module, global) ? NULL : "a constant or variable does not fit its type";
}
