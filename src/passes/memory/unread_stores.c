/*
 * Remove the stores to a Workgroup variable that nothing loads.
 *
 *     shared vec4 staged[3];  staged[k] = f(k);  barrier();    =>    barrier();
 *
 * Must not touch barriers, a variable that has a volatile or atomic access or whose address is
 * passed on, or a block with an explicit layout, which every other such block overlaps.
 */
#include "ir/notes.h"
#include "ir/pointers.h"
#include "passes/passes.h"

change_set remove_unread_stores(struct optimizer *optimizer)
{
    const struct ir_module *module = optimizer->module;
    change_set changes = CHANGED_NOTHING;
    for (uint32_t i = 0; i < module->variables.count; i++) {
        const struct ir_inst *variable = module->variables.at[i];
        if (ir_storage_of(variable) != SpvStorageClassWorkgroup)
            continue;
        const struct ir_variable_uses *own = ir_uses_of(variable_uses(optimizer), variable);
        if (!own || own->escapes || own->load_count ||
            ir_has_decoration(ir_pointee(variable), SpvDecorationBlock))
            continue;
        for (uint32_t j = 0; j < own->accesses.count; j++) {
            ir_remove(own->accesses.at[j]);
            changes = CHANGED_MEMORY;
        }
    }
    return changes;
}
