#include "facts/unused.h"

#include <stdlib.h>

#include "ir/pointers.h"

/* The place of the push constants, which have neither set nor binding. */
#define PUSH_CONSTANTS UINT64_MAX

/* A declaration, and the attribute or resource that it names. */
struct declaration {
    uint64_t place;
    uint32_t order;
    const struct ir_inst *variable;
};

typedef IR_ARRAY(struct declaration) declaration_array;

/* Of those at one place, the used ones come first, and then the others that were written. */
static int compare_declarations(const void *left_pointer, const void *right_pointer)
{
    const struct declaration *left = left_pointer;
    const struct declaration *right = right_pointer;
    uint32_t differing = left->variable->flags ^ right->variable->flags;
    if (left->place != right->place)
        return left->place < right->place ? -1 : 1;
    if (differing & IR_USED)
        return left->variable->flags & IR_USED ? -1 : 1;
    if (differing & IR_WRITTEN)
        return left->variable->flags & IR_WRITTEN ? -1 : 1;
    return (left->order > right->order) - (left->order < right->order);
}

static void declare(struct linker *linker, declaration_array *all, uint64_t place,
                    const struct ir_inst *variable)
{
    IR_PUSH(&linker->context.scratch, *all, ((struct declaration){place, all->count, variable}));
}

static void list_unused_places(struct linker *linker, declaration_array all, bool are_resources)
{
    struct ir_arena *arena = &linker->output.arena;
    if (all.count)
        qsort(all.at, all.count, sizeof *all.at, compare_declarations);
    for (uint32_t i = 0; i < all.count; i++) {
        const struct declaration *first = &all.at[i];
        if ((i > 0 && first[-1].place == first->place) || (first->variable->flags & IR_USED))
            continue;
        spvlto_unused unused = {
            .name = ir_variable_name(arena, first->variable),
            .is_binding = are_resources && first->place != PUSH_CONSTANTS,
            .set = (uint32_t)(first->place >> 32),
            .index = (uint32_t)first->place,
            .is_push_constants = first->place == PUSH_CONSTANTS,
            .is_kept = first->variable->flags & IR_WRITTEN,
        };
        IR_PUSH(arena, linker->output.unused, unused);
    }
}

static declaration_array find_attributes(struct linker *linker)
{
    declaration_array all = {0};
    const struct stage *end = linker->stages + linker->stage_count;
    for (const struct stage *stage = linker->stages;
         stage < end && stage->kind == linker->stages->kind; stage++) {
        const struct io_interface *inputs = &stage->shader.inputs;
        for (uint32_t i = 0; i < inputs->slots.count && !inputs->open; i++)
            if (inputs->slots.at[i]->builtin == IR_NONE)
                declare(linker, &all, inputs->slots.at[i]->location,
                        inputs->slots.at[i]->variable->inst);
    }
    return all;
}

/* Whether only another entry point of the stage's module, or none of them, has a use for it. */
static bool is_foreign(const struct stage *stage, uint32_t index)
{
    const struct original *original = &stage->original;
    return index < original->variable_count && !original->is_own[index] &&
           !(stage->shader.module->variables.at[index]->flags & IR_USED);
}

static declaration_array find_resources(struct linker *linker)
{
    declaration_array all = {0};
    for (size_t i = 0; i < linker->stage_count; i++) {
        const struct ir_module *module = linker->stages[i].shader.module;
        if (!module)
            return (declaration_array){0};
        for (uint32_t j = 0; j < module->variables.count; j++) {
            const struct ir_inst *variable = module->variables.at[j];
            if (is_foreign(&linker->stages[i], j))
                continue;
            uint64_t set = ir_decoration(variable, IR_NONE, SpvDecorationDescriptorSet);
            uint32_t binding = ir_decoration(variable, IR_NONE, SpvDecorationBinding);
            if (ir_storage_of(variable) == SpvStorageClassPushConstant)
                declare(linker, &all, PUSH_CONSTANTS, variable);
            else if (binding != IR_NONE && set != IR_NONE)
                declare(linker, &all, set << 32 | binding, variable);
        }
    }
    return all;
}

void list_unused(struct linker *linker)
{
    list_unused_places(linker, find_attributes(linker), false);
    list_unused_places(linker, find_resources(linker), true);
}
