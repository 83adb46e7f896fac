#include "passes/fast_math/reorder.h"

#include "ir/constants.h"
#include "passes/passes.h"

/* The instructions that one run may add. Only products nested many levels deep come near it. */
enum {
    MAX_NEW_INSTRUCTIONS = 1 << 16
};

static const struct ir_block *innermost_loop(const struct ir_block *block)
{
    while (block && !block->continue_target)
        block = block->header;
    return block;
}

bool are_in_one_loop(const struct ir_inst *value, const struct ir_inst *user)
{
    return value->block == user->block ||
           innermost_loop(value->block) == innermost_loop(user->block);
}

struct ir_inst *build_step(struct ir_inst *root, uint32_t op, struct ir_inst *type,
                           struct ir_inst *a, struct ir_inst *b)
{
    struct ir_inst *step = ir_build(ir_before(root), op, type, (struct ir_inst *[]){a, b}, 2);
    step->flags |= root->flags & IR_RELAXED;
    return step;
}

struct ir_inst *build_product(struct ir_inst *root, struct ir_inst *a, struct ir_inst *b)
{
    return build_step(root, a->type == b->type ? SpvOpFMul : SpvOpVectorTimesScalar, a->type, a, b);
}

void finish_with(struct ir_inst *root, struct ir_inst *last)
{
    ir_rewrite(root->block->function->module, root, last->op, last->args, last->arg_count, NULL, 0);
    ir_remove(last);
}

static bool loads_from_buffer(const struct ir_inst *inst)
{
    if (inst->op != SpvOpLoad)
        return false;
    uint32_t storage = ir_storage_of(ir_arg(inst, 0));
    return storage == SpvStorageClassUniform || storage == SpvStorageClassPushConstant ||
           storage == SpvStorageClassStorageBuffer;
}

static void survey(const struct reorderer *reorderer, const struct ir_inst *inst)
{
    bool is_uniform = ir_is_pure(inst);
    for (uint32_t i = 0; i < inst->arg_count && !ir_is_debug(inst); i++) {
        const struct ir_inst *operand = ir_arg(inst, i);
        reorderer->use_counts[operand->id]++;
        reorderer->is_uniform[operand->id] |=
            ir_is_constant(operand) || ir_is_spec_constant(operand);
        is_uniform &= reorderer->is_uniform[operand->id];
    }
    reorderer->is_uniform[inst->id] = is_uniform || loads_from_buffer(inst);
}

static bool apply_rule(const struct reorderer *reorderer, struct ir_inst *inst)
{
    bool is_new = inst->id >= reorderer->old_ids;
    if (ir_is_frozen(inst) || (reorderer->exact && !is_new && !reorderer->exact[inst->id]) ||
        reorderer->module->id_count - reorderer->old_ids > MAX_NEW_INSTRUCTIONS)
        return false;
    return split_matrix_product(reorderer, inst) || split_scalarized_product(reorderer, inst) ||
           (!reorderer->exact && !is_new && gather_scalar_factors(reorderer, inst));
}

/* Goes backwards, so that a rule sees its operands as they came, and new steps get their turn. */
static bool reorder_function(const struct reorderer *reorderer, const struct ir_function *function)
{
    bool has_changed = false;
    for (uint32_t i = function->blocks.count; i-- > 0;)
        for (struct ir_inst *inst = function->blocks.at[i]->last; inst; inst = inst->prev)
            while (apply_rule(reorderer, inst))
                has_changed = true;
    return has_changed;
}

static change_set reorder(struct ir_module *module, const ir_lanes *exact)
{
    if (module->has_rounding_modes || module->keeps_special_floats)
        return CHANGED_NOTHING;
    struct reorderer reorderer = {
        .module = module,
        .old_ids = module->id_count,
        .exact = exact,
        .use_counts = IR_TABLE(module, uint32_t),
        .is_uniform = IR_TABLE(module, bool),
        .cost_to_split = IR_TABLE(module, uint32_t),
    };
    for (uint32_t i = 0; i < module->functions.count; i++) {
        IR_EACH_BLOCK (block, module->functions.at[i])
            IR_EACH_INST (inst, block)
                survey(&reorderer, inst);
        if (!exact)
            price_matrix_products(&reorderer, module->functions.at[i]);
    }
    bool has_changed = false;
    for (uint32_t i = 0; i < module->functions.count; i++)
        has_changed |= reorder_function(&reorderer, module->functions.at[i]);
    return has_changed ? CHANGED_VALUES : CHANGED_NOTHING;
}

change_set reorder_exact_code(struct optimizer *optimizer)
{
    return reorder(optimizer->module, find_exact_lanes(optimizer));
}

change_set reorder_other_code(struct optimizer *optimizer)
{
    return reorder(optimizer->module, NULL);
}
