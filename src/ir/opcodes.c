#include "ir/opcodes.h"

#include "ir/constants.h"
#include "ir/notes.h"
#include "ir/types.h"

/* The largest component of a constant, or UINT32_MAX if the value is not a small constant. */
static uint64_t upper_bound(const struct ir_inst *value)
{
    uint64_t largest = 0;
    for (uint32_t i = 0; i < ir_vector_size(value->type); i++) {
        uint64_t bits = 0;
        if (!ir_constant_bits(value, i, &bits) || bits > UINT32_MAX)
            return UINT32_MAX;
        largest = bits > largest ? bits : largest;
    }
    return largest;
}

bool ir_has_undefined_cases(const struct ir_inst *inst)
{
    if (ir_has_trait(inst, OP_SHIFTS) &&
        upper_bound(ir_arg(inst, 1)) >= ir_bit_width(ir_scalar_type(inst->type)))
        return true;
    /* The offset and the count are the last two operands. */
    if (ir_has_trait(inst, OP_BIT_FIELD))
        return upper_bound(ir_arg(inst, inst->arg_count - 2U)) +
                   upper_bound(ir_arg(inst, inst->arg_count - 1U)) >
               ir_bit_width(ir_scalar_type(inst->type));
    return ir_has_trait(inst, OP_MAY_OVERFLOW | OP_DIVIDES_INTEGERS) ||
           ir_has_decoration(inst, SpvDecorationNoSignedWrap) ||
           ir_has_decoration(inst, SpvDecorationNoUnsignedWrap);
}

bool ir_stores_rounded_value(const struct ir_inst *access)
{
    return access->op == SpvOpStore &&
           ir_has_decoration(ir_arg(access, 1), SpvDecorationFPRoundingMode);
}
