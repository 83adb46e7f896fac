#include "passes/localize.h"

#include "ir/build.h"

bool localize_variables(struct ir_module *module, struct ir_uses *uses)
{
    bool changed = false;
    for (uint32_t i = 0; i < module->variables.count; i++) {
        const struct ir_inst *global = module->variables.at[i];
        struct ir_variable_uses *own = ir_uses_of(uses, global);
        if (!own || ir_storage_of(global) != SpvStorageClassPrivate || own->escapes ||
            own->in_several_functions || own->function != module->entry || !own->accesses.count)
            continue;
        struct ir_inst *local = ir_new_local(module->entry, ir_pointee(global));
        local->flags |= global->flags & (IR_INLINE_DECORATIONS | IR_DECORATED | IR_FROZEN);
        local->notes = global->notes;
        for (uint32_t j = 0; j < own->accesses.count; j++) {
            struct ir_path path;
            ir_trace(module, ir_arg(own->accesses.at[j], 0), &path);
            ir_redirect(own->accesses.at[j], &path, 0, local);
        }
        ir_set_uses(module, uses, local, own);
        changed = true;
    }
    return changed;
}
