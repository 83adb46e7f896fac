#include "passes/interface/trim_members.h"

#include "ir/build.h"
#include "ir/constants.h"
#include "ir/intern.h"
#include "ir/notes.h"

struct trimmer {
    struct ir_module *module;
    struct member *const *by_id;
    struct ir_inst *variable, *new_variable;
};

/* `type` is the member's own, or that of an element of it. */
static struct ir_inst *trimmed_type(struct ir_module *module, const struct member *member,
                                    struct ir_inst *type)
{
    if (!member->trimmed)
        return type;
    if (type->op == SpvOpTypeStruct)
        return member->trimmed;
    return ir_array_type(module, trimmed_type(module, member, type->args[0]), ir_arg(type, 1));
}

/* Offsets go: they would leave holes, and the variable's storage class has no explicit layout. */
static void copy_notes(struct ir_module *module, const struct member *member,
                       const struct ir_inst *original)
{
    struct ir_note **end = &member->trimmed->notes;
    for (const struct ir_note *note = original->notes; note; note = note->next) {
        bool is_decoration = note->op == SpvOpMemberDecorate;
        bool is_of_member = is_decoration || note->op == SpvOpMemberName;
        if (is_of_member
                ? note->words[0] >= member->count || !member->members[note->words[0]].needed ||
                      (is_decoration && note->words[1] == SpvDecorationOffset)
                : note->op != SpvOpName)
            continue;
        uint32_t *words = IR_NEW(module->arena, uint32_t, note->word_count);
        memcpy(words, note->words, note->word_count * sizeof *words);
        if (is_of_member)
            words[0] = member->members[words[0]].new_index;
        *end = IR_NEW(module->arena, struct ir_note, 1);
        **end = (struct ir_note){.words = words, .op = note->op, .word_count = note->word_count};
        end = &(*end)->next;
        member->trimmed->flags |= is_decoration ? IR_DECORATED : 0;
    }
}

static void build_types(struct ir_module *module, struct member *member, struct ir_inst *type)
{
    type = ir_strip_arrays(type);
    uint32_t kept = 0;
    bool changes = false;
    for (uint32_t i = 0; i < member->count; i++) {
        struct member *part = &member->members[i];
        if (part->needed)
            build_types(module, part, type->args[i]);
        kept += part->needed;
        changes |= !part->needed || part->trimmed;
    }
    if (!changes)
        return;
    member->trimmed = ir_new_inst(module, SpvOpTypeStruct, NULL, kept, 0);
    for (uint32_t i = 0; i < member->count; i++) {
        const struct member *part = &member->members[i];
        if (part->needed)
            member->trimmed->args[part->new_index] = trimmed_type(module, part, type->args[i]);
    }
    copy_notes(module, member, type);
    ir_add_global(module, member->trimmed);
}

/* The needed members of a value of the old type, as a value of the new one. */
static struct ir_inst *trim_value(struct ir_cursor at, const struct member *member,
                                  struct ir_inst *value)
{
    if (!member->trimmed)
        return value;
    struct ir_inst *type = trimmed_type(at.module, member, value->type);
    struct ir_inst **parts = IR_NEW(at.module->scratch, struct ir_inst *, ir_member_count(type));
    uint32_t count = 0;
    for (uint32_t i = 0; i < ir_member_count(value->type); i++) {
        const struct member *part = type->op == SpvOpTypeStruct ? &member->members[i] : member;
        if (part->needed)
            parts[count++] = trim_value(at, part, ir_build_extract(at, value, &i, 1));
    }
    return ir_build(at, SpvOpCompositeConstruct, type, parts, count);
}

/* `inst` is an access chain, a load or an extract. Its operand must still have its old type. */
static void retype(const struct trimmer *trimmer, struct ir_inst *inst)
{
    struct ir_module *module = trimmer->module;
    const struct member *member = trimmer->by_id[ir_arg(inst, 0)->id];
    const struct ir_inst *type = contents_of(ir_arg(inst, 0));
    for (uint32_t step = 0; step < selection_length(inst); step++) {
        uint32_t index = selection_index(inst, step);
        bool is_struct = type->op == SpvOpTypeStruct;
        type = ir_member_type(module, type, index);
        if (!is_struct)
            continue;
        member = &member->members[index];
        if (ir_is_chain(inst))
            inst->args[step + 1] =
                ir_scalar_constant(module, ir_arg(inst, step + 1)->type, member->new_index);
        else
            inst->literals[step] = member->new_index;
    }
    struct ir_inst *contents = trimmed_type(module, member, contents_of(inst));
    inst->type =
        ir_is_chain(inst) ? ir_pointer_type(module, ir_storage_of(inst), contents) : contents;
}

static bool describes_changed_value(const struct trimmer *trimmer, const struct ir_inst *record)
{
    for (uint32_t i = 0; i < record->arg_count; i++) {
        const struct member *member = trimmer->by_id[ir_arg(record, i)->id];
        if (member && (member->trimmed || !member->needed))
            return true;
    }
    return false;
}

static void rewrite(const struct trimmer *trimmer, struct ir_inst *inst)
{
    const struct member *member =
        trimmer->by_id[inst->op == SpvOpStore ? ir_arg(inst, 0)->id : inst->id];
    if (member ? !member->needed : ir_is_debug(inst) && describes_changed_value(trimmer, inst))
        ir_remove(inst);
    else if (member && inst->op != SpvOpStore)
        retype(trimmer, inst);
    else if (member && trimmer->by_id[ir_arg(inst, 1)->id] != member)
        inst->args[1] = trim_value(ir_before(inst), member, ir_arg(inst, 1));
    else if (inst->op == SpvOpEmitMeshTasksEXT && !trimmer->new_variable)
        inst->arg_count = IR_PAYLOAD_OPERAND;
    for (uint32_t i = 0; trimmer->new_variable && i < inst->arg_count; i++)
        if (ir_arg(inst, i) == trimmer->variable)
            inst->args[i] = trimmer->new_variable;
}

/* Backwards, so that each instruction is rewritten while its operands have their old types. */
static void rewrite_backwards(const struct trimmer *trimmer, const struct ir_function *function)
{
    for (uint32_t i = function->blocks.count; i-- > 0;) {
        for (struct ir_inst *inst = function->blocks.at[i]->last, *before; inst; inst = before) {
            before = inst->prev;
            rewrite(trimmer, inst);
        }
    }
}

void trim_members(struct ir_module *module, struct ir_inst *variable, struct member *root)
{
    struct trimmer trimmer = {module, follow_members(module, variable, root), .variable = variable};
    if (root->needed) {
        build_types(module, root, ir_pointee(variable));
        struct ir_inst *trimmed = trimmer.new_variable = ir_new_global(
            module, ir_storage_of(variable), trimmed_type(module, root, ir_pointee(variable)));
        trimmed->flags = variable->flags;
        trimmed->notes = variable->notes;
    }
    for (uint32_t i = 0; i < module->functions.count; i++)
        rewrite_backwards(&trimmer, module->functions.at[i]);
    variable->flags &= (uint32_t) ~(IR_LISTED | IR_PINNED);
}
