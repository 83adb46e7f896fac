#include "ir/import.h"

#include "ir/binary/binary.h"
#include "ir/build.h"
#include "ir/constants.h"
#include "ir/intern.h"
#include "ir/notes.h"

/* A few nested structs can unfold to billions of members. */
enum {
    MAX_UNFOLDED_TYPES = 4096
};

struct copied_type {
    const struct ir_inst *original;
    struct ir_inst *copy;
};

struct importer {
    struct ir_module *to;
    IR_ARRAY(struct copied_type) copied;
};

bool ir_is_plain_value_type(const struct ir_inst *type)
{
    if (type->op == SpvOpTypeMatrix || type->op == SpvOpTypeVector)
        return ir_is_plain_value_type(type->args[0]);
    return type->op == SpvOpTypeBool || ir_bit_width(type) == 32;
}

static bool is_plain(const struct ir_inst *type, int *budget)
{
    if (--*budget < 0)
        return false;
    if (type->op == SpvOpTypeArray)
        return ir_member_count(type) && ir_member_count(type) != IR_NONE &&
               is_plain(type->args[0], budget);
    if (type->op != SpvOpTypeStruct)
        return ir_is_plain_value_type(type);
    for (uint32_t i = 0; i < type->arg_count; i++)
        if (!is_plain(type->args[i], budget))
            return false;
    return true;
}

bool ir_is_plain_type(const struct ir_inst *type)
{
    int budget = MAX_UNFOLDED_TYPES;
    return is_plain(type, &budget);
}

struct ir_inst *ir_import(struct ir_module *to, const struct ir_inst *global)
{
    struct ir_inst *args[IR_MAX_VECTOR];
    struct ir_inst key = {
        .op = global->op,
        .type = global->type ? ir_import(to, global->type) : NULL,
        .args = args,
        .literals = global->literals,
        .literal_count = global->literal_count,
    };
    if (ir_is_undef(global))
        return ir_undef(to, key.type);
    if (global->arg_count > IR_MAX_VECTOR)
        ir_malformed(to, "a constant has more parts than its type");
    for (; key.arg_count < global->arg_count; key.arg_count++)
        args[key.arg_count] = ir_import(to, ir_arg(global, key.arg_count));
    return ir_intern(to, &key);
}

static bool describes_layout(const struct ir_note *note)
{
    if (note->op != SpvOpDecorate && note->op != SpvOpMemberDecorate)
        return false;
    switch (note->words[note->op == SpvOpMemberDecorate]) {
    case SpvDecorationDescriptorSet:
    case SpvDecorationBinding:
    case SpvDecorationBlock:
    case SpvDecorationOffset:
    case SpvDecorationArrayStride:
    case SpvDecorationMatrixStride:
    case SpvDecorationRowMajor:
    case SpvDecorationColMajor:
    case SpvDecorationRelaxedPrecision:
        return true;
    default:
        return false;
    }
}

/* The words stay where they are: those of every module last until the call returns. */
static void copy_notes(struct ir_module *to, struct ir_inst *copy, const struct ir_inst *original)
{
    struct ir_note **end = &copy->notes;
    for (const struct ir_note *note = original->notes; note; note = note->next) {
        if (!ir_note_is_name(note) && !describes_layout(note))
            continue;
        *end = IR_NEW(to->arena, struct ir_note, 1);
        **end = (struct ir_note){NULL, note->words, NULL, note->op, note->word_count};
        end = &(*end)->next;
        copy->flags |= ir_note_is_name(note) ? 0 : IR_DECORATED;
    }
}

static struct ir_inst *import_type(struct importer *importer, const struct ir_inst *type)
{
    struct ir_module *to = importer->to;
    if (ir_is_plain_value_type(type))
        return ir_import(to, type);
    for (uint32_t i = 0; i < importer->copied.count; i++)
        if (importer->copied.at[i].original == type)
            return importer->copied.at[i].copy;

    struct ir_inst *copy = ir_new_inst(to, type->op, NULL, type->arg_count, 0);
    for (uint32_t i = 0; i < type->arg_count; i++)
        copy->args[i] = type->op == SpvOpTypeArray && i == 1 ? ir_uint(to, ir_member_count(type))
                                                             : import_type(importer, type->args[i]);
    copy_notes(to, copy, type);
    ir_add_global(to, copy);
    IR_PUSH(to->scratch, importer->copied, ((struct copied_type){type, copy}));
    return copy;
}

struct ir_inst *ir_import_variable(struct ir_module *to, const struct ir_inst *variable)
{
    struct ir_inst *type = import_type(&(struct importer){.to = to}, ir_pointee(variable));
    struct ir_inst *copy = ir_new_global(to, ir_storage_of(variable), type);
    copy_notes(to, copy, variable);
    return copy;
}

void ir_import_glsl_set(struct ir_module *module)
{
    if (module->glsl_import)
        return;
    uint32_t count = 0;
    uint32_t *name = ir_encode_string(module->arena, "GLSL.std.450", &count);
    module->glsl_import = ir_new_inst(module, SpvOpExtInstImport, NULL, 0, count);
    module->glsl_import->literals = name;
    IR_PUSH(module->arena, module->globals, module->glsl_import);
}
