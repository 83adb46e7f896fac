#include "link/motion/movable.h"

#include "analysis/uses.h"
#include "ir/constants.h"
#include "ir/import.h"
#include "ir/opcodes.h"
#include "link/varyings/varying_class.h"
#include "liveness/access.h"
#include "liveness/lanes.h"
#include "liveness/liveness.h"

/* Expressions are copied by recursion. */
enum {
    MAX_DEPTH = 64
};

struct finder {
    const struct stage *producer, *consumer;
    struct uniforms *uniforms;
    struct movables found;
};

static struct movable *facts_of(const struct finder *finder, const struct ir_inst *inst)
{
    return &finder->found.by_id[inst->id];
}

static bool can_take_part(struct varying varying, const uint32_t *reader_counts)
{
    const struct io_slot *input = varying.input;
    const struct io_slot *output = varying.output;
    return output && input->builtin == IR_NONE && reader_counts[output->index] == 1 &&
           !io_is_needed(input, IO_EXACT) && !io_is_needed(output, IO_EXACT) &&
           !((input->qualifiers | output->qualifiers) & (IO_SAMPLE | IO_VERTEX_OR_STREAM));
}

/* Every load must be accounted for, since the variable may come to hold other values. */
static bool has_plain_loads(const struct ir_module *module, const struct io_variable *variable,
                            const struct ir_variable_uses *uses)
{
    if (!uses || uses->escapes || uses->in_several_functions || uses->function != module->entry)
        return false;
    for (uint32_t i = 0; i < uses->accesses.count; i++) {
        const struct ir_inst *load = uses->accesses.at[i];
        struct io_access access;
        if (load->op != SpvOpLoad || !ir_is_plain_value_type(load->type) ||
            !io_locate(module, variable, load, &access) || access.dynamic_lane)
            return false;
    }
    return true;
}

static void mark_input_loads(struct finder *finder)
{
    struct ir_module *module = finder->consumer->shader.module;
    const struct io_interface *inputs = &finder->consumer->shader.inputs;
    const struct io_slot *const *sources = finder->consumer->input_side.sources;
    struct ir_uses uses = ir_find_uses(module);
    uint32_t *reader_counts =
        IR_NEW(module->scratch, uint32_t, finder->producer->shader.outputs.slots.count);
    for (uint32_t i = 0; i < inputs->slots.count; i++)
        if (sources[i] && io_is_declared(inputs->slots.at[i]->variable))
            reader_counts[sources[i]->index]++;

    for (uint32_t i = 0; i < inputs->variable_count; i++) {
        const struct io_variable *variable = &inputs->variables[i];
        const struct ir_variable_uses *own = ir_uses_of(&uses, variable->inst);
        bool takes_part = has_plain_loads(module, variable, own);
        for (uint32_t j = 0; j < variable->slot_count; j++)
            takes_part =
                takes_part &&
                can_take_part(varying_into(finder->consumer, &variable->slots[j]), reader_counts);
        for (uint32_t j = 0; takes_part && j < own->accesses.count; j++) {
            const struct ir_inst *load = own->accesses.at[j];
            struct io_access access;
            io_locate(module, variable, load, &access);
            *facts_of(finder, load) = (struct movable){
                &variable->slots[access.first], access.vertex, 1, .width = load->type->lanes};
        }
    }
}

/* No arithmetic is saved by moving one of these alone. */
static bool only_rearranges(const struct ir_inst *inst)
{
    return ir_only_moves_data(inst) || inst->op == SpvOpTranspose || inst->op == SpvOpBitcast;
}

static bool varies(const struct finder *finder, const struct ir_inst *inst, uint32_t operand)
{
    return operand < inst->arg_count && facts_of(finder, ir_arg(inst, operand))->input;
}

/* Whether the divisor is a constant that is not zero and, for an integer, not negative. */
static bool divides_safely(const struct ir_inst *division)
{
    bool is_float = division->op == SpvOpFDiv;
    for (uint32_t i = 0; i < ir_vector_size(division->type); i++) {
        uint64_t bits = 0;
        if (!ir_constant_bits(ir_arg(division, 1), i, &bits) || !(bits & INT32_MAX) ||
            (!is_float && bits > INT32_MAX))
            return false;
    }
    return true;
}

static bool is_affine(const struct finder *finder, const struct ir_inst *inst)
{
    bool first = varies(finder, inst, 0);
    bool second = varies(finder, inst, 1);
    switch (inst->op) {
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFNegate:
    case IR_GLSL(Radians):
    case IR_GLSL(Degrees):
        return true;
    case SpvOpFMul:
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
    case SpvOpOuterProduct:
    case SpvOpDot:
    case IR_GLSL(Cross):
    case IR_GLSL(Fma):
        return !first || !second;
    case SpvOpFDiv:
        return divides_safely(inst);
    case SpvOpSelect:
        return !first;
    case IR_GLSL(FMix):
        return !varies(finder, inst, 2) || (!first && !second);
    default:
        return only_rearranges(inst) && inst->op != SpvOpBitcast;
    }
}

