#include "liveness/members.h"

#include "analysis/alias.h"
#include "ir/constants.h"
#include "ir/pointers.h"

/* Trimming an array that is stored in one piece takes code for each element. */
enum {
    MAX_REBUILT_SCALARS = 64
};

static void add_members(struct ir_module *module, struct member *member, struct ir_inst *type)
{
    type = ir_strip_arrays(type);
    member->count = type->op == SpvOpTypeStruct ? type->arg_count : 0;
    member->members = IR_NEW(module->scratch, struct member, member->count);
    for (uint32_t i = 0; i < member->count; i++)
        add_members(module, &member->members[i], type->args[i]);
}

struct member *members_of(struct ir_module *module, struct ir_inst *type)
{
    struct member *root = IR_NEW(module->scratch, struct member, 1);
    add_members(module, root, type);
    return root;
}

uint32_t selection_length(const struct ir_inst *inst)
{
    if (ir_is_chain(inst))
        return inst->arg_count - 1U;
    return inst->op == SpvOpCompositeExtract ? inst->literal_count : 0;
}

uint32_t selection_index(const struct ir_inst *inst, uint32_t step)
{
    uint32_t index = 0;
    if (!ir_is_chain(inst))
        return inst->literals[step];
    return ir_constant_index(ir_arg(inst, step + 1), &index) ? index : IR_NONE;
}

/* A member that is itself a pointer leads out of the variable, and is not followed there. */
static bool is_place(const struct ir_inst *inst)
{
    return ir_is_variable(inst) || ir_is_chain(inst);
}

struct ir_inst *contents_of(const struct ir_inst *inst)
{
    return is_place(inst) ? ir_pointee(inst) : inst->type;
}

static bool is_followed(const struct ir_inst *inst)
{
    if (inst->op == SpvOpLoad || ir_is_chain(inst))
        return is_place(ir_arg(inst, 0));
    return inst->op == SpvOpCompositeExtract;
}

static struct member *select_member(const struct ir_module *module, const struct ir_inst *inst,
                                    struct member *member)
{
    const struct ir_inst *type = contents_of(ir_arg(inst, 0));
    for (uint32_t step = 0; step < selection_length(inst); step++) {
        uint32_t index = selection_index(inst, step);
        const struct ir_inst *part = ir_member_type(module, type, index);
        member = type->op == SpvOpTypeStruct ? &member->members[index] : member;
        type = part;
    }
    if (type != contents_of(inst))
        ir_malformed(module, "a load, extract or access chain has the wrong type");
    return member;
}

struct member **follow_members(struct ir_module *module, const struct ir_inst *variable,
                               struct member *root)
{
    struct member **by_id = IR_TABLE(module, struct member *);
    by_id[variable->id] = root;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        IR_EACH_BLOCK (block, module->functions.at[i]) {
            IR_EACH_INST (inst, block) {
                if (is_followed(inst) && by_id[ir_arg(inst, 0)->id])
                    by_id[inst->id] = select_member(module, inst, by_id[ir_arg(inst, 0)->id]);
            }
        }
    }
    return by_id;
}

static void need_whole(struct member *member)
{
    member->needed = true;
    for (uint32_t i = 0; i < member->count; i++)
        need_whole(&member->members[i]);
}

static void protect_large_arrays(struct member *member, struct ir_inst *stored)
{
    member->indivisible |= stored->op == SpvOpTypeArray && stored->scalars > MAX_REBUILT_SCALARS;
    for (uint32_t i = 0; i < member->count; i++)
        protect_large_arrays(&member->members[i], ir_strip_arrays(stored)->args[i]);
}

static void note_use(const struct ir_module *module, struct member *const *by_id,
                     const struct ir_inst *user, uint32_t operand)
{
    struct member *member = by_id[ir_arg(user, operand)->id];
    if (!member || ir_is_debug(user) ||
        (user->op == SpvOpEmitMeshTasksEXT && operand == IR_PAYLOAD_OPERAND))
        return;
    bool is_volatile = (user->op == SpvOpLoad || user->op == SpvOpStore) &&
                       ir_memory_of(module, user) == IR_MEMORY_VOLATILE;
    bool is_store_to_it = user->op == SpvOpStore && by_id[ir_arg(user, 0)->id] == member &&
                          is_place(ir_arg(user, 0)) &&
                          ir_pointee(ir_arg(user, 0)) == ir_arg(user, 1)->type;
    if (is_volatile || !(is_store_to_it || (operand == 0 && by_id[user->id])))
        need_whole(member);
    else if (is_store_to_it && by_id[ir_arg(user, 1)->id] != member)
        protect_large_arrays(member, ir_pointee(ir_arg(user, 0)));
}

void need_members(struct ir_module *module, const struct ir_inst *variable, struct member *root)
{
    struct member *const *by_id = follow_members(module, variable, root);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        IR_EACH_BLOCK (block, module->functions.at[i]) {
            IR_EACH_INST (inst, block) {
                for (uint32_t operand = 0; operand < inst->arg_count; operand++)
                    note_use(module, by_id, inst, operand);
            }
        }
    }
}

static void gather_needs(struct member *member)
{
    for (uint32_t i = 0; i < member->count; i++) {
        gather_needs(&member->members[i]);
        member->needed |= member->members[i].needed;
    }
    if (member->needed && member->indivisible)
        need_whole(member);
}

static bool number_members(struct member *member)
{
    bool has_spare = !member->needed;
    for (uint32_t i = 0, kept = 0; i < member->count; i++) {
        has_spare |= number_members(&member->members[i]);
        member->members[i].new_index = kept;
        kept += member->members[i].needed;
    }
    return has_spare;
}

bool finish_members(struct member *root)
{
    gather_needs(root);
    return number_members(root);
}
