#include "facts/eliminations.h"

#include "ir/grammar.h"

static bool same_output(const struct io_slot *a, const struct io_slot *b)
{
    return a->variable == b->variable && a->member == b->member && a->builtin == b->builtin &&
           (a->builtin != IR_NONE || a->location == b->location);
}

/* `slots` are those of one builtin. */
static bool has_lost_builtin(const struct stage *stage, const bool *still_written,
                             const struct io_slot *const *slots, uint32_t count)
{
    bool was_written = false;
    for (uint32_t i = 0; i < count; i++) {
        if (io_is_needed(slots[i], IO_OBSERVED) ||
            (still_written[slots[i]->index] && io_is_declared(slots[i]->variable)))
            return false;
        was_written |= stage->written_builtins[slots[i]->index];
    }
    return was_written;
}

static uint32_t components_of(const struct io_slot *slot)
{
    return ((1U << io_slot_width(slot)) - 1) << slot->component;
}

/* A colour output that is declared only for reflection is no longer written. */
static bool stays_in_place(const struct stage *stage, const struct io_variable *variable)
{
    if (stage->kind != SPVLTO_STAGE_FRAGMENT)
        return !outcome_of(boundary_after(stage), variable->slots)->is_replaced &&
               io_is_declared(variable);
    for (uint32_t i = 0; i < variable->slot_count; i++)
        if (io_is_needed(&variable->slots[i], IO_OBSERVED))
            return true;
    return variable->used;
}

/* `slots` are those of one location of one user output. */
static void list_location(struct ir_arena *arena, const struct stage *stage,
                          const struct io_slot *const *slots, uint32_t count,
                          struct stage_result *result)
{
    const char *name = io_slot_name(arena, slots[0]);
    uint32_t lost[SPVLTO_REASON_MOVED + 1] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const struct io_slot *slot = slots[i];
        const struct outcome *outcome = outcome_of(boundary_after(stage), slot);
        if (outcome->has_new_place)
            IR_PUSH(arena, result->placements,
                    ((spvlto_placement){name, slot->location, slot->component,
                                        outcome->new_location, outcome->new_component}));
        else
            lost[outcome->reason] |= components_of(slot);
    }
    for (int reason = 0; reason <= SPVLTO_REASON_MOVED; reason++)
        if (lost[reason])
            IR_PUSH(arena, result->eliminations,
                    ((spvlto_elimination){.name = name,
                                          .location = slots[0]->location,
                                          .components = lost[reason],
                                          .reason = (spvlto_reason)reason,
                                          .patch = slots[0]->qualifiers & IO_PATCH}));
}

/* How many slots from `first` on belong to one builtin, or to one location of one output. */
static uint32_t count_alike(const struct io_interface *outputs, uint32_t first)
{
    uint32_t end = first + 1;
    while (end < outputs->slots.count &&
           same_output(outputs->slots.at[first], outputs->slots.at[end]))
        end++;
    return end - first;
}

void list_changes(struct ir_arena *arena, const struct stage *stage, const bool *still_written,
                  struct stage_result *result)
{
    const struct io_interface *outputs = &stage->shader.outputs;
    for (uint32_t first = 0, count = 0; first < outputs->slots.count; first += count) {
        const struct io_slot *const *slots = outputs->slots.at + first;
        count = count_alike(outputs, first);
        bool is_builtin = slots[0]->builtin != IR_NONE;
        if (!is_builtin && !stays_in_place(stage, slots[0]->variable))
            list_location(arena, stage, slots, count, result);
        else if (is_builtin && has_lost_builtin(stage, still_written, slots, count))
            IR_PUSH(arena, result->eliminations,
                    (spvlto_elimination){.builtin = ir_builtin_name(slots[0]->builtin)});
    }
}

void list_live_outputs(struct ir_arena *arena, const struct stage *stage, const bool *written,
                       struct stage_result *result)
{
    const struct io_interface *outputs = &stage->shader.outputs;
    for (uint32_t first = 0, count = 0; first < outputs->slots.count; first += count) {
        const struct io_slot *const *slots = outputs->slots.at + first;
        uint32_t live = 0;
        count = count_alike(outputs, first);
        for (uint32_t i = 0; i < count; i++)
            if (io_is_needed(slots[i], IO_OBSERVED))
                live |= slots[i]->builtin == IR_NONE ? components_of(slots[i])
                                                     : written[slots[i]->index];
        if (!live)
            continue;
        spvlto_live_output output = {.patch = slots[0]->qualifiers & IO_PATCH};
        if (slots[0]->builtin == IR_NONE) {
            output.name = io_slot_name(arena, slots[0]);
            output.location = slots[0]->location;
            output.components = live;
        } else {
            output.builtin = ir_builtin_name(slots[0]->builtin);
        }
        IR_PUSH(arena, result->live_outputs, output);
    }
}
