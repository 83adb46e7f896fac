#include "link/fates.h"

#include <math.h>

#include "ir/constants.h"

static double half_value(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 31);
    double fraction = (double)(bits & 1023);
    double magnitude = exponent == 0   ? ldexp(fraction, -24)
                       : exponent < 31 ? ldexp(fraction + 1024, exponent - 25)
                       : fraction == 0 ? INFINITY
                                       : NAN;
    return bits >> 15 ? -magnitude : magnitude;
}

static double real_value(uint64_t bits, uint32_t width)
{
    double wide = 0;
    float single = 0;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
    return width == 64 ? wide : width == 32 ? single : half_value(bits);
}

spvlto_constant constant_of_bits(const struct ir_inst *type, uint64_t bits)
{
    uint32_t width = ir_bit_width(type);
    if (type->op == SpvOpTypeFloat)
        return (spvlto_constant){.type = SPVLTO_CONSTANT_REAL,
                                 .value.real = real_value(bits, width)};
    if (!type->literals[1] && bits > INT64_MAX)
        return (spvlto_constant){.type = SPVLTO_CONSTANT_REAL, .value.real = (double)bits};
    return (spvlto_constant){.type = SPVLTO_CONSTANT_INTEGER,
                             .value.integer =
                                 type->literals[1] ? ir_sign_extend(bits, width) : (int64_t)bits};
}

static spvlto_fate fate_of(const struct io_slot *output)
{
    const struct io_variable *variable = output->variable;
    const struct io_slot *place = variable->moves            ? output->stand_in
                                  : io_is_declared(variable) ? output
                                                             : NULL;
    spvlto_fate fate = {
        .location = output->location,
        .component = output->component,
        .width = io_slot_width(output),
        .patch = output->qualifiers & IO_PATCH,
        .is_live = place && output->needed[IO_OBSERVED],
        .is_recomputed = output->outcome.is_recomputed,
        .has_place = place != NULL,
        .new_location = place ? place->location : 0,
        .new_component = place ? place->component : 0,
        .reason = output->outcome.reason,
    };
    if (!fate.is_live && fate.reason == SPVLTO_REASON_CONSTANT)
        fate.value = constant_of_bits(ir_scalar_type(output->type), output->outcome.bits);
    return fate;
}

void list_fates(struct ir_arena *arena, const struct stage *stage, struct stage_result *result)
{
    const struct io_interface *outputs = &stage->shader.outputs;
    struct io_slot *const *slots = outputs->slots.at;
    uint32_t *positions = IR_NEW(&arena->context->scratch, uint32_t, outputs->slots.count);
    for (uint32_t i = 0; i < outputs->slots.count; i++) {
        positions[i] = result->fates.count;
        if (slots[i]->builtin != IR_NONE)
            continue;
        spvlto_fate fate = fate_of(slots[i]);
        bool continues = result->fates.count && slots[i - 1]->builtin == IR_NONE &&
                         slots[i - 1]->variable == slots[i]->variable &&
                         slots[i - 1]->member == slots[i]->member;
        fate.name =
            continues ? result->fates.at[positions[i] - 1].name : io_slot_name(arena, slots[i]);
        fate.continues_vector = continues && slots[i - 1]->location == fate.location;
        IR_PUSH(arena, result->fates, fate);
    }
    for (uint32_t i = 0; i < outputs->slots.count; i++)
        if (slots[i]->outcome.twin)
            result->fates.at[positions[i]].twin =
                &result->fates.at[positions[slots[i]->outcome.twin->index]];
}
