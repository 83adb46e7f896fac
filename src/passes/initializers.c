#include "passes/initializers.h"

#include "ir/build.h"
#include "ir/constants.h"
#include "ir/effects.h"
#include "ir/uses.h"

static void lower(struct ir_inst *variable, struct ir_inst *first)
{
    if (variable->op != SpvOpVariable || !variable->arg_count)
        return;
    ir_build_store(ir_before(first), variable, ir_arg(variable, 0));
    variable->arg_count = 0;
}

void lower_initializers(struct ir_module *module)
{
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const struct ir_function *function = module->functions.at[i];
        struct ir_inst *first = function->entry->first;
        IR_EACH_INST (variable, function->locals)
            lower(variable, first);
    }
    struct ir_inst *first = module->entry->entry->first;
    for (uint32_t i = 0; i < module->variables.count; i++) {
        struct ir_inst *variable = module->variables.at[i];
        bool is_own_output = variable->literals[0] == SpvStorageClassOutput &&
                             (variable->flags & IR_LISTED) && !ir_shares_outputs(module);
        if (is_own_output || variable->literals[0] == SpvStorageClassPrivate)
            lower(variable, first);
    }
}

/* A load before the store would have read an undefined value, so it may as well read this one. */
static void restore(struct ir_module *module, struct ir_inst *variable,
                    const struct ir_variable_uses *uses)
{
    if (!uses || uses->escapes || uses->accesses.count != uses->load_count + 1)
        return;
    for (uint32_t i = 0; i < uses->accesses.count; i++) {
        struct ir_inst *store = uses->accesses.at[i];
        if (store->op != SpvOpStore || ir_arg(store, 0) != variable ||
            !ir_is_constant(ir_arg(store, 1)))
            continue;
        ir_rewrite(module, variable, SpvOpVariable, store->args + 1, 1, variable->literals, 1);
        variable->layout = 1;
        ir_remove(store);
    }
}

void restore_initializers(struct ir_module *module)
{
    if (module->functions.count == 1 && !module->entry->locals->first)
        return;
    struct ir_uses uses = ir_find_uses(module);
    for (uint32_t i = 0; i < module->functions.count; i++)
        IR_EACH_INST (variable, module->functions.at[i]->locals)
            restore(module, variable, ir_uses_of(&uses, variable));
}
