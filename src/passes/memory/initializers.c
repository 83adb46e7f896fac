/*
 * Turn initializers into stores, so that later passes see one form, and back at the end.
 *
 *     float scale = 0.5;  void main() { ... }    =>    void main() { scale = 0.5; ... }
 *
 * Outputs of tessellation control and mesh stages keep theirs: every invocation would run the
 * store, and race with what the others write afterwards. Workgroup variables do too, and so does
 * a builtin block, some of whose members may lack their capability.
 */
#include "analysis/uses.h"
#include "ir/build.h"
#include "ir/constants.h"
#include "ir/notes.h"
#include "ir/stages.h"
#include "passes/passes.h"

static void lower(struct ir_inst *variable, struct ir_inst *first)
{
    if (variable->op != SpvOpVariable || !variable->arg_count)
        return;
    ir_build_store(ir_before(first), variable, ir_arg(variable, 0));
    variable->arg_count = 0;
}

change_set lower_initializers(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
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
                             (variable->flags & IR_LISTED) && !ir_shares_outputs(module) &&
                             variable->op == SpvOpVariable &&
                             !ir_any_member_has(ir_pointee(variable), SpvDecorationBuiltIn);
        if (is_own_output || variable->literals[0] == SpvStorageClassPrivate)
            lower(variable, first);
    }
    return CHANGED_MEMORY;
}

/*
 * Makes the only constant that is stored the initializer. A load before the first store read an
 * undefined value, so reading the constant there is also correct.
 */
static void restore(struct ir_module *module, struct ir_inst *variable,
                    const struct ir_variable_uses *uses)
{
    struct ir_inst *constant = ir_only_constant(variable, uses);
    if (!constant)
        return;
    ir_rewrite(module, variable, SpvOpVariable, &constant, 1, variable->literals, 1);
    variable->layout = 1;
    for (uint32_t i = 0; i < uses->accesses.count; i++)
        if (uses->accesses.at[i]->op == SpvOpStore)
            ir_remove(uses->accesses.at[i]);
}

/*
 * A NonWritable variable may have an initializer but no store, so one whose initializer stays a
 * store loses the decoration.
 */
static void allow_stores(struct ir_module *module, struct ir_inst *variable,
                         const struct ir_variable_uses *uses)
{
    if (!variable->arg_count && uses->accesses.count > uses->load_count)
        ir_undecorate(module, variable, SpvDecorationNonWritable);
}

static void finish_variable(struct optimizer *optimizer, struct ir_inst *variable)
{
    const struct ir_variable_uses *own = ir_uses_of(variable_uses(optimizer), variable);
    if (!own)
        return;
    restore(optimizer->module, variable, own);
    allow_stores(optimizer->module, variable, own);
}

/* Where every store to a local or Private variable writes one constant, that initializes it. */
change_set restore_initializers(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    for (uint32_t i = 0; i < module->functions.count; i++)
        IR_EACH_INST (variable, module->functions.at[i]->locals)
            finish_variable(optimizer, variable);
    for (uint32_t i = 0; i < module->variables.count; i++) {
        struct ir_inst *variable = module->variables.at[i];
        /* With one function, a Private variable is still in use only if it escapes. */
        if (variable->literals[0] == SpvStorageClassPrivate &&
            (module->functions.count > 1 || ir_has_decoration(variable, SpvDecorationNonWritable)))
            finish_variable(optimizer, variable);
    }
    return CHANGED_MEMORY;
}
