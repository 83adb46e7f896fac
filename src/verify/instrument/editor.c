#include "verify/instrument/editor.h"

#include <string.h>

#include "verify/read/interface.h"

static void append(const struct editor *editor, word_list *section, const uint32_t *words,
                   size_t count)
{
    for (size_t i = 0; i < count; i++)
        APPEND(editor->module->verification, *section, words[i]);
}

static uint32_t first_word(uint32_t op, size_t length)
{
    return (uint32_t)length << SpvWordCountShift | op;
}

void copy_instruction(const struct editor *editor, word_list *section, const uint32_t *inst)
{
    append(editor, section, inst, length_of(inst));
}

void emit(const struct editor *editor, word_list *section, uint32_t op, const uint32_t *operands,
          size_t count)
{
    append(editor, section, WORDS(first_word(op, count + 1)));
    append(editor, section, operands, count);
}

uint32_t emit_value(struct editor *editor, word_list *section, uint32_t op, uint32_t type,
                    const uint32_t *operands, size_t count)
{
    append(editor, section, WORDS(first_word(op, count + 3), type, editor->bound));
    append(editor, section, operands, count);
    return editor->bound++;
}

uint32_t type_id(struct editor *editor, uint32_t op, const uint32_t *operands, size_t count)
{
    word_list *globals = &editor->globals;
    for (size_t at = 0; at < globals->count; at += length_of(globals->at + at))
        if (globals->at[at] == first_word(op, count + 2) && op != SpvOpTypeStruct &&
            (!count || memcmp(globals->at + at + 2, operands, count * sizeof *operands) == 0))
            return globals->at[at + 1];
    append(editor, globals, WORDS(first_word(op, count + 2), editor->bound));
    append(editor, globals, operands, count);
    return editor->bound++;
}

uint32_t uint_type(struct editor *editor)
{
    return type_id(editor, SpvOpTypeInt, WORDS(32, 0));
}

uint32_t uint_constant(struct editor *editor, uint32_t value)
{
    return emit_value(editor, &editor->globals, SpvOpConstant, uint_type(editor), &value, 1);
}

uint32_t add_variable(struct editor *editor, uint32_t storage, uint32_t type, uint32_t initializer)
{
    uint32_t pointer = type_id(editor, SpvOpTypePointer, WORDS(storage, type));
    uint32_t operands[] = {storage, initializer};
    uint32_t variable =
        emit_value(editor, &editor->globals, SpvOpVariable, pointer, operands, initializer ? 2 : 1);
    if (storage == SpvStorageClassInput || editor->module->words[1] >= VERSION_1_4)
        APPEND(editor->module->verification, editor->listed, variable);
    return variable;
}

uint32_t member_pointer(struct editor *editor, uint32_t storage, uint32_t type, uint32_t base,
                        uint32_t member)
{
    if (member == NONE)
        return base;
    uint32_t pointer_type = type_id(editor, SpvOpTypePointer, WORDS(storage, type));
    uint32_t index = uint_constant(editor, member);
    return emit_value(editor, &editor->code, SpvOpAccessChain, pointer_type, WORDS(base, index));
}

struct variable builtin_input(struct editor *editor, uint32_t builtin, uint32_t type)
{
    varying_list inputs = list_varyings(editor->module, SpvStorageClassInput);
    const struct varying *declared = find_builtin(&inputs, builtin);
    if (declared)
        return (struct variable){declared->variable[2],
                                 pointee_of(editor->module, declared->variable)[1]};
    uint32_t id = add_variable(editor, SpvStorageClassInput, type, 0);
    emit(editor, &editor->decorations, SpvOpDecorate, WORDS(id, SpvDecorationBuiltIn, builtin));
    return (struct variable){id, type};
}