/* The producer will run it for every vertex, with the capabilities and version that it has. */
static bool producer_can_run(const struct finder *finder, const struct ir_inst *inst)
{
    /* A bitcast to float might be sent in a float varying, which need not keep an integer's bits.
     */
    if (inst->op == SpvOpBitcast && ir_scalar_type(inst->type)->op == SpvOpTypeFloat)
        return false;
    if (inst->op == SpvOpSelect && ir_arg(inst, 0)->type->scalars != inst->type->scalars)
        return finder->producer->shader.module->version >= IR_VERSION_1_4;
    return !ir_has_trait(inst, OP_NEEDS_FEATURE) &&
           (ir_is_speculatable(inst) ||
            (ir_has_trait(inst, OP_DIVIDES_INTEGERS) && divides_safely(inst)));
}

static bool is_movable_constant(const struct ir_inst *value)
{
    return ir_is_constant_or_undef(value) && ir_is_plain_value_type(value->type) &&
           ir_is_finite(value);
}

static struct movable combine_operands(const struct finder *finder, const struct ir_inst *inst)
{
    struct movable all = {0};
    uint32_t width = 0;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const struct movable *operand = facts_of(finder, ir_arg(inst, i));
        if ((!operand->depth && !is_movable_constant(ir_arg(inst, i))) ||
            operand->depth == MAX_DEPTH)
            return (struct movable){0};
        all.depth = operand->depth > all.depth ? operand->depth : all.depth;
        all.is_non_affine |= operand->is_non_affine;
        if (!operand->input)
            continue;
        if (all.input && (all.vertex != operand->vertex ||
                          !same_interpolation(varying_into(finder->consumer, all.input),
                                              varying_into(finder->consumer, operand->input))))
            return (struct movable){0};
        all.input = operand->input;
        all.vertex = operand->vertex;
        width += ir_repeats_operand(inst, i) ? 0 : operand->width;
    }
    all.depth++;
    all.width = (uint8_t)(width < inst->type->lanes ? width : inst->type->lanes);
    return all;
}

static void classify(struct finder *finder, struct ir_inst *inst)
{
    struct movable *facts = facts_of(finder, inst);
    if (facts->input || !inst->type || !ir_is_plain_value_type(inst->type) ||
        (inst->flags & (IR_NO_CONTRACTION | IR_NON_UNIFORM | IR_DECORATED)))
        return;
    if (can_repeat(finder->uniforms, inst)) {
        facts->depth = 1;
    } else if (producer_can_run(finder, inst)) {
        struct movable all = combine_operands(finder, inst);
        all.is_non_affine |= !is_affine(finder, inst);
        if (!all.input || !is_interpolated(varying_into(finder->consumer, all.input)) ||
            !all.is_non_affine)
            *facts = all;
    }
}

/* The lanes that a movable operand must provide. */
static ir_lanes need_of(const struct finder *finder, const struct ir_inst *inst, uint32_t index,
                        ir_lanes lanes)
{
    const struct ir_inst *operand = ir_arg(inst, index);
    if (!lanes || !facts_of(finder, operand)->input)
        return 0;
    return ir_lanes_of(operand->type) &
           (inst->type ? lanes_of_operand(finder->consumer->shader.module, inst, index, lanes)
                       : IR_ALL_LANES);
}

static bool is_worth_sending(const struct ir_inst *inst, const struct movable *facts)
{
    return facts->kept && inst->op != SpvOpLoad && !only_rearranges(inst) &&
           inst->type->op != SpvOpTypeMatrix && ir_bit_width(ir_scalar_type(inst->type)) &&
           ir_count_lanes(facts->kept) <= facts->width;
}

/* Walks backwards, so that of each expression the last value worth sending becomes the result. */
static void choose_results(struct finder *finder)
{
    for (uint32_t i = finder->found.varying.count; i-- > 0;) {
        const struct ir_inst *inst = finder->found.varying.at[i];
        struct movable *facts = facts_of(finder, inst);
        facts->is_result = is_worth_sending(inst, facts);
        facts->moved |= facts->is_result ? facts->kept : 0;
        for (uint32_t j = 0; j < inst->arg_count; j++) {
            struct movable *operand = facts_of(finder, ir_arg(inst, j));
            operand->kept |= need_of(finder, inst, j, facts->is_result ? 0 : facts->kept);
            operand->moved |= need_of(finder, inst, j, facts->moved);
        }
    }
}

struct movables find_movables(struct stage *producer, struct stage *consumer,
                              struct uniforms *uniforms)
{
    struct ir_module *module = consumer->shader.module;
    struct liveness live = find_liveness(&consumer->shader, IO_OBSERVED);
    struct finder finder = {producer, consumer, uniforms,
                            .found.by_id = IR_TABLE(module, struct movable)};
    mark_input_loads(&finder);
    IR_EACH_BLOCK (block, module->entry) {
        IR_EACH_INST (inst, block) {
            classify(&finder, inst);
            if (facts_of(&finder, inst)->input)
                IR_PUSH(module->scratch, finder.found.varying, inst);
        }
    }
    IR_EACH_BLOCK (block, module->entry) {
        IR_EACH_INST (inst, block) {
            if (facts_of(&finder, inst)->input || ir_is_debug(inst))
                continue;
            ir_lanes lanes =
                !ir_has_side_effect(inst) && inst->type ? live.lanes[inst->id] : IR_ALL_LANES;
            for (uint32_t i = 0; i < inst->arg_count; i++)
                facts_of(&finder, ir_arg(inst, i))->kept |= need_of(&finder, inst, i, lanes);
        }
    }
    choose_results(&finder);
    return finder.found;
}
