#include "passes/interface/trim_blocks.h"

#include "ir/constants.h"
#include "ir/notes.h"
#include "ir/pointers.h"
#include "liveness/members.h"

struct type_use {
    uint32_t *new_indices; /* of a struct that code selects from; IR_NONE for an unread member */
    bool is_whole;
    bool changes; /* it is, contains or points to a struct that loses members */
};

struct trimmer {
    struct ir_module *module;
    struct type_use *uses; /* by id */
    ir_inst_array pending;
};

/* Also all that the type contains or points to. */
static void keep_whole(struct trimmer *trimmer, struct ir_inst *type)
{
    if (!type || trimmer->uses[type->id].is_whole)
        return;
    IR_PUSH(trimmer->module->scratch, trimmer->pending, type);
    while (trimmer->pending.count) {
        type = trimmer->pending.at[--trimmer->pending.count];
        if (trimmer->uses[type->id].is_whole)
            continue;
        trimmer->uses[type->id].is_whole = true;
        for (uint32_t i = 0; i < type->arg_count; i++)
            IR_PUSH(trimmer->module->scratch, trimmer->pending, ir_arg(type, i));
    }
}

static void keep_types_of(struct trimmer *trimmer, const struct ir_inst *inst)
{
    keep_whole(trimmer, inst->type);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        struct ir_inst *operand = ir_arg(inst, i);
        keep_whole(trimmer, ir_is_type(operand) ? operand : operand->type);
    }
}

static bool points_into_block(const struct ir_inst *pointer)
{
    return pointer->type->op == SpvOpTypePointer &&
           (ir_storage_of(pointer) == SpvStorageClassUniform ||
            ir_storage_of(pointer) == SpvStorageClassPushConstant) &&
           !(ir_pointee(pointer)->flags & IR_BUFFER_BLOCK);
}

/* Whether it only takes a part of its first operand, or loads one. */
static bool is_selection(const struct ir_inst *inst)
{
    if (ir_is_chain(inst) || (inst->op == SpvOpLoad && !inst->literal_count))
        return points_into_block(ir_arg(inst, 0));
    return inst->op == SpvOpCompositeExtract;
}

static struct ir_inst *selected_from(const struct ir_inst *inst)
{
    return ir_is_chain(inst) ? ir_pointee(ir_arg(inst, 0)) : ir_arg(inst, 0)->type;
}

static void need_member(struct trimmer *trimmer, const struct ir_inst *type, uint32_t index)
{
    struct type_use *use = &trimmer->uses[type->id];
    size_t size = type->arg_count * sizeof *use->new_indices;
    if (!use->new_indices)
        use->new_indices = memset(ir_reserve(trimmer->module->scratch, size), 0xFF, size);
    use->new_indices[index] = index;
}

static void note_uses(struct trimmer *trimmer, struct ir_inst *inst)
{
    if (!is_selection(inst)) {
        if (!ir_is_debug(inst))
            keep_types_of(trimmer, inst);
        return;
    }
    const struct ir_inst *type = selected_from(inst);
    for (uint32_t step = 0; step < selection_length(inst); step++) {
        uint32_t index = selection_index(inst, step);
        const struct ir_inst *part = ir_member_type(trimmer->module, type, index);
        if (type->op == SpvOpTypeStruct)
            need_member(trimmer, type, index);
        type = part;
    }
}

static void plan_type(struct trimmer *trimmer, const struct ir_inst *type)
{
    struct type_use *use = &trimmer->uses[type->id];
    if (use->is_whole)
        use->new_indices = NULL;
    for (uint32_t i = 0, kept = 0; i < type->arg_count; i++) {
        use->changes |= trimmer->uses[ir_arg(type, i)->id].changes;
        if (use->new_indices && use->new_indices[i] == IR_NONE)
            use->changes = true;
        else if (use->new_indices)
            use->new_indices[i] = kept++;
    }
}

/* The types must still have their old members. */
static void renumber_selection(struct trimmer *trimmer, struct ir_inst *inst)
{
    struct ir_module *module = trimmer->module;
    const struct ir_inst *type = selected_from(inst);
    for (uint32_t step = 0; step < selection_length(inst); step++) {
        uint32_t index = selection_index(inst, step);
        const uint32_t *new_indices = trimmer->uses[type->id].new_indices;
        if (new_indices && ir_is_chain(inst))
            inst->args[step + 1] =
                ir_scalar_constant(module, ir_arg(inst, step + 1)->type, new_indices[index]);
        else if (new_indices)
            inst->literals[step] = new_indices[index];
        type = ir_member_type(module, type, index);
    }
}

