#include "analysis/uses.h"

#include "analysis/alias.h"
#include "ir/constants.h"
#include "ir/opcodes.h"
#include "ir/pointers.h"

static bool is_covered(const struct ir_inst *root)
{
    if (root->op != SpvOpVariable)
        return false;
    uint32_t storage = ir_storage_of(root);
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
           storage == SpvStorageClassOutput || storage == SpvStorageClassInput ||
           storage == SpvStorageClassWorkgroup;
}

void ir_set_uses(struct ir_module *module, struct ir_uses *uses, const struct ir_inst *variable,
                 struct ir_variable_uses *own)
{
    if (variable->id >= uses->id_count) {
        uint32_t count = module->id_count * 2;
        uses->by_id = memcpy(IR_NEW(module->scratch, struct ir_variable_uses *, count), uses->by_id,
                             uses->id_count * sizeof *uses->by_id);
        uses->id_count = count;
    }
    uses->by_id[variable->id] = own;
}

void ir_record_access(struct ir_module *module, struct ir_variable_uses *uses,
                      struct ir_inst *access)
{
    IR_PUSH(module->scratch, uses->accesses, access);
    uses->load_count += access->op == SpvOpLoad;
}

/*
 * Whether it is a DebugDeclare with only constant indices. Passes copy the record to other places,
 * where a computed index might not be available.
 */
static bool is_fixed_declare(const struct ir_inst *record)
{
    for (uint32_t i = 3; i < record->arg_count; i++)
        if (ir_arg(record, i)->block)
            return false;
    return record->op == IR_DEBUG(Declare);
}

/* Every access to a Workgroup variable is in the module, so being coherent hides none. */
static bool is_observable(const struct ir_module *module, const struct ir_inst *access)
{
    bool is_workgroup = ir_storage_of(ir_arg(access, 0)) == SpvStorageClassWorkgroup;
    return ir_memory_of(module, access) >= (is_workgroup ? IR_MEMORY_VOLATILE : IR_MEMORY_COHERENT);
}

static void record_use(struct ir_module *module, struct ir_variable_uses *uses,
                       struct ir_inst *user, uint32_t operand)
{
    if (ir_is_debug(user)) {
        if (operand == IR_DESCRIBED_OPERAND && is_fixed_declare(user))
            IR_PUSH(module->scratch, uses->declares, user);
        return;
    }
    uses->in_several_functions |= uses->function && uses->function != user->block->function;
    uses->function = user->block->function;

    if (operand == 0 && (user->op == SpvOpLoad || user->op == SpvOpStore)) {
        ir_record_access(module, uses, user);
        if (user->literal_count || module->has_volatile)
            uses->escapes |= is_observable(module, user);
    } else if (operand != 0 || !ir_is_chain(user)) {
        uses->escapes = true;
    }
}

static void record_operands(struct ir_module *module, struct ir_uses *uses, struct ir_inst *user)
{
    uint32_t count = ir_is_chain(user) ? 1 : user->arg_count;
    for (uint32_t i = 0; i < count; i++) {
        struct ir_inst *root = ir_pointer_root(ir_arg(user, i));
        if (!is_covered(root))
            continue;
        if (!uses->by_id[root->id])
            uses->by_id[root->id] = IR_NEW(module->scratch, struct ir_variable_uses, 1);
        record_use(module, uses->by_id[root->id], user, i);
    }
}

static void record_copy(const struct ir_uses *uses, const struct ir_inst *store)
{
    const struct ir_inst *value = ir_arg(store, 1);
    while (value->op == SpvOpCopyObject)
        value = ir_arg(value, 0);
    if (value->op != SpvOpLoad)
        return;
    struct ir_variable_uses *source = ir_uses_of(uses, ir_pointer_root(ir_arg(value, 0)));
    if (source)
        source->is_copied = true;
}

/* Arithmetic and phis can take a logical pointer only to pass it on in their result. */
static bool may_take_pointer(const struct ir_inst *inst)
{
    return (!ir_has_trait(inst, OP_SPECULATABLE) && inst->op != SpvOpPhi) ||
           (inst->type->flags & IR_OPAQUE);
}

struct ir_uses ir_find_uses(struct ir_module *module)
{
    struct ir_uses uses = {IR_TABLE(module, struct ir_variable_uses *), module->id_count};
    for (uint32_t i = 0; i < module->functions.count; i++) {
        IR_EACH_BLOCK (block, module->functions.at[i]) {
            IR_EACH_INST (inst, block) {
                if (may_take_pointer(inst))
                    record_operands(module, &uses, inst);
                if (inst->op == SpvOpStore)
                    record_copy(&uses, inst);
            }
        }
    }
    return uses;
}

struct ir_inst *ir_only_constant(const struct ir_inst *variable,
                                 const struct ir_variable_uses *uses)
{
    struct ir_inst *constant = NULL;
    for (uint32_t i = 0; !uses->escapes && i < uses->accesses.count; i++) {
        const struct ir_inst *store = uses->accesses.at[i];
        if (store->op != SpvOpStore)
            continue;
        struct ir_inst *value = ir_arg(store, 1);
        if (ir_arg(store, 0) != variable || !ir_is_constant(value) ||
            (constant && value != constant))
            return NULL;
        constant = value;
    }
    return constant;
}
