#include "link/motion/move_code.h"

#include "ir/constants.h"
#include "ir/import.h"
#include "ir/opcodes.h"
#include "link/motion/movable.h"
#include "liveness/output_values.h"
#include "passes/interface/rewire.h"

/* One scalar of a result, and the input that will bring it. */
struct parcel {
    struct ir_inst *result;
    uint32_t lane;
    struct io_slot *carrier;
};

/* What is known of one input slot. Slots that feed the same results form a group. */
struct strand {
    struct strand *leader; /* towards the one that stands for its group, which has none */
    bool feeds_result, is_taken;
    const struct written_scalar *written; /* by the store that is being rewritten */

    /* Of a leader. */
    IR_ARRAY(struct io_slot *) inputs;
    IR_ARRAY(struct parcel) parcels;
};

/* An instruction of the consumer, as the producer computes it for one vertex. */
struct copy {
    struct ir_inst *value;
    uint32_t round;
};

struct mover {
    struct shader *producer, *consumer;
    struct uniforms uniforms;
    struct movables movables;
    struct ir_uses producer_uses;
    const struct output_value *values;
    struct ir_inst **stretch_ends; /* by the producer's ids */
    struct strand *strands;        /* by input slot */
    struct copy *copies;           /* by the consumer's ids */
    uint32_t round;
};

static struct strand *group_of(const struct mover *mover, const struct io_slot *input)
{
    struct strand *strand = &mover->strands[input->index];
    for (; strand->leader; strand = strand->leader)
        if (strand->leader->leader)
            strand->leader = strand->leader->leader;
    return strand;
}

static void join(const struct mover *mover, const struct io_slot *a, const struct io_slot *b)
{
    if (group_of(mover, a) != group_of(mover, b))
        group_of(mover, b)->leader = group_of(mover, a);
}

static void join_sources(const struct mover *mover, const struct ir_inst *inst)
{
    const struct movable *facts = &mover->movables.by_id[inst->id];
    for (uint32_t i = 0; inst->op == SpvOpLoad && i < inst->type->lanes; i++) {
        struct strand *strand = &mover->strands[facts->input[i].index];
        strand->feeds_result |= facts->moved >> i & 1;
        strand->is_taken |= (facts->kept >> i & 1) || facts->input[i].source->variable->fixed;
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
        struct strand *group = group_of(mover, inputs->slots.at[i]);
        if (mover->strands[i].feeds_result)
            IR_PUSH(scratch, group->inputs, inputs->slots.at[i]);
    }
    for (uint32_t i = 0; i < varying->count; i++) {
        const struct movable *facts = &mover->movables.by_id[varying->at[i]->id];
        struct strand *group = group_of(mover, facts->input);
        for (uint32_t lane = 0; facts->is_result && lane < IR_MAX_VECTOR; lane++)
            if (facts->kept >> lane & 1)
                IR_PUSH(scratch, group->parcels, ((struct parcel){varying->at[i], lane, NULL}));
    }
}

static const struct output_value *value_of(const struct mover *mover, const struct io_slot *input)
{
    return &mover->values[input->source->index];
}

static const struct ir_variable_uses *stores_of(const struct mover *mover,
                                                const struct io_slot *input)
{
    return ir_uses_of(&mover->producer_uses, input->source->variable->inst);
}

static bool is_stored_together(const struct mover *mover, const struct strand *group)
{
    for (uint32_t i = 0; i < group->inputs.count; i++) {
        const struct io_slot *input = group->inputs.at[i];
        if (!outputs_are_stored_together(value_of(mover, input),
                                         value_of(mover, group->inputs.at[0])) ||
            !can_rewire(mover->producer->module, input->source->variable, stores_of(mover, input)))
            return false;
    }
    return true;
}

/*
 * An integer carries any bits unchanged. A float may lose those of a NaN, and so carries no
 * integer. At low precision, a result that is in range at every pixel may still overflow at a
 * vertex.
 */
static bool can_carry(const struct io_slot *input, struct ir_inst *result, bool may_cast)
{
    const struct ir_inst *type = ir_scalar_type(input->type);
    bool is_relaxed = (input->qualifiers | input->source->qualifiers) & IO_RELAXED;
    if (type == ir_scalar_type(result->type))
        return !is_relaxed || ((result->flags & IR_RELAXED) && (input->qualifiers & IO_FLAT));
    return may_cast && type->op == SpvOpTypeInt && !is_relaxed;
}

