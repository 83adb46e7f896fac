#include "link/varyings/propagate.h"

#include "ir/constants.h"
#include "link/motion/move_code.h"
#include "link/motion/uniforms.h"
#include "link/varyings/varying_class.h"
#include "liveness/output_values.h"
#include "passes/interface/rewire.h"

/* An input that stays, and may stand in for later ones. */
struct sent_input {
    struct io_slot *input;
    const struct sent_input *next;
};

struct propagator {
    struct shader *producer, *consumer;
    enum propagation level;
    const struct output_value *values;
    struct uniforms uniforms;       /* none unless code may move */
    const struct sent_input **sent; /* lists, by the id of the value that was stored last */
};

static const struct output_value *value_of(const struct propagator *propagator,
                                           const struct io_slot *input)
{
    return &propagator->values[input->source->index];
}

/* In the consumer's module. */
static struct ir_inst *constant_for(const struct propagator *propagator,
                                    const struct io_slot *input)
{
    struct ir_module *consumer = propagator->consumer->module;
    const struct ir_inst *constant = constant_of_output(propagator->producer->module, input->source,
                                                        value_of(propagator, input));
    uint64_t bits = 0;
    if (!constant || !ir_can_invent(input->type) || !ir_constant_bits(constant, 0, &bits) ||
        (is_interpolated(propagator->consumer, input) && !ir_is_finite(constant)))
        return NULL;
    return ir_scalar_constant(consumer, ir_scalar_type(input->type), bits);
}

/* Loaded at the start of the consumer's entry point. */
static struct ir_inst *uniform_for(struct propagator *propagator, const struct io_slot *input)
{
    const struct written_scalar *scalar = only_scalar_of_output(value_of(propagator, input));
    if (!scalar || !can_repeat(&propagator->uniforms, scalar->value))
        return NULL;
    struct ir_cursor at = ir_before(propagator->consumer->module->entry->entry->first);
    struct ir_inst *value = repeat_scalar(&propagator->uniforms, at, scalar->value, scalar->index);
    return value->type == ir_scalar_type(input->type) ? value : NULL;
}

/* Where it has no twin, the input is noted as sent. */
static struct io_slot *find_twin(const struct propagator *propagator, struct io_slot *input)
{
    const struct output_value *value = value_of(propagator, input);
    if (!value->is_known)
        return NULL;
    const struct sent_input **list = &propagator->sent[value->last ? value->last->value->id : 0];
    for (const struct sent_input *other = *list; other; other = other->next)
        if (outputs_are_equal(value, value_of(propagator, other->input)) &&
            same_class(propagator->consumer, input, other->input))
            return other->input;
    struct sent_input *sent = IR_NEW(propagator->consumer->module->scratch, struct sent_input, 1);
    *sent = (struct sent_input){input, *list};
    *list = sent;
    return NULL;
}

static bool is_candidate(const struct io_slot *input)
{
    return input->source && input->builtin == IR_NONE && input->needed[IO_OBSERVED] &&
           !(input->qualifiers & (IO_SAMPLE | IO_SPECIAL)) &&
           !(input->source->qualifiers & IO_SPECIAL);
}

/* Returns why the input need not be sent, or UNREAD if it must be. */
static spvlto_reason find_replacement(struct propagator *propagator, struct io_slot *input,
                                      bool is_read_in_entry_point)
{
    input->constant = constant_for(propagator, input);
    if (input->constant)
        return SPVLTO_REASON_CONSTANT;
    input->constant = is_read_in_entry_point ? uniform_for(propagator, input) : NULL;
    if (input->constant)
        return SPVLTO_REASON_MOVED;
    struct io_slot *twin = find_twin(propagator, input);
    if (twin) {
        input->stand_in = twin;
        return SPVLTO_REASON_DUPLICATE;
    }
    return SPVLTO_REASON_UNREAD;
}

static void record_outcome(const struct io_slot *input, spvlto_reason reason)
{
    struct io_outcome *outcome = &input->source->outcome;
    outcome->reason = reason;
    if (reason == SPVLTO_REASON_CONSTANT)
        ir_constant_bits(input->constant, 0, &outcome->bits);
    if (reason == SPVLTO_REASON_DUPLICATE)
        outcome->twin = input->stand_in->source;
}

static bool find_replacements(struct propagator *propagator, struct io_variable *variable,
                              const struct ir_variable_uses *uses)
{
    bool is_read_in_entry_point =
        !uses->in_several_functions && uses->function == propagator->consumer->module->entry;
    bool found = false;
    for (uint32_t i = 0; i < variable->slot_count; i++) {
        struct io_slot *input = &variable->slots[i];
        input->stand_in = input->needed[IO_OBSERVED] ? input : NULL;
        input->constant = NULL;
        if (!is_candidate(input) ||
            (propagator->level == PROPAGATE_WRITTEN && input->source->outcome.is_unwritten))
            continue;
        if (input->needed[IO_EXACT]) {
            const struct written_scalar *only = only_scalar_of_output(value_of(propagator, input));
            input->source->outcome.is_held_exact = only && ir_is_constant(only->value);
            continue;
        }
        spvlto_reason reason = find_replacement(propagator, input, is_read_in_entry_point);
        if (reason == SPVLTO_REASON_UNREAD)
            continue;
        if (input->source->needed[IO_OBSERVED])
            record_outcome(input, reason);
        found = true;
    }
    return found;
}

bool propagate_varyings(struct stage *producer, struct stage *consumer, enum propagation level)
{
    bool may_move_code = level == PROPAGATE_AND_MOVE_CODE;
    struct ir_module *module = consumer->shader.module;
    struct propagator propagator = {&producer->shader, &consumer->shader, level,
                                    .values = find_output_values(&producer->shader)};
    propagator.sent = IR_TABLE(producer->shader.module, const struct sent_input *);
    struct ir_uses uses = ir_find_uses(module);
    if (may_move_code)
        propagator.uniforms = survey_uniforms(consumer, producer);
    bool changed = false;
    for (uint32_t i = 0; i < consumer->shader.inputs.variable_count; i++) {
        struct io_variable *variable = &consumer->shader.inputs.variables[i];
        const struct ir_variable_uses *own = ir_uses_of(&uses, variable->inst);
        if (own && can_rewire(module, variable, own) &&
            find_replacements(&propagator, variable, own)) {
            rewire(module, variable, own);
            changed = true;
        }
    }
    ir_arena_reset(module->scratch);
    return changed ||
           (may_move_code && !producer->given.shared && move_code_upstream(producer, consumer));
}
