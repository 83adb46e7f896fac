#include "facts/fates.h"

#include "facts/public_constant.h"
#include "ir/types.h"

static spvlto_fate fate_of(const struct io_slot *output, const struct outcome *outcome)
{
    const struct io_variable *variable = output->variable;
    bool stays = !outcome->is_replaced && io_is_declared(variable);
    bool has_place = stays || outcome->has_new_place;
    spvlto_fate fate = {
        .location = output->location,
        .component = output->component,
        .width = io_slot_width(output),
        .patch = output->qualifiers & IO_PATCH,
        .is_live = has_place && io_is_needed(output, IO_OBSERVED),
        .is_recomputed = outcome->is_recomputed,
        .has_place = has_place,
        .new_location = stays ? output->location : outcome->new_location,
        .new_component = stays ? output->component : outcome->new_component,
        .reason = outcome->reason,
        .is_unwritten = outcome->is_unwritten,
        .is_left_alone =
            (outcome->obstacle && io_is_declared(variable)) || outcome->is_exact_constant,
        .lane = output->lane,
        .lane_count = ir_vector_size(output->type),
    };
    if (!fate.is_live && fate.reason == SPVLTO_REASON_CONSTANT)
        fate.value = constant_of_bits(ir_scalar_type(output->type), outcome->bits);
    return fate;
}

void list_fates(struct ir_arena *arena, const struct stage *stage, struct stage_result *result)
{
    const struct io_interface *outputs = &stage->shader.outputs;
    const struct io_slot *const *slots = outputs->slots.at;
    const struct outcome *outcomes = boundary_after(stage)->outcomes;
    uint32_t *positions = IR_NEW(&arena->context->scratch, uint32_t, outputs->slots.count);
    for (uint32_t i = 0; i < outputs->slots.count; i++) {
        positions[i] = result->fates.count;
        if (slots[i]->builtin != IR_NONE)
            continue;
        spvlto_fate fate = fate_of(slots[i], &outcomes[i]);
        bool continues = result->fates.count && slots[i - 1]->builtin == IR_NONE &&
                         slots[i - 1]->variable == slots[i]->variable &&
                         slots[i - 1]->member == slots[i]->member;
        fate.name =
            continues ? result->fates.at[positions[i] - 1].name : io_slot_name(arena, slots[i]);
        fate.continues_vector = continues && slots[i - 1]->location == fate.location;
        IR_PUSH(arena, result->fates, fate);
    }
    for (uint32_t i = 0; i < outputs->slots.count; i++)
        if (outcomes[i].twin)
            result->fates.at[positions[i]].twin =
                &result->fates.at[positions[outcomes[i].twin->index]];
}
