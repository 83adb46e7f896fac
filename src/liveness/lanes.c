#include "liveness/lanes.h"

#include "ir/opcodes.h"

static ir_lanes through_insert(const struct ir_module *module, const struct ir_inst *insert,
                               uint32_t index, ir_lanes lanes)
{
    uint32_t lane = lane_of_part(module, insert, 1);
    if (index == 0)
        return lanes >> lane;
    /* A lane that several members share is not overwritten by a write to one of them. */
    if (insert->type->scalars != insert->type->lanes)
        return lanes;
    return lanes & ~(ir_lanes_of(ir_arg(insert, 0)->type) << lane);
}

static ir_lanes through_construct(const struct ir_inst *construct, uint32_t index, ir_lanes lanes)
{
    if (!ir_is_vector(construct->type))
        return lanes >> ir_first_lane(construct->type, index);
    for (uint32_t i = 0; i < index; i++)
        lanes >>= ir_vector_size(ir_arg(construct, i)->type);
    return lanes;
}

/* `matrix * vector` needs some rows of the matrix, and `vector * matrix` some columns. */
static ir_lanes through_product(const struct ir_inst *matrix, bool by_rows, ir_lanes lanes)
{
    if (matrix->op != SpvOpTypeMatrix)
        return IR_ALL_LANES;
    ir_lanes needed = 0;
    for (uint32_t column = 0; column < ir_member_count(matrix); column++) {
        ir_lanes rows = by_rows ? lanes : (lanes >> column & 1) * ir_lanes_of(matrix->args[0]);
        needed |= rows << ir_first_lane(matrix, column);
    }
    return needed;
}

ir_lanes lanes_of_operand(const struct ir_module *module, const struct ir_inst *inst,
                          uint32_t index, ir_lanes lanes)
{
    const struct ir_inst *type = ir_arg(inst, index)->type;
    switch (inst->op) {
    case SpvOpPhi:
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case SpvOpBitcast:
        return lanes_of_lanewise_operand(inst, ir_arg(inst, index), lanes);
    case SpvOpCompositeExtract:
        return lanes << lane_of_part(module, inst, 0);
    case SpvOpCompositeInsert:
        return through_insert(module, inst, index, lanes);
    case SpvOpCompositeConstruct:
        return through_construct(inst, index, lanes);
    case SpvOpVectorShuffle:
        return lanes_of_shuffled(inst, lanes) >> (index == 0 ? 0 : ir_arg(inst, 0)->type->lanes);
    case SpvOpMatrixTimesVector:
    case SpvOpVectorTimesMatrix:
        return through_product(type, inst->op == SpvOpMatrixTimesVector, lanes);
    default:
        if (ir_has_trait(inst, OP_LANEWISE | OP_DERIVATIVE))
            return lanes_of_lanewise_operand(inst, ir_arg(inst, index), lanes);
        return IR_ALL_LANES;
    }
}
