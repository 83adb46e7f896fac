/* Copies the declarations, and then the functions that the entry point still reaches. */
#include "passes/specialize/specialize.h"

#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/intern.h"
#include "passes/specialize/specializer.h"

static const bool *find_interned(const struct ir_module *generic, struct ir_arena *scratch)
{
    bool *is_interned = IR_NEW(scratch, bool, generic->id_count);
    for (uint32_t i = 0; i < generic->interned_capacity; i++)
        if (generic->interned[i])
            is_interned[generic->interned[i]->id] = true;
    return is_interned;
}

static void copy_global(struct specializer *specializer, const struct ir_inst *generic,
                        bool is_interned, const struct ir_spec_value **values)
{
    struct ir_module *module = specializer->module;
    struct ir_inst *copy = specializer->copies[generic->id];
    translate_operands(specializer, copy);
    struct ir_inst *equal = is_interned ? ir_adopt(module, copy) : ir_bake(module, copy, values);
    if (equal && equal != copy)
        specializer->copies[generic->id] = copy->replacement = equal;
    if (equal)
        return;
    IR_PUSH(module->arena, module->globals, copy);
    if (ir_is_variable(copy))
        IR_PUSH(module->arena, module->variables, copy);
}

/* A global may name a later one, so all are begun before the first is translated. */
static void copy_globals(struct specializer *specializer, const struct ir_module *generic,
                         const struct ir_spec_value *values)
{
    struct ir_arena *scratch = specializer->module->scratch;
    const bool *is_interned = find_interned(generic, scratch);
    IR_ARRAY(const struct ir_inst *) begun = {0};
    for (uint32_t i = 0; i < generic->globals.count; i++) {
        const struct ir_inst *global = generic->globals.at[i];
        if (is_interned[global->id] && ir_is_constant_or_undef(global))
            continue; /* left to copy_on_demand() */
        start_copy(specializer, global);
        IR_PUSH(scratch, begun, global);
    }
    for (uint32_t i = 0; i < generic->debug_info.count; i++)
        IR_PUSH(specializer->module->arena, specializer->module->debug_info,
                start_copy(specializer, generic->debug_info.at[i]));

    for (uint32_t i = 0; i < begun.count; i++)
        copy_global(specializer, begun.at[i], is_interned[begun.at[i]->id], &values);
    for (uint32_t i = 0; i < generic->debug_info.count; i++)
        translate_operands(specializer, specializer->module->debug_info.at[i]);
}

static struct ir_inst *value_or_null(struct specializer *specializer, struct ir_inst *generic)
{
    return generic ? value_for(specializer, generic) : NULL;
}

static ir_inst_array values_for(struct specializer *specializer, const ir_inst_array *generic)
{
    ir_inst_array copies = {0};
    for (uint32_t i = 0; i < generic->count; i++)
        IR_PUSH(specializer->module->arena, copies, value_for(specializer, generic->at[i]));
    return copies;
}

static void copy_other_declarations(struct specializer *specializer,
                                    const struct ir_module *generic)
{
    struct ir_module *module = specializer->module;
    module->modes = values_for(specializer, &generic->modes);
    module->sources = values_for(specializer, &generic->sources);
    module->glsl_import = value_or_null(specializer, generic->glsl_import);
    module->debug_import = value_or_null(specializer, generic->debug_import);
    for (uint32_t i = 0; i < IR_AMD_SET_COUNT; i++)
        module->amd_imports[i] = value_or_null(specializer, generic->amd_imports[i]);
    for (uint32_t i = 0; i < generic->features.count; i++)
        IR_PUSH(module->arena, module->features, generic->features.at[i]);
    for (uint32_t i = 0; i < generic->origins.count; i++) {
        struct ir_origin origin = {value_or_null(specializer, generic->origins.at[i].line),
                                   value_or_null(specializer, generic->origins.at[i].scope)};
        IR_PUSH(module->arena, module->origins, origin);
    }
}

/* Keeps what is known of the module as a whole. */
static struct ir_module *empty_module_like(struct ir_context *context,
                                           const struct ir_module *generic)
{
    struct ir_module *module = ir_reserve(&context->lasting, sizeof *module);
    *module = *generic;
    module->context = context;
    module->arena = &context->lasting;
    module->scratch = &context->scratch;
    module->id_count = module->interned_count = module->interned_capacity = 0;
    module->interned = NULL;
    module->globals = module->variables = module->debug_info = (ir_inst_array){0};
    module->features = module->file_ids = (ir_word_array){0};
    memset(&module->origins, 0, sizeof module->origins);
    memset(&module->functions, 0, sizeof module->functions);
    return module;
}

struct ir_module *specialize(struct ir_context *context, const struct ir_module *generic,
                             const struct ir_spec_value *values)
{
    struct ir_module *module = empty_module_like(context, generic);
    struct specializer specializer = {
        module, .copies = IR_NEW(module->scratch, struct ir_inst *, generic->id_count)};
    copy_globals(&specializer, generic, values);
    copy_other_declarations(&specializer, generic);
    module->entry = value_for(&specializer, generic->entry->definition)->block->function;
    for (uint32_t i = 0; i < specializer.reached.count; i++)
        copy_body(&specializer, specializer.reached.at[i], module->functions.at[i]);
    ir_order_functions(module);
    ir_arena_reset(module->scratch);
    return module;
}
