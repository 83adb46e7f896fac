#include "link/motion/move_code.h"

#include "ir/constants.h"
#include "ir/import.h"
#include "ir/opcodes.h"
#include "link/motion/movable.h"
#include "liveness/output_values.h"
#include "passes/interface/rewire.h"

/* One scalar of a result, and the input that will bring it. */
struct sent_scalar {
    struct ir_inst *result;
    uint32_t lane;
    const struct io_slot *carrier;
};

/* One input slot, in a union-find forest. The slots that feed the same results form a group. */
struct input_node {
    struct input_node *parent; /* NULL for the root, which stands for the group */
    bool feeds_result, is_taken;
    const struct written_scalar *written; /* by the store that is being rewritten */

    /* Only a root has these. */
    IR_ARRAY(const struct io_slot *) inputs;
    IR_ARRAY(struct sent_scalar) scalars;
};

/* An instruction of the consumer, as the producer computes it for one vertex. */
struct copy {
    struct ir_inst *value;
    uint32_t round;
};

struct mover {
    struct shader *producer, *consumer;
    const struct side *input_side; /* of the consumer */
    struct uniforms uniforms;
    struct movables movables;
    struct ir_uses producer_uses;
    const struct output_value *values;
    struct ir_inst **sequence_ends; /* by the producer's ids */
    struct input_node *nodes;       /* by input slot */
    struct copy *copies;            /* by the consumer's ids */
    uint32_t round;
};

static const struct io_slot *output_for(const struct mover *mover, const struct io_slot *input)
{
    return source_of(mover->input_side, input);
}

static struct outcome *outcome_for(const struct mover *mover, const struct io_slot *input)
{
    return outcome_of(mover->input_side->boundary, output_for(mover, input));
}

static struct input_node *group_of(const struct mover *mover, const struct io_slot *input)
{
    struct input_node *node = &mover->nodes[input->index];
    for (; node->parent; node = node->parent)
        if (node->parent->parent)
            node->parent = node->parent->parent;
    return node;
}

static void join(const struct mover *mover, const struct io_slot *a, const struct io_slot *b)
{
    if (group_of(mover, a) != group_of(mover, b))
        group_of(mover, b)->parent = group_of(mover, a);
}

static void join_sources(const struct mover *mover, const struct ir_inst *inst)
{
    const struct movable *facts = &mover->movables.by_id[inst->id];
    for (uint32_t i = 0; inst->op == SpvOpLoad && i < inst->type->lanes; i++) {
        struct input_node *node = &mover->nodes[facts->input[i].index];
        node->feeds_result |= facts->moved >> i & 1;
        node->is_taken |=
            (facts->kept >> i & 1) || output_for(mover, &facts->input[i])->variable->fixed;
        join(mover, facts->input, &facts->input[i]);
    }
    for (uint32_t i = 0; facts->moved && i < inst->arg_count; i++) {
        const struct movable *operand = &mover->movables.by_id[ir_arg(inst, i)->id];
        if (operand->input)
            join(mover, facts->input, operand->input);
    }
}

static void form_groups(const struct mover *mover)
{
    struct ir_arena *scratch = mover->consumer->module->scratch;
    const ir_inst_array *varying = &mover->movables.varying;
    const struct io_interface *inputs = &mover->consumer->inputs;
    for (uint32_t i = 0; i < varying->count; i++)
        join_sources(mover, varying->at[i]);
    for (uint32_t i = 0; i < inputs->slots.count; i++) {
        struct input_node *group = group_of(mover, inputs->slots.at[i]);
        if (mover->nodes[i].feeds_result)
            IR_PUSH(scratch, group->inputs, inputs->slots.at[i]);
    }
    for (uint32_t i = 0; i < varying->count; i++) {
        const struct movable *facts = &mover->movables.by_id[varying->at[i]->id];
        struct input_node *group = group_of(mover, facts->input);
        for (uint32_t lane = 0; facts->is_result && lane < IR_MAX_VECTOR; lane++)
            if (facts->kept >> lane & 1)
                IR_PUSH(scratch, group->scalars,
                        ((struct sent_scalar){varying->at[i], lane, NULL}));
    }
}

static const struct output_value *value_of(const struct mover *mover, const struct io_slot *input)
{
    return &mover->values[output_for(mover, input)->index];
}

static const struct ir_variable_uses *stores_of(const struct mover *mover,
                                                const struct io_slot *input)
{
    return ir_uses_of(&mover->producer_uses, output_for(mover, input)->variable->inst);
}

static bool is_stored_together(const struct mover *mover, const struct input_node *group)
{
    for (uint32_t i = 0; i < group->inputs.count; i++) {
        const struct io_slot *input = group->inputs.at[i];
        if (!outputs_are_stored_together(value_of(mover, input),
                                         value_of(mover, group->inputs.at[0])) ||
            !can_rewire(mover->producer->module, output_for(mover, input)->variable,
                        stores_of(mover, input)))
            return false;
    }
    return true;
}

