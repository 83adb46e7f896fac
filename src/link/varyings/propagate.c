#include "link/varyings/propagate.h"

#include "ir/constants.h"
#include "link/motion/move_code.h"
#include "link/motion/uniforms.h"
#include "link/varyings/varying_class.h"
#include "liveness/output_values.h"
#include "passes/interface/rewire.h"

/* An input that stays, and may stand in for later ones. */
struct sent_input {
    const struct io_slot *input;
    const struct sent_input *next;
};

struct propagator {
    const struct stage *producer, *consumer;
    enum propagation level;
    const struct output_value *values;
    struct uniforms uniforms;       /* none unless code may move */
    const struct sent_input **sent; /* lists, by the id of the value that was stored last */
};

static struct varying varying_of(const struct propagator *propagator, const struct io_slot *input)
{
    return varying_into(propagator->consumer, input);
}

static const struct output_value *value_of(const struct propagator *propagator,
                                           const struct io_slot *input)
{
    return &propagator->values[varying_of(propagator, input).output->index];
}

/* In the consumer's module. */
static struct ir_inst *constant_for(const struct propagator *propagator,
                                    const struct io_slot *input)
{
    struct ir_module *consumer = propagator->consumer->shader.module;
    const struct ir_inst *constant =
        constant_of_output(propagator->producer->shader.module,
                           varying_of(propagator, input).output, value_of(propagator, input));
    uint64_t bits = 0;
    if (!constant || !ir_can_invent(input->type) || !ir_constant_bits(constant, 0, &bits) ||
        (is_interpolated(varying_of(propagator, input)) && !ir_is_finite(constant)))
        return NULL;
    return ir_scalar_constant(consumer, ir_scalar_type(input->type), bits);
}

/* Loaded at the start of the consumer's entry point. */
static struct ir_inst *uniform_for(struct propagator *propagator, const struct io_slot *input)
{
    const struct written_scalar *scalar = only_scalar_of_output(value_of(propagator, input));
    if (!scalar || !can_repeat(&propagator->uniforms, scalar->value))
        return NULL;
    struct ir_cursor at = ir_before(propagator->consumer->shader.module->entry->entry->first);
    struct ir_inst *value = repeat_scalar(&propagator->uniforms, at, scalar->value, scalar->index);
    return value->type == ir_scalar_type(input->type) ? value : NULL;
}

/* An earlier input that always has the same value. If there is none, notes this one as sent. */
static const struct io_slot *find_duplicate(const struct propagator *propagator,
                                            const struct io_slot *input)
{
    const struct output_value *value = value_of(propagator, input);
    if (!value->is_known)
        return NULL;
    const struct sent_input **list = &propagator->sent[value->last ? value->last->value->id : 0];
    for (const struct sent_input *other = *list; other; other = other->next)
        if (outputs_are_equal(value, value_of(propagator, other->input)) &&
            ir_scalar_type(input->type) == ir_scalar_type(other->input->type) &&
            same_class(varying_of(propagator, input), varying_of(propagator, other->input)))
            return other->input;
    struct sent_input *sent =
        IR_NEW(propagator->consumer->shader.module->scratch, struct sent_input, 1);
    *sent = (struct sent_input){input, *list};
    *list = sent;
    return NULL;
}

bool may_propagate_into(const struct io_slot *input)
{
    return input->builtin == IR_NONE && io_is_needed(input, IO_OBSERVED) &&
           !(input->qualifiers & (IO_SAMPLE | IO_VERTEX_OR_STREAM));
}

static bool is_candidate(struct varying varying)
{
    return varying.output && may_propagate_into(varying.input) &&
           !(varying.output->qualifiers & IO_VERTEX_OR_STREAM);
}

/* Returns why the input need not be sent, or UNREAD if it must be. */
static spvlto_reason find_replacement(struct propagator *propagator, const struct io_slot *input,
                                      bool is_read_in_entry_point,
                                      struct io_replacement *replacement)
{
    replacement->constant = constant_for(propagator, input);
    if (replacement->constant)
        return SPVLTO_REASON_CONSTANT;
    replacement->constant = is_read_in_entry_point ? uniform_for(propagator, input) : NULL;
    if (replacement->constant)
        return SPVLTO_REASON_MOVED;
    const struct io_slot *twin = find_duplicate(propagator, input);
    if (twin) {
        replacement->stand_in = twin;
        return SPVLTO_REASON_DUPLICATE;
    }
    return SPVLTO_REASON_UNREAD;
}

