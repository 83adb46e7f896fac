/* Copies single instructions. */
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/intern.h"
#include "ir/notes.h"
#include "passes/specialize/specializer.h"

/* Only a list that mentions an instruction needs a copy. */
static void translate_notes(struct specializer *specializer, struct ir_note **list)
{
    const struct ir_note *mention = *list;
    while (mention && !mention->value)
        mention = mention->next;
    for (; mention && *list; list = &(*list)->next) {
        struct ir_note *note = ir_reserve(specializer->module->arena, sizeof *note);
        *note = **list;
        note->value = note->value ? value_for(specializer, note->value) : NULL;
        *list = note;
    }
}

bool translate_operands(struct specializer *specializer, struct ir_inst *copy)
{
    struct ir_inst *const *args = copy->args;
    const uint32_t *literals = copy->literals;
    uint32_t new_traits = 0;
    copy->args = ir_reserve(specializer->module->arena, copy->arg_count * sizeof *args +
                                                            copy->literal_count * sizeof *literals);
    copy->literals = (uint32_t *)(copy->args + copy->arg_count);
    for (uint32_t i = 0; i < copy->arg_count; i++) {
        copy->args[i] = value_for(specializer, args[i]);
        new_traits |= copy->args[i]->traits & ~args[i]->traits;
    }
    for (uint32_t i = 0; i < copy->literal_count; i++)
        copy->literals[i] = literals[i];
    if (copy->type)
        copy->type = value_for(specializer, copy->type);
    if (copy->flags & IR_DECORATED)
        translate_notes(specializer, &copy->notes);
    return new_traits & OP_CONSTANT;
}

static struct ir_inst *copy_into_locals(struct specializer *specializer,
                                        const struct ir_inst *generic, struct ir_function *function)
{
    struct ir_inst *copy = start_copy(specializer, generic);
    copy->block = function->locals;
    translate_operands(specializer, copy);
    return copy;
}

/* Copies all but the blocks, which wait for copy_body(). */
static struct ir_inst *begin_function(struct specializer *specializer,
                                      const struct ir_function *generic)
{
    struct ir_module *module = specializer->module;
    struct ir_function *function = IR_NEW(module->arena, struct ir_function, 1);
    function->module = module;
    function->other_entry_points = generic->other_entry_points;
    function->is_callback = generic->is_callback;
    function->locals = ir_new_block(function);
    function->definition = copy_into_locals(specializer, generic->definition, function);
    for (uint32_t i = 0; i < generic->parameters.count; i++)
        IR_PUSH(module->arena, function->parameters,
                copy_into_locals(specializer, generic->parameters.at[i], function));
    IR_EACH_INST (variable, generic->locals)
        ir_insert(function->locals, NULL, copy_into_locals(specializer, variable, function));
    IR_PUSH(module->arena, module->functions, function);
    IR_PUSH(module->scratch, specializer->reached, generic);
    return function->definition;
}

struct ir_inst *copy_on_demand(struct specializer *specializer, const struct ir_inst *generic)
{
    if (generic->op == SpvOpFunction)
        return begin_function(specializer, generic->block->function);
    if (generic->block)
        return NULL;
    struct ir_inst *copy = start_copy(specializer, generic);
    translate_operands(specializer, copy);
    if (ir_is_constant_or_undef(copy))
        specializer->copies[generic->id] = ir_adopt(specializer->module, copy);
    return specializer->copies[generic->id];
}