static bool assign_carriers(const struct mover *mover, const struct strand *group, bool may_cast)
{
    bool all_carried = true;
    for (uint32_t i = 0; i < group->parcels.count; i++) {
        struct parcel *parcel = &group->parcels.at[i];
        for (uint32_t j = 0; j < group->inputs.count && !parcel->carrier; j++) {
            struct io_slot *input = group->inputs.at[j];
            bool *is_taken = &mover->strands[input->index].is_taken;
            if (!*is_taken && can_carry(input, parcel->result, may_cast)) {
                parcel->carrier = input;
                *is_taken = true;
            }
        }
        all_carried &= parcel->carrier != NULL;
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
    const struct written_scalar *written = mover->strands[inputs->index].written;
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

/* A stretch is code with no effect but stores. Its end is the first instruction after it. */
static struct ir_inst **find_stretch_ends(struct ir_module *module)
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
 * Gives a carrier's store its new scalar. The code for it goes at the end of the stretch, where
 * everything that any of the group's stores uses is ready.
 */
static void send(struct mover *mover, struct ir_cursor at, const struct parcel *parcel)
{
    const struct written_scalar *written = mover->strands[parcel->carrier->index].written;
    struct ir_inst *scalar =
        ir_build_extract_scalar(at, compute(mover, at, parcel->result), parcel->lane);
    scalar = cast(at, scalar, ir_scalar_type(parcel->carrier->source->type));
    written->store->args[1] =
        ir_build_insert_scalar(at, scalar, ir_arg(written->store, 1), written->position);
}

/* All stores of a variable move, so that they stay in order. */
static void sink_stores(const struct mover *mover, const struct ir_variable_uses *stores)
{
    for (uint32_t i = 0; stores && i < stores->accesses.count; i++) {
        struct ir_inst *store = stores->accesses.at[i];
        struct ir_inst *end = mover->stretch_ends[store->id];
        ir_remove(store);
        ir_insert(end->block, end, store);
    }
}

/* Each round rewrites one store of every input of the group. */
static void rewrite_producer(struct mover *mover, const struct strand *group)
{
    struct io_slot *const *inputs = group->inputs.at;
    for (uint32_t i = 0; i < group->inputs.count; i++)
        mover->strands[inputs[i]->index].written = value_of(mover, inputs[i])->last;
    for (const struct strand *first = &mover->strands[inputs[0]->index]; first->written;) {
        struct ir_cursor at = ir_before(mover->stretch_ends[first->written->store->id]);
        mover->round++;
        for (uint32_t i = 0; i < group->parcels.count; i++)
            send(mover, at, &group->parcels.at[i]);
        for (uint32_t i = 0; i < group->inputs.count; i++) {
            struct strand *strand = &mover->strands[inputs[i]->index];
            strand->written = strand->written->earlier;
        }
    }
    for (uint32_t i = 0; i < group->parcels.count; i++) {
        const struct io_slot *carrier = group->parcels.at[i].carrier;
        sink_stores(mover, stores_of(mover, carrier));
        carrier->source->outcome.is_recomputed = true;
    }
    for (uint32_t i = 0; i < group->inputs.count; i++)
        if (!mover->strands[inputs[i]->index].is_taken)
            inputs[i]->source->outcome.reason = SPVLTO_REASON_MOVED;
}

static void rewrite_consumer(const struct mover *mover, const struct strand *group)
{
    struct ir_module *module = mover->consumer->module;
    const struct parcel *end = group->parcels.at + group->parcels.count;
    for (const struct parcel *parcel = group->parcels.at; parcel != end;) {
        struct ir_inst *result = parcel->result;
        struct ir_inst *vertex = mover->movables.by_id[result->id].vertex;
        struct ir_inst *value = ir_undef(module, result->type);
        struct ir_cursor at = ir_before(result);
        for (; parcel != end && parcel->result == result; parcel++) {
            struct ir_inst *scalar = io_build_load(at, parcel->carrier, vertex);
            scalar = cast(at, scalar, ir_scalar_type(result->type));
            value = ir_build_insert_scalar(at, scalar, value, parcel->lane);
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
    struct mover mover = {&producer->shader, &consumer->shader,
                          .uniforms = survey_uniforms(producer, consumer)};
    mover.movables = find_movables(producer, consumer, &mover.uniforms);
    mover.producer_uses = ir_find_uses(producer->shader.module);
    mover.values = find_output_values(&producer->shader);
    mover.stretch_ends = find_stretch_ends(producer->shader.module);
    mover.strands = IR_NEW(module->scratch, struct strand, consumer->shader.inputs.slots.count);
    mover.copies = IR_TABLE(module, struct copy);
    form_groups(&mover);

    bool changed = false;
    for (uint32_t i = 0; i < consumer->shader.inputs.slots.count; i++) {
        const struct strand *group = &mover.strands[i];
        if (group->parcels.count && group->inputs.count && is_stored_together(&mover, group) &&
            (assign_carriers(&mover, group, false) || assign_carriers(&mover, group, true))) {
            rewrite_producer(&mover, group);
            rewrite_consumer(&mover, group);
            changed = true;
        }
    }
    ir_arena_reset(module->scratch);
    return changed;
}