/*
 * An integer varying can carry a value of any type. A float varying may change the bits of a NaN,
 * so it cannot carry an integer. At low precision, a result that is in range at every pixel may
 * still overflow at a vertex.
 */
static bool can_carry(const struct mover *mover, const struct io_slot *input,
                      struct ir_inst *result, bool may_cast)
{
    const struct ir_inst *type = ir_scalar_type(input->type);
    bool is_relaxed = (input->qualifiers | output_for(mover, input)->qualifiers) & IO_RELAXED;
    if (type == ir_scalar_type(result->type))
        return !is_relaxed || ((result->flags & IR_RELAXED) && (input->qualifiers & IO_FLAT));
    return may_cast && type->op == SpvOpTypeInt && !is_relaxed;
}

static bool assign_carriers(const struct mover *mover, const struct input_node *group,
                            bool may_cast)
{
    bool all_carried = true;
    for (uint32_t i = 0; i < group->scalars.count; i++) {
        struct sent_scalar *sent = &group->scalars.at[i];
        for (uint32_t j = 0; j < group->inputs.count && !sent->carrier; j++) {
            const struct io_slot *input = group->inputs.at[j];
            bool *is_taken = &mover->nodes[input->index].is_taken;
            if (!*is_taken && can_carry(mover, input, sent->result, may_cast)) {
                sent->carrier = input;
                *is_taken = true;
            }
        }
        all_carried &= sent->carrier != NULL;
    }
    return all_carried;
}

static struct ir_inst *cast(struct ir_cursor at, struct ir_inst *value, struct ir_inst *type)
{
    return value->type == type ? value : ir_build(at, SpvOpBitcast, type, &value, 1);
}

/* Puts together what the producer stores to the slots that a load of the consumer reads. */
static struct ir_inst *gather(const struct mover *mover, struct ir_cursor at, struct ir_inst *type,
                              const struct io_slot *inputs)
{
    const struct written_scalar *written = mover->nodes[inputs->index].written;
    if (!ir_is_composite(type))
        return written ? cast(at, ir_build_extract_scalar(at, written->value, written->index), type)
                       : ir_undef(at.module, type);
    struct ir_inst *parts[IR_MAX_VECTOR];
    for (uint32_t i = 0; i < ir_member_count(type); i++)
        parts[i] = gather(mover, at, type->args[0], inputs + ir_first_scalar(type, i));
    return ir_build(at, SpvOpCompositeConstruct, type, parts, ir_member_count(type));
}

static struct ir_inst *compute(struct mover *mover, struct ir_cursor at, struct ir_inst *inst);

static struct ir_inst *copy_operation(struct mover *mover, struct ir_cursor at,
                                      const struct ir_inst *inst)
{
    struct ir_inst *copy = ir_clone_inst(at.module, inst);
    copy->type = ir_import(at.module, inst->type);
    copy->notes = NULL;
    copy->origin = at.before->origin;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        copy->args[i] = compute(mover, at, ir_arg(inst, i));
    if (ir_is_glsl_function(inst))
        ir_import_glsl_set(at.module);
    ir_insert(at.before->block, at.before, copy);
    return copy;
}

static struct ir_inst *compute(struct mover *mover, struct ir_cursor at, struct ir_inst *inst)
{
    if (!inst->block)
        return ir_import(at.module, inst);
    const struct io_slot *input = mover->movables.by_id[inst->id].input;
    /* An operand of which no lane matters may be made of other groups, which have moved already. */
    if (input && !mover->movables.by_id[inst->id].moved)
        return ir_undef(at.module, ir_import(at.module, inst->type));
    struct copy *copy = &mover->copies[inst->id];
    if (copy->round == mover->round)
        return copy->value;
    copy->round = mover->round;
    if (inst->op != SpvOpLoad)
        copy->value = copy_operation(mover, at, inst);
    else if (input)
        copy->value = gather(mover, at, ir_import(at.module, inst->type), input);
    else
        copy->value = repeat_load(&mover->uniforms, at, inst);
    return copy->value;
}

/* By id: the first instruction after its store sequence, which liveness/output_values.h defines. */
static struct ir_inst **find_sequence_ends(struct ir_module *module)
{
    struct ir_inst **ends = IR_TABLE(module, struct ir_inst *);
    for (uint32_t i = 0; i < module->functions.count; i++)
        IR_EACH_BLOCK (block, module->functions.at[i])
            for (struct ir_inst *inst = block->last; inst; inst = inst->prev)
                ends[inst->id] = inst->op == SpvOpStore || !ir_has_side_effect(inst)
                                     ? ends[inst->next->id]
                                     : inst;
    return ends;
}

/*
 * Gives a carrier's store its new scalar. The code for it goes at the end of the store sequence,
 * where everything that any of the group's stores uses is ready.
 */
