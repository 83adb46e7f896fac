#include "ir/binary/bake.h"

#include "ir/constants.h"
#include "ir/evaluate.h"

static struct ir_inst *bake_scalar(struct ir_module *module, const struct ir_inst *global,
                                   const struct ir_spec_value **values)
{
    const struct ir_spec_value *value = *values ? (*values)++ : NULL;
    return value && value->is_given ? ir_scalar_constant(module, global->type, value->bits) : NULL;
}

/* An operation on vectors stays, and the driver evaluates it. */
static struct ir_inst *bake_operation(struct ir_module *module, const struct ir_inst *global)
{
    struct ir_inst *value = global->arg_count ? ir_arg(global, 0) : NULL;
    if (!value || global->arg_count > 3 || !ir_can_invent(global->type) ||
        (value->type->flags & IR_COOPERATIVE))
        return NULL;
    if (global->literals[0] == SpvOpCompositeExtract) {
        for (uint32_t i = 1; i < global->literal_count; i++)
            value = ir_constant_part(module, value, global->literals[i]);
        return value;
    }
    struct ir_evaluation evaluation = {global->literals[0], value->type,
                                       .result_type = global->type};
    for (uint32_t i = 0; i < global->arg_count; i++)
        if (ir_arg(global, i)->type->depth ||
            !ir_constant_bits(ir_arg(global, i), 0, &evaluation.operands[i]))
            return NULL;
    return ir_evaluate(&evaluation) ? ir_scalar_constant(module, global->type, evaluation.result)
                                    : NULL;
}

struct ir_inst *ir_bake(struct ir_module *module, struct ir_inst *global,
                        const struct ir_spec_value **values)
{
    if (!ir_is_spec_constant(global))
        return NULL;
    if (ir_has_trait(global, OP_TAKES_SPEC_ID))
        return bake_scalar(module, global, values);
    for (uint32_t i = 0; i < global->arg_count; i++)
        if (!ir_is_constant(ir_arg(global, i)))
            return NULL;
    if (global->op == SpvOpSpecConstantOp)
        return bake_operation(module, global);
    ir_set_opcode(global, SpvOpConstantComposite);
    /* A decorated one may be the WorkgroupSize, and so keeps its identity. */
    return global->flags & IR_DECORATED
               ? NULL
               : ir_composite_constant(module, global->type, global->args, global->arg_count);
}