static void record_outcome(const struct propagator *propagator, struct outcome *outcome,
                           spvlto_reason reason, const struct io_replacement *replacement)
{
    outcome->reason = reason;
    if (reason == SPVLTO_REASON_CONSTANT)
        ir_constant_bits(replacement->constant, 0, &outcome->bits);
    if (reason == SPVLTO_REASON_DUPLICATE)
        outcome->twin = varying_of(propagator, replacement->stand_in).output;
}

/* By the variable's slot. NULL if all that it needs must still be sent. */
static const struct io_replacement *find_replacements(struct propagator *propagator,
                                                      const struct io_variable *variable,
                                                      const struct ir_variable_uses *uses)
{
    const struct ir_module *module = propagator->consumer->shader.module;
    bool is_read_in_entry_point = !uses->in_several_functions && uses->function == module->entry;
    struct io_replacement *replacements =
        IR_NEW(module->scratch, struct io_replacement, variable->slot_count);
    bool found = false;
    for (uint32_t i = 0; i < variable->slot_count; i++) {
        const struct io_slot *input = &variable->slots[i];
        struct varying varying = varying_of(propagator, input);
        replacements[i].stand_in = io_is_needed(input, IO_OBSERVED) ? input : NULL;
        if (!is_candidate(varying))
            continue;
        struct outcome *outcome = outcome_of(boundary_before(propagator->consumer), varying.output);
        if (propagator->level == PROPAGATE_WRITTEN && outcome->is_unwritten)
            continue;
        if (io_is_needed(input, IO_EXACT)) {
            const struct written_scalar *only = only_scalar_of_output(value_of(propagator, input));
            outcome->is_exact_constant = only && ir_is_constant(only->value);
            continue;
        }
        spvlto_reason reason =
            find_replacement(propagator, input, is_read_in_entry_point, &replacements[i]);
        if (reason == SPVLTO_REASON_UNREAD)
            continue;
        if (io_is_needed(varying.output, IO_OBSERVED))
            record_outcome(propagator, outcome, reason, &replacements[i]);
        found = true;
    }
    return found ? replacements : NULL;
}

/* Most boundaries have nothing to propagate, which shows without a walk over the consumer. */
static bool may_have_work(const struct propagator *propagator)
{
    const struct io_interface *inputs = &propagator->consumer->shader.inputs;
    for (uint32_t i = 0; i < inputs->slots.count; i++) {
        const struct io_slot *input = inputs->slots.at[i];
        if (is_candidate(varying_of(propagator, input)) &&
            (io_is_needed(input, IO_EXACT) || constant_for(propagator, input) ||
             find_duplicate(propagator, input)))
            return true;
    }
    return false;
}

bool propagate_varyings(struct stage *consumer, enum propagation level)
{
    struct stage *producer = previous_stage(consumer);
    bool may_move_code = level == PROPAGATE_AND_MOVE_CODE;
    struct ir_module *module = consumer->shader.module;
    struct propagator propagator = {producer, consumer, level,
                                    .values = find_output_values(&producer->shader)};
    propagator.sent = IR_TABLE(producer->shader.module, const struct sent_input *);
    if (!may_move_code && !may_have_work(&propagator)) {
        ir_arena_reset(module->scratch);
        return false;
    }
    /* The search starts afresh. */
    propagator.sent = IR_TABLE(producer->shader.module, const struct sent_input *);
    struct ir_uses uses = ir_find_uses(module);
    if (may_move_code)
        propagator.uniforms = survey_uniforms(consumer, producer);
    bool changed = false;
    for (uint32_t i = 0; i < consumer->shader.inputs.variable_count; i++) {
        const struct io_variable *variable = &consumer->shader.inputs.variables[i];
        const struct ir_variable_uses *own = ir_uses_of(&uses, variable->inst);
        if (!own || !can_rewire(module, variable, own))
            continue;
        const struct io_replacement *replacements = find_replacements(&propagator, variable, own);
        if (replacements)
            rewire(module, variable, own, replacements);
        changed |= replacements != NULL;
    }
    ir_arena_reset(module->scratch);
    return changed ||
           (may_move_code && !producer->given.shared && move_code_upstream(producer, consumer));
}
