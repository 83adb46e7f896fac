#include "analysis/indices.h"

#include "analysis/alias.h"
#include "ir/constants.h"
#include "ir/pointers.h"

/* A proof of uniformity looks at this many values. */
enum {
    MAX_STEPS = 64
};

static bool is_constant_below(const struct ir_inst *value, uint64_t limit)
{
    uint32_t constant = 0;
    return ir_constant_index(value, &constant) && constant < limit;
}

bool is_index_below(const struct ir_inst *index, uint32_t count)
{
    switch (index->op) {
    case SpvOpBitwiseAnd:
    case IR_GLSL(UMin):
        return is_constant_below(ir_arg(index, 0), count) ||
               is_constant_below(ir_arg(index, 1), count);
    case SpvOpUMod:
        return is_constant_below(ir_arg(index, 1), count + UINT64_C(1));
    case IR_GLSL(UClamp):
    case IR_GLSL(SClamp):
    case SpvOpSelect:
        return is_constant_below(ir_arg(index, 1), count) &&
               is_constant_below(ir_arg(index, 2), count);
    default:
        return is_constant_below(index, count);
    }
}

static bool is_uniform(const struct ir_module *module, const struct ir_inst *value,
                       uint32_t *steps_left)
{
    if (value->op == SpvOpVariable)
        return ir_storage_of(value) == SpvStorageClassUniform ||
               ir_storage_of(value) == SpvStorageClassPushConstant;
    if (!value->block)
        return ir_is_constant(value) || ir_is_spec_constant(value);
    if (!*steps_left || !(ir_is_chain(value) || ir_is_constant_load(module, value) ||
                          (ir_is_pure(value) && !ir_is_extension_opcode(value->op))))
        return false;
    --*steps_left;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!is_uniform(module, ir_arg(value, i), steps_left))
            return false;
    return true;
}

bool is_dynamically_uniform(const struct ir_module *module, const struct ir_inst *value)
{
    return is_uniform(module, value, &(uint32_t){MAX_STEPS});
}
