#include "link/propagate.h"

#include "ir/constants.h"
#include "link/classes.h"
#include "passes/output_values.h"
#include "passes/rewire.h"

struct propagator {
    struct shader *producer, *consumer;
    const struct output_value *values;
    IR_ARRAY(struct io_slot *) sent; /* the inputs that stay, and may stand in for later ones */
};

static const struct output_value *value_of(const struct propagator *propagator,
                                           const struct io_slot *input)
{
    return &propagator->values[input->source->index];
}

static bool is_finite(const struct ir_inst *type, uint64_t bits)
{
    uint32_t width = ir_bit_width(type);
    uint32_t fraction_bits = width == 16 ? 10 : width == 32 ? 23 : 52;
    return type->op != SpvOpTypeFloat || ir_truncate(~bits, width - 1) >> fraction_bits != 0;
}

/* In the consumer's module. */
static struct ir_inst *constant_for(const struct propagator *propagator,
                                    const struct io_slot *input)
{
    struct ir_module *consumer = propagator->consumer->module;
    const struct ir_inst *constant = constant_of_output(propagator->producer->module, input->source,
                                                        value_of(propagator, input));
    bool is_interpolated =
        consumer->stage == SPVLTO_STAGE_FRAGMENT && !(input->qualifiers & IO_FLAT);
    uint64_t bits = 0;
    if (!constant || !ir_can_invent(input->type) || !ir_constant_bits(constant, 0, &bits) ||
        (is_interpolated && !is_finite(constant->type, bits)))
        return NULL;
    return ir_scalar_constant(consumer, ir_scalar_type(input->type), bits);
}

static struct io_slot *twin_of(const struct propagator *propagator, const struct io_slot *input)
{
    for (uint32_t i = 0; i < propagator->sent.count; i++) {
        struct io_slot *other = propagator->sent.at[i];
        if (outputs_are_equal(value_of(propagator, input), value_of(propagator, other)) &&
            same_class(propagator->consumer, input, other))
            return other;
    }
    return NULL;
}

static bool is_candidate(const struct io_slot *input)
{
    return input->source && input->builtin == IR_NONE && input->needed[IO_OBSERVED] &&
           !input->needed[IO_EXACT] && !(input->qualifiers & (IO_SAMPLE | IO_SPECIAL)) &&
           !(input->source->qualifiers & IO_SPECIAL);
}

static bool find_replacements(struct propagator *propagator, struct io_variable *variable)
{
    bool found = false;
    for (uint32_t i = 0; i < variable->slot_count; i++) {
        struct io_slot *input = &variable->slots[i];
        input->stand_in = input->needed[IO_OBSERVED] ? input : NULL;
        input->constant = is_candidate(input) ? constant_for(propagator, input) : NULL;
        if (!is_candidate(input))
            continue;
        struct io_slot *twin = input->constant ? NULL : twin_of(propagator, input);
        if (!input->constant && !twin) {
            IR_PUSH(propagator->consumer->module->scratch, propagator->sent, input);
            continue;
        }
        input->stand_in = twin;
        if (input->source->needed[IO_OBSERVED])
            input->source->reason = twin ? SPVLTO_REASON_DUPLICATE : SPVLTO_REASON_CONSTANT;
        found = true;
    }
    return found;
}

bool propagate_varyings(struct stage *producer, struct stage *consumer, bool may_move_code)
{
    (void)may_move_code;
    struct ir_module *module = consumer->shader.module;
    struct propagator propagator = {&producer->shader, &consumer->shader,
                                    .values = find_output_values(&producer->shader)};
    struct ir_uses uses = ir_find_uses(module);
    bool changed = false;
    for (uint32_t i = 0; i < consumer->shader.inputs.variable_count; i++) {
        struct io_variable *variable = &consumer->shader.inputs.variables[i];
        const struct ir_variable_uses *own = ir_uses_of(&uses, variable->inst);
        if (own && can_rewire(module, variable, own) && find_replacements(&propagator, variable)) {
            rewire(module, variable, own);
            changed = true;
        }
    }
    ir_arena_reset(module->scratch);
    return changed;
}
