#include "link/reflected.h"

#include "ir/pointers.h"

bool is_resource(const struct ir_inst *global)
{
    return ir_is_variable(global) && (ir_has_decoration(global, SpvDecorationBinding) ||
                                      ir_storage_of(global) == SpvStorageClassPushConstant);
}

/* Those of other entry points stay too, because reflection of the whole module shows them. */
void pin_reflected_resources(const spvlto_options *options, const struct ir_module *module)
{
    bool keeps_resources = !options->drop_unused || options->preserve_bindings;
    bool keeps_constants = !options->drop_unused || options->preserve_spec_constants;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        struct ir_inst *global = module->globals.at[i];
        bool is_preserved = options->preserve_interface && (global->flags & IR_LISTED);
        if (((keeps_resources || is_preserved) && is_resource(global)) ||
            (keeps_constants && ir_has_decoration(global, SpvDecorationSpecId)))
            global->flags |= IR_PINNED;
    }
}

static bool is_builtin(const struct ir_inst *variable)
{
    return ir_builtin_of(variable) != IR_NONE ||
           ir_any_member_has(ir_strip_arrays(ir_pointee(variable)), SpvDecorationBuiltIn);
}

/* SPIRV-Cross gives a module's only entry point even the variables that it does not list. */
void pin_reflected_locations(struct linker *linker, const struct stage *stage)
{
    const struct ir_module *module = stage->shader.module;
    bool is_vertex = stage->kind == SPVLTO_STAGE_VERTEX;
    if (linker->options.drop_unused || !(is_vertex || stage->kind == SPVLTO_STAGE_FRAGMENT))
        return;
    uint32_t storage = is_vertex ? SpvStorageClassInput : SpvStorageClassOutput;
    bool owns_all = !stage->original.entry.has_siblings;
    for (uint32_t i = 0; i < module->variables.count; i++) {
        struct ir_inst *variable = module->variables.at[i];
        if (variable->op == SpvOpVariable && ir_storage_of(variable) == storage &&
            (owns_all || (variable->flags & IR_LISTED)) && !is_builtin(variable))
            variable->flags |= IR_PINNED;
    }
}
