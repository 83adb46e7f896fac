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

/* The lanes of operand `index` that `lanes` of the result depend on. Extra high bits may be set. */
ir_lanes lanes_of_operand(const struct ir_module *module, const struct ir_inst *inst,
                          uint32_t index, ir_lanes lanes);

#endif
