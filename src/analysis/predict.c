#include "analysis/predict.h"

#include "analysis/loops.h"
#include "ir/constants.h"
#include "ir/evaluate.h"
#include "ir/structure.h"
#include "ir/types.h"

enum {
    MAX_STEPS = 64
};

static struct ir_inst *search(struct predictor *predictor, struct ir_inst *value);

/*
 * By induction: a phi keeps its first value if a trip that starts with that value also ends with
 * it.
 */
static struct ir_inst *search_loop_phi(struct predictor *predictor, const struct ir_inst *phi)
{
    uint32_t entry = loop_entry_edge(phi->block);
    if (entry == IR_NONE || predictor->count == MAX_ASSUMPTIONS)
        return NULL;
    struct ir_inst *first = search(predictor, ir_arg(phi, entry));
    if (!first)
        return NULL;
    predictor->assumptions[predictor->count++] = (struct assumption){phi, first};
    const struct ir_inst *next = search(predictor, ir_arg(phi, 1 - entry));
    predictor->count--;
    return next == first ? first : NULL;
}

/* Whether only the header branches to `arm`. SPIR-V also lets one arm branch to the other. */
static bool is_entered_only_from(const struct ir_block *header, const struct ir_block *arm)
{
    for (uint32_t i = 0; i < arm->preds.count; i++)
        if (arm->preds.at[i] != header && !ir_dominates(arm, arm->preds.at[i]))
            return false;
    return true;
}

/*
 * The target that the `if` which ends at `merge` will not branch to, or NULL if that is unknown.
 * For an `if` with one arm, that target can be `merge` itself.
 */
static const struct ir_block *untaken_arm(struct predictor *predictor, const struct ir_block *merge)
{
    const struct ir_block *header = merge->merge_of;
    uint64_t condition = 0;
    if (!header || header->continue_target || header->last->op != SpvOpBranchConditional ||
        header->targets[0] == header->targets[1])
        return NULL;
    const struct ir_inst *predicted = search(predictor, ir_arg(header->last, 0));
    if (!predicted || !ir_constant_bits(predicted, 0, &condition))
        return NULL;
    const struct ir_block *untaken = header->targets[condition];
    return untaken == merge || is_entered_only_from(header, untaken) ? untaken : NULL;
}

static struct ir_inst *search_merge_phi(struct predictor *predictor, const struct ir_inst *phi)
{
    const struct ir_block *merge = phi->block;
    const struct ir_block *untaken = untaken_arm(predictor, merge);
    struct ir_inst *result = NULL;
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        const struct ir_block *pred = merge->preds.at[i];
        if (untaken == merge ? pred == merge->merge_of : untaken && ir_dominates(untaken, pred))
            continue;
        struct ir_inst *value = search(predictor, ir_arg(phi, i));
        if (!value || (result && value != result))
            return NULL;
        result = value;
    }
    return result;
}

static struct ir_inst *search_select(struct predictor *predictor, const struct ir_inst *select)
{
    const struct ir_inst *condition = search(predictor, ir_arg(select, 0));
    uint64_t bits = 0;
    if (condition && !ir_is_vector(condition->type) && ir_constant_bits(condition, 0, &bits))
        return search(predictor, ir_arg(select, bits ? 1 : 2));
    struct ir_inst *if_true = search(predictor, ir_arg(select, 1));
    return if_true && if_true == search(predictor, ir_arg(select, 2)) ? if_true : NULL;
}

static struct ir_inst *search_scalar(struct predictor *predictor, const struct ir_inst *inst)
{
    struct ir_module *module = inst->block->function->module;
    if (!ir_is_pure(inst) || !inst->arg_count || inst->arg_count > 3 || inst->type->depth ||
        !ir_can_invent(inst->type) || (inst->flags & IR_DECORATED) || module->has_rounding_modes)
        return NULL;
    struct ir_evaluation evaluation = {inst->op, ir_arg(inst, 0)->type, .result_type = inst->type};
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const struct ir_inst *operand = search(predictor, ir_arg(inst, i));
        if (!operand || operand->type->depth ||
            !ir_constant_bits(operand, 0, &evaluation.operands[i]))
            return NULL;
    }
    return ir_evaluate(&evaluation) && !evaluation.approximate
               ? ir_scalar_constant(module, inst->type, evaluation.result)
               : NULL;
}

static struct ir_inst *search(struct predictor *predictor, struct ir_inst *value)
{
    if (ir_available_before(value, predictor->loop))
        return value;
    for (uint32_t i = 0; i < predictor->count; i++)
        if (predictor->assumptions[i].phi == value)
            return predictor->assumptions[i].value;
    if (predictor->steps_left == 0)
        return NULL;
    predictor->steps_left--;
    if (value->op == SpvOpPhi)
        return value->block->continue_target ? search_loop_phi(predictor, value)
                                             : search_merge_phi(predictor, value);
    return value->op == SpvOpSelect ? search_select(predictor, value)
                                    : search_scalar(predictor, value);
}

struct ir_inst *predict(struct predictor *predictor, struct ir_inst *value)
{
    predictor->steps_left = MAX_STEPS;
    return search(predictor, value);
}
