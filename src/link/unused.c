#include "link/unused.h"

#include <stdlib.h>

/* A declaration, and the attribute or binding that it names. */
struct declaration {
    uint64_t place;
    uint32_t order;
    const struct ir_inst *variable;
};

typedef IR_ARRAY(struct declaration) declaration_array;

/* Of those at one place, the ones that were written come first. */
static int compare_declarations(const void *left_pointer, const void *right_pointer)
{
    const struct declaration *left = left_pointer;
    const struct declaration *right = right_pointer;
    if (left->place != right->place)
        return left->place < right->place ? -1 : 1;
    if ((left->variable->flags ^ right->variable->flags) & IR_WRITTEN)
        return left->variable->flags & IR_WRITTEN ? -1 : 1;
    return (left->order > right->order) - (left->order < right->order);
}

static void declare(struct linker *linker, declaration_array *all, uint64_t place,
                    const struct ir_inst *variable)
{
    IR_PUSH(&linker->context.scratch, *all, ((struct declaration){place, all->count, variable}));
}

static void list_unwritten(struct linker *linker, declaration_array all, bool are_bindings)
{
    struct ir_arena *arena = &linker->output.arena;
    if (all.count)
        qsort(all.at, all.count, sizeof *all.at, compare_declarations);
    for (uint32_t i = 0; i < all.count; i++) {
        const struct declaration *first = &all.at[i];
        if ((i > 0 && first[-1].place == first->place) || (first->variable->flags & IR_WRITTEN))
            continue;
        spvlto_unused unused = {ir_variable_name(arena, first->variable), are_bindings,
                                (uint32_t)(first->place >> 32), (uint32_t)first->place};
        IR_PUSH(arena, linker->output.unused, unused);
    }
}

static declaration_array find_attributes(struct linker *linker)
{
    const struct io_interface *inputs = &linker->stages[0].shader.inputs;
    declaration_array all = {0};
    for (uint32_t i = 0; i < inputs->slots.count && !inputs->open; i++)
        if (inputs->slots.at[i]->builtin == IR_NONE)
            declare(linker, &all, inputs->slots.at[i]->location,
                    inputs->slots.at[i]->variable->inst);
    return all;
}

static declaration_array find_bindings(struct linker *linker)
{
    declaration_array all = {0};
    for (size_t i = 0; i < linker->stage_count; i++) {
        const struct ir_module *module = linker->stages[i].shader.module;
        if (!module)
            return (declaration_array){0};
        for (uint32_t j = 0; j < module->variables.count; j++) {
            const struct ir_inst *variable = module->variables.at[j];
            uint64_t set = ir_decoration(variable, IR_NONE, SpvDecorationDescriptorSet);
            uint32_t binding = ir_decoration(variable, IR_NONE, SpvDecorationBinding);
            if (binding != IR_NONE && set != IR_NONE)
                declare(linker, &all, set << 32 | binding, variable);
        }
    }
    return all;
}

void list_unused(struct linker *linker)
{
    list_unwritten(linker, find_attributes(linker), false);
    list_unwritten(linker, find_bindings(linker), true);
}
