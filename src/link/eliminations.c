#include "link/eliminations.h"

#include "ir/grammar.h"
#include "ir/uses.h"
#include "liveness/footprint.h"

static bool is_spare_builtin(const struct io_slot *slot)
{
    return slot->builtin != IR_NONE && !slot->needed[IO_OBSERVED];
}

static struct footprint find_stores(struct ir_module *module, const struct io_variable *output,
                                    const struct ir_variable_uses *uses)
{
    struct footprint stored = footprint_new(module, output->type, output->per_vertex);
    struct ir_path path = {.root = output->inst};
    if (output->inst->arg_count || (uses && uses->escapes))
        footprint_mark(&stored, &path, IR_ALL_LANES);
    for (uint32_t i = 0; uses && i < uses->accesses.count; i++) {
        if (uses->accesses.at[i]->op == SpvOpStore) {
            ir_trace(module, ir_arg(uses->accesses.at[i], 0), &path);
            footprint_mark(&stored, &path, IR_ALL_LANES);
        }
    }
    return stored;
}

const bool *find_written_builtins(const struct shader *shader)
{
    struct ir_module *module = shader->module;
    bool *written = IR_NEW(module->arena, bool, shader->outputs.slots.count);
    struct ir_uses uses = {0};
    struct footprint stored = {0};
    const struct io_variable *current = NULL;
    for (uint32_t i = 0; i < shader->outputs.slots.count; i++) {
        const struct io_slot *slot = shader->outputs.slots.at[i];
        if (!is_spare_builtin(slot))
            continue;
        if (!current)
            uses = ir_find_uses(module);
        if (!current || current != slot->variable)
            stored = find_stores(module, slot->variable, ir_uses_of(&uses, slot->variable->inst));
        current = slot->variable;
        written[i] = stored.marked[slot - slot->variable->slots];
    }
    return written;
}

static bool same_output(const struct io_slot *a, const struct io_slot *b)
{
    return a->variable == b->variable && a->member == b->member && a->builtin == b->builtin &&
           (a->builtin != IR_NONE || a->location == b->location);
}

void list_eliminations(struct ir_arena *arena, const struct shader *shader, const bool *written,
                       struct stage_result *result)
{
    struct io_slot *const *slots = shader->outputs.slots.at;
    const bool *still_written = find_written_builtins(shader);
    for (uint32_t first = 0, end = 0; first < shader->outputs.slots.count; first = end) {
        const struct io_slot *slot = slots[first];
        uint32_t components = 0;
        bool was_written = false;
        bool stays = false;
        for (; end < shader->outputs.slots.count && same_output(slot, slots[end]); end++) {
            components |= ((1U << io_slot_width(slots[end])) - 1) << slots[end]->component;
            was_written |= written[end];
            stays |= slots[end]->needed[IO_OBSERVED] ||
                     (still_written[end] && io_is_declared(slot->variable));
        }
        spvlto_elimination entry = {.reason = SPVLTO_REASON_UNREAD};
        if (slot->builtin == IR_NONE && !io_is_declared(slot->variable)) {
            entry.name = io_slot_name(arena, slot);
            entry.location = slot->location;
            entry.components = components;
        } else if (was_written && !stays) {
            entry.builtin = ir_builtin_name(slot->builtin);
        } else {
            continue;
        }
        IR_PUSH(arena, result->eliminations, entry);
    }
}
