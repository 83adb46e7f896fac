#include "analysis/scalars.h"

#include "ir/constants.h"
#include "ir/types.h"

enum {
    MAX_STEPS = 64
};

/* The first scalar of the part of `type` that an extract or insert names. IR_NONE if unknown. */
static uint32_t first_scalar_of_part(const struct ir_module *module, const struct ir_inst *inst,
                                     const struct ir_inst *type)
{
    uint32_t first = 0;
    if (!type->scalars)
        return IR_NONE;
    for (uint32_t i = 0; i < inst->literal_count; i++) {
        if (inst->literals[i] >= ir_member_count(type))
            return IR_NONE;
        first += ir_first_scalar(type, inst->literals[i]);
        type = ir_member_type(module, type, inst->literals[i]);
    }
    return first;
}

/* `index` counts through the scalars of all operands in turn. */
static bool enter_operand(struct scalar *scalar, uint32_t index)
{
    const struct ir_inst *composite = scalar->value;
    for (uint32_t i = 0; i < composite->arg_count; i++) {
        struct ir_inst *part = ir_arg(composite, i);
        if (index < part->type->scalars) {
            *scalar = (struct scalar){part, index};
            return true;
        }
        index -= part->type->scalars;
    }
    return false;
}

bool step_to_operand(struct ir_module *module, struct scalar *scalar)
{
    const struct ir_inst *inst = scalar->value;
    uint32_t first = 0;
    switch (inst->op) {
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct:
        return enter_operand(scalar, scalar->index);
    case SpvOpVectorShuffle:
        /* A shuffle may leave a component undefined. */
        if (!enter_operand(scalar, inst->literals[scalar->index]))
            *scalar = (struct scalar){ir_undef(module, ir_scalar_type(inst->type)), 0};
        return true;
    case SpvOpCompositeExtract:
        first = first_scalar_of_part(module, inst, ir_arg(inst, 0)->type);
        if (first != IR_NONE)
            *scalar = (struct scalar){ir_arg(inst, 0), scalar->index + first};
        return first != IR_NONE;
    case SpvOpCompositeInsert:
        first = first_scalar_of_part(module, inst, inst->type);
        if (first == IR_NONE)
            return false;
        if (scalar->index - first < ir_arg(inst, 0)->type->scalars)
            return enter_operand(scalar, scalar->index - first);
        scalar->value = ir_arg(inst, 1);
        return true;
    default:
        return false;
    }
}

static void search(struct ir_module *module, struct scalar *scalar, int *steps_left);

/* Which operand of a phi or select is chosen does not matter if all have the same source. */
static bool step_through_choice(struct ir_module *module, struct scalar *scalar, int *steps_left)
{
    const struct ir_inst *choice = scalar->value;
    struct scalar common = {0};
    if (choice->op != SpvOpPhi && choice->op != SpvOpSelect)
        return false;
    for (uint32_t i = choice->op == SpvOpSelect; i < choice->arg_count; i++) {
        struct scalar option = {ir_arg(choice, i), scalar->index};
        search(module, &option, steps_left);
        if (common.value && !is_same_scalar(common, option))
            return false;
        common = option;
    }
    if (common.value)
        *scalar = common;
    return common.value != NULL;
}

static void search(struct ir_module *module, struct scalar *scalar, int *steps_left)
{
    while (--*steps_left >= 0 &&
           (step_to_operand(module, scalar) || step_through_choice(module, scalar, steps_left))) {
    }
}

struct scalar source_of_scalar(struct ir_module *module, struct scalar scalar)
{
    search(module, &scalar, &(int){MAX_STEPS});
    return scalar;
}
