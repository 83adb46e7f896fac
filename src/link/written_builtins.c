#include "link/written_builtins.h"

#include "analysis/uses.h"
#include "liveness/footprint.h"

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

static const bool *find_written(const struct shader *shader, bool of_builtins, bool needed_too)
{
    struct ir_module *module = shader->module;
    bool *written = IR_NEW(module->arena, bool, shader->outputs.slots.count);
    struct ir_uses uses = {0};
    struct footprint stored = {0};
    const struct io_variable *current = NULL;
    for (uint32_t i = 0; i < shader->outputs.slots.count; i++) {
        const struct io_slot *slot = shader->outputs.slots.at[i];
        if ((slot->builtin != IR_NONE) != of_builtins ||
            (io_is_needed(slot, IO_OBSERVED) && !needed_too))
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

const bool *find_written_builtins(const struct shader *shader, bool needed_too)
{
    return find_written(shader, true, needed_too);
}

const bool *find_written_varyings(const struct shader *shader)
{
    return find_written(shader, false, true);
}
