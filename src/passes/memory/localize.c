/*
 * Turn a Private variable that only the entry point uses into a local of the entry point.
 *
 *     vec4 tint;  void main() { tint = a; ... }    =>    void main() { vec4 tint; tint = a; ... }
 *
 * Must not touch a variable that another function uses, or whose address is passed on.
 */
#include "ir/build.h"
#include "passes/passes.h"

change_set localize_variables(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    if (module->known_absent & PRIVATE_VARIABLES)
        return CHANGED_NOTHING;
    module->known_absent |= PRIVATE_VARIABLES;
    bool changed = false;
    for (uint32_t i = 0; i < module->variables.count; i++) {
        const struct ir_inst *global = module->variables.at[i];
        if (ir_storage_of(global) != SpvStorageClassPrivate)
            continue;
        struct ir_uses *uses = variable_uses(optimizer);
        struct ir_variable_uses *own = ir_uses_of(uses, global);
        if (!own)
            continue;
        if (own->escapes || own->in_several_functions || own->function != module->entry ||
            !own->accesses.count) {
            module->known_absent &= ~(uint32_t)PRIVATE_VARIABLES;
            continue;
        }
        struct ir_inst *local = ir_new_local(module->entry, ir_pointee(global));
        local->flags |= global->flags & (IR_INLINE_DECORATIONS | IR_DECORATED | IR_FROZEN);
        local->notes = global->notes;
        for (uint32_t j = 0; j < own->accesses.count; j++) {
            struct ir_path path;
            ir_trace(module, ir_arg(own->accesses.at[j], 0), &path);
            ir_redirect(own->accesses.at[j], &path, 0, local);
        }
        ir_set_uses(module, uses, local, own);
        ir_set_uses(module, uses, global, NULL);
        changed = true;
    }
    return changed ? CHANGED_MEMORY : CHANGED_NOTHING;
}