static bool has_changed_type(const struct trimmer *trimmer, const struct ir_inst *value)
{
    return value->type && trimmer->uses[value->type->id].changes;
}

static void rewrite(struct trimmer *trimmer, struct ir_inst *inst)
{
    if (is_selection(inst))
        renumber_selection(trimmer, inst);
    else if (ir_is_debug(inst) && inst->arg_count > IR_DESCRIBED_OPERAND &&
             has_changed_type(trimmer, ir_arg(inst, IR_DESCRIBED_OPERAND)))
        ir_remove(inst);
}

/* Names a copy that is never written, which the writer turns into DebugInfoNone. */
static void forget_changed_variables(const struct trimmer *trimmer, struct ir_inst *record)
{
    for (uint32_t i = 0; i < record->arg_count; i++)
        if (ir_is_variable(ir_arg(record, i)) && has_changed_type(trimmer, ir_arg(record, i)))
            record->args[i] = ir_clone_inst(trimmer->module, ir_arg(record, i));
}

static bool is_about_member(const struct ir_note *note)
{
    return note->op == SpvOpMemberName || note->op == SpvOpMemberDecorate ||
           note->op == SpvOpMemberDecorateString || note->op == IR_OP_MEMBER_DECORATE_ID;
}

/* Makes a new list, since other modules may share the old one. */
static void trim_notes(struct ir_arena *arena, struct ir_inst *type, const uint32_t *new_indices)
{
    struct ir_note **end = &type->notes;
    for (const struct ir_note *note = type->notes; note; note = note->next) {
        struct ir_note copy = *note;
        if (is_about_member(note)) {
            if (note->words[0] >= type->arg_count || new_indices[note->words[0]] == IR_NONE)
                continue;
            size_t size = note->word_count * sizeof *note->words;
            uint32_t *words = memcpy(ir_reserve(arena, size), note->words, size);
            words[0] = new_indices[words[0]];
            copy.words = words;
        }
        *end = IR_NEW(arena, struct ir_note, 1);
        **end = copy;
        end = &(*end)->next;
    }
    *end = NULL;
}

static void trim_struct(struct ir_arena *arena, struct ir_inst *type, const uint32_t *new_indices)
{
    trim_notes(arena, type, new_indices);
    uint16_t kept = 0;
    for (uint32_t i = 0; i < type->arg_count; i++)
        if (new_indices[i] != IR_NONE)
            type->args[kept++] = type->args[i];
    type->arg_count = kept;
}

static void visit_code(struct trimmer *trimmer, void visit(struct trimmer *, struct ir_inst *))
{
    for (uint32_t i = 0; i < trimmer->module->functions.count; i++) {
        const struct ir_function *function = trimmer->module->functions.at[i];
        visit(trimmer, function->definition);
        IR_EACH_INST (variable, function->locals)
            visit(trimmer, variable);
        IR_EACH_BLOCK (block, function)
            IR_EACH_INST (inst, block)
                visit(trimmer, inst);
    }
}

void trim_blocks(struct ir_module *module)
{
    struct trimmer trimmer = {module, .uses = IR_TABLE(module, struct type_use)};
    uint32_t global_count = module->globals.count;
    for (uint32_t i = 0; i < global_count; i++) {
        const struct ir_inst *global = module->globals.at[i];
        if (global->type && (global->op != SpvOpVariable || (global->flags & IR_PINNED)))
            keep_types_of(&trimmer, global);
    }
    visit_code(&trimmer, note_uses);
    for (uint32_t i = 0; i < global_count; i++)
        if (ir_is_type(module->globals.at[i]))
            plan_type(&trimmer, module->globals.at[i]);

    visit_code(&trimmer, rewrite);
    for (uint32_t i = 0; i < module->debug_info.count; i++)
        forget_changed_variables(&trimmer, module->debug_info.at[i]);
    for (uint32_t i = 0; i < global_count; i++) {
        struct ir_inst *global = module->globals.at[i];
        if (trimmer.uses[global->id].new_indices)
            trim_struct(module->arena, global, trimmer.uses[global->id].new_indices);
    }
    ir_arena_reset(module->scratch);
}
