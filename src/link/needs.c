#include "link/needs.h"

uint8_t needs_of(const struct io_slot *slot)
{
    return (uint8_t)((io_is_needed(slot, IO_OBSERVED) ? NEED_OBSERVED : 0) |
                     (io_is_needed(slot, IO_EXACT) ? NEED_EXACT : 0) |
                     (slot->variable->inst->flags & IR_PINNED ? NEED_DECLARED : 0) |
                     (slot->variable->fixed ? NEED_FIXED : 0));
}

void add_needs(const struct io_slot *output, uint8_t needs)
{
    if (needs & NEED_OBSERVED)
        io_set_needed(output, IO_OBSERVED, true);
    if (needs & NEED_EXACT)
        io_set_needed(output, IO_EXACT, true);
    output->variable->inst->flags |= needs & NEED_DECLARED ? IR_PINNED : 0;
    output->variable->fixed |= (needs & NEED_FIXED) != 0;
}

bool remember_needs(struct stage *stage)
{
    const struct io_interface *outputs = &stage->shader.outputs;
    bool changed = stage->need_count != outputs->slots.count;
    if (changed)
        stage->needs = IR_NEW(stage->shader.module->arena, uint8_t, outputs->slots.count);
    stage->need_count = outputs->slots.count;
    for (uint32_t i = 0; i < outputs->slots.count; i++) {
        uint8_t needs = needs_of(outputs->slots.at[i]);
        changed |= stage->needs[i] != needs;
        stage->needs[i] = needs;
    }
    return changed;
}

void export_needs(struct linker *linker, const struct stage *stage)
{
    const struct io_interface *outputs = &stage->shader.outputs;
    uint8_t *needs = IR_NEW(&linker->output.arena, uint8_t, outputs->slots.count);
    for (uint32_t i = 0; i < outputs->slots.count; i++)
        needs[i] = needs_of(outputs->slots.at[i]);
    spvlto_result *result = &result_of(linker, stage)->result;
    result->needs = needs;
    result->need_count = outputs->slots.count;
}

void import_needs(struct linker *linker, struct stage *stage)
{
    const struct io_interface *outputs = &stage->shader.outputs;
    const uint8_t *needs = stage->given.shared_needs;
    bool covers = stage->given.shared_need_count == outputs->slots.count;
    for (uint32_t i = 0; covers && i < outputs->slots.count; i++)
        covers = !(needs_of(outputs->slots.at[i]) & ~needs[i]);
    if (!covers)
        ir_fail(blame(linker, stage), SPVLTO_ERROR_INVALID_ARGUMENT, SPVLTO_NO_WORD,
                "the shared needs lack something that this pipeline needs; merge in those that "
                "spvlto_find_liveness() gives for it");

    for (uint32_t i = 0; i < outputs->slots.count; i++)
        add_needs(outputs->slots.at[i], needs[i]);
}