static void send(struct mover *mover, struct ir_cursor at, const struct sent_scalar *sent)
{
    const struct written_scalar *written = mover->nodes[sent->carrier->index].written;
    struct ir_inst *scalar =
        ir_build_extract_scalar(at, compute(mover, at, sent->result), sent->lane);
    scalar = cast(at, scalar, ir_scalar_type(output_for(mover, sent->carrier)->type));
    written->store->args[1] =
        ir_build_insert_scalar(at, scalar, ir_arg(written->store, 1), written->position);
}

/* All stores of a variable move, so that they stay in order. */
static void sink_stores(const struct mover *mover, const struct ir_variable_uses *stores)
{
    for (uint32_t i = 0; stores && i < stores->accesses.count; i++) {
        struct ir_inst *store = stores->accesses.at[i];
        struct ir_inst *end = mover->sequence_ends[store->id];
        ir_remove(store);
        ir_insert(end->block, end, store);
    }
}

/* Each round rewrites one store of every input of the group. */
static void rewrite_producer(struct mover *mover, const struct input_node *group)
{
    const struct io_slot *const *inputs = group->inputs.at;
    for (uint32_t i = 0; i < group->inputs.count; i++)
        mover->nodes[inputs[i]->index].written = value_of(mover, inputs[i])->last;
    for (const struct input_node *first = &mover->nodes[inputs[0]->index]; first->written;) {
        struct ir_cursor at = ir_before(mover->sequence_ends[first->written->store->id]);
        mover->round++;
        for (uint32_t i = 0; i < group->scalars.count; i++)
            send(mover, at, &group->scalars.at[i]);
        for (uint32_t i = 0; i < group->inputs.count; i++) {
            struct input_node *node = &mover->nodes[inputs[i]->index];
            node->written = node->written->earlier;
        }
    }
    for (uint32_t i = 0; i < group->scalars.count; i++) {
        const struct io_slot *carrier = group->scalars.at[i].carrier;
        sink_stores(mover, stores_of(mover, carrier));
        outcome_for(mover, carrier)->is_recomputed = true;
    }
    for (uint32_t i = 0; i < group->inputs.count; i++)
        if (!mover->nodes[inputs[i]->index].is_taken)
            outcome_for(mover, inputs[i])->reason = SPVLTO_REASON_MOVED;
}

static void rewrite_consumer(const struct mover *mover, const struct input_node *group)
{
    struct ir_module *module = mover->consumer->module;
    const struct sent_scalar *end = group->scalars.at + group->scalars.count;
    for (const struct sent_scalar *sent = group->scalars.at; sent != end;) {
        struct ir_inst *result = sent->result;
        struct ir_inst *vertex = mover->movables.by_id[result->id].vertex;
        struct ir_inst *value = ir_undef(module, result->type);
        struct ir_cursor at = ir_before(result);
        for (; sent != end && sent->result == result; sent++) {
            struct ir_inst *scalar = io_build_load(at, sent->carrier, vertex);
            scalar = cast(at, scalar, ir_scalar_type(result->type));
            value = ir_build_insert_scalar(at, scalar, value, sent->lane);
        }
        ir_replace(result, value);
    }
}

static bool has_default_float_modes(const struct ir_module *module)
{
    return !module->keeps_special_floats && !module->has_rounding_modes &&
           !ir_find_mode(module, SpvExecutionModeDenormPreserve) &&
           !ir_find_mode(module, SpvExecutionModeRoundingModeRTE);
}

bool move_code_upstream(struct stage *producer, struct stage *consumer)
{
    struct ir_module *module = consumer->shader.module;
    if (!has_default_float_modes(module) || !has_default_float_modes(producer->shader.module))
        return false;
    struct mover mover = {&producer->shader, &consumer->shader, &consumer->input_side,
                          .uniforms = survey_uniforms(producer, consumer)};
    mover.movables = find_movables(producer, consumer, &mover.uniforms);
    mover.producer_uses = ir_find_uses(producer->shader.module);
    mover.values = find_output_values(&producer->shader);
    mover.sequence_ends = find_sequence_ends(producer->shader.module);
    mover.nodes = IR_NEW(module->scratch, struct input_node, consumer->shader.inputs.slots.count);
    mover.copies = IR_TABLE(module, struct copy);
    form_groups(&mover);

    bool changed = false;
    for (uint32_t i = 0; i < consumer->shader.inputs.slots.count; i++) {
        const struct input_node *group = &mover.nodes[i];
        if (group->scalars.count && group->inputs.count && is_stored_together(&mover, group) &&
            (assign_carriers(&mover, group, false) || assign_carriers(&mover, group, true))) {
            rewrite_producer(&mover, group);
            rewrite_consumer(&mover, group);
            producer->shader.module->known_absent = 0;
            changed = true;
        }
    }
    ir_arena_reset(module->scratch);
    return changed;
}
