/* How the need for parts of a result passes to its operands. ir/types.h says what a lane is. */
#ifndef SPVLTO_LIVENESS_LANES_H
#define SPVLTO_LIVENESS_LANES_H

#include "ir/opcodes.h"
#include "ir/types.h"

/* The common case of lanes_of_operand(): lane N needs lane N, and all lanes need a scalar. */
static inline ir_lanes lanes_of_lanewise_operand(const struct ir_inst *inst,
                                                 const struct ir_inst *operand, ir_lanes lanes)
{
    if (operand->type->lanes != inst->type->lanes)
        return IR_ALL_LANES;
    return lanes == ir_lanes_of(inst->type) || !ir_has_undefined_cases(inst) ? lanes : IR_ALL_LANES;
}

/* The first lane of the part that an extract or insert names within its operand `composite`. */
static inline uint32_t lane_of_part(const struct ir_module *module, const struct ir_inst *inst,
                                    uint32_t composite)
{
    const struct ir_inst *type = ir_arg(inst, composite)->type;
    if (ir_is_vector(type) && inst->literal_count == 1 && inst->literals[0] < type->lanes)
        return inst->literals[0];
    uint32_t lane = 0;
    for (uint32_t i = 0; i < inst->literal_count; i++) {
        lane += ir_first_lane(type, inst->literals[i]);
        type = ir_member_type(module, type, inst->literals[i]);
    }
    return lane;
}

/* The lanes that a shuffle takes for `lanes`: the first operand's, and above them the second's. */
static inline ir_lanes lanes_of_shuffled(const struct ir_inst *shuffle, ir_lanes lanes)
{
    ir_lanes needed = 0;
    for (uint32_t i = 0; i < shuffle->literal_count && i < IR_MAX_VECTOR; i++)
        if (shuffle->literals[i] < 2 * IR_MAX_VECTOR)
            needed |= (lanes >> i & 1) << shuffle->literals[i];
    return needed;
}

/* False where any lane of the result needs some lane of each operand. */
static inline bool may_ignore_operand(const struct ir_inst *inst)
{
    return !ir_has_trait(inst, OP_LANEWISE | OP_READS_MEMORY) &&
           inst->op != SpvOpCompositeExtract && inst->op != SpvOpAccessChain;
}

/* The lanes of operand `index` that `lanes` of the result depend on. Extra high bits may be set. */
ir_lanes lanes_of_operand(const struct ir_module *module, const struct ir_inst *inst,
                          uint32_t index, ir_lanes lanes);

#endif
