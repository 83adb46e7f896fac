#include "verify/instrument/editor.h"

#include <string.h>

#include "verify/read/formats.h"

void append_words(const struct editor *editor, word_list *section, const uint32_t *words,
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
    append_words(editor, section, inst, length_of(inst));
}

void emit(const struct editor *editor, word_list *section, uint32_t op, const uint32_t *operands,
          size_t count)
{
    append_words(editor, section, WORDS(first_word(op, count + 1)));
    append_words(editor, section, operands, count);
}

uint32_t emit_value(struct editor *editor, word_list *section, uint32_t op, uint32_t type,
                    const uint32_t *operands, size_t count)
{
    append_words(editor, section, WORDS(first_word(op, count + 3), type, editor->bound));
    append_words(editor, section, operands, count);
    return editor->bound++;
}

uint32_t type_id(struct editor *editor, uint32_t op, const uint32_t *operands, size_t count)
{
    word_list *globals = &editor->globals;
    for (size_t at = 0; at < globals->count; at += length_of(globals->at + at))
        if (globals->at[at] == first_word(op, count + 2) && op != SpvOpTypeStruct &&
            (!count || memcmp(globals->at + at + 2, operands, count * sizeof *operands) == 0))
            return globals->at[at + 1];
    append_words(editor, globals, WORDS(first_word(op, count + 2), editor->bound));
    append_words(editor, globals, operands, count);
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

uint32_t float_constant(struct editor *editor, double value)
{
    uint32_t bits = 0;
    store_float(&bits, sizeof bits, value);
    uint32_t type = type_id(editor, SpvOpTypeFloat, WORDS(32));
    return emit_value(editor, &editor->globals, SpvOpConstant, type, &bits, 1);
}

uint32_t bool_type(struct editor *editor)
{
    return type_id(editor, SpvOpTypeBool, NULL, 0);
}

uint32_t vector_type(struct editor *editor, uint32_t scalar, uint32_t count)
{
    return type_id(editor, SpvOpTypeVector, WORDS(scalar, count));
}

uint32_t array_type(struct editor *editor, uint32_t element, uint32_t count)
{
    uint32_t length = uint_constant(editor, count);
    return type_id(editor, SpvOpTypeArray, WORDS(element, length));
}

uint32_t add_variable(struct editor *editor, uint32_t storage, uint32_t type, uint32_t initializer)
{
    uint32_t pointer = type_id(editor, SpvOpTypePointer, WORDS(storage, type));
    uint32_t operands[] = {storage, initializer};
    uint32_t variable =
        emit_value(editor, &editor->globals, SpvOpVariable, pointer, operands, initializer ? 2 : 1);
    if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput ||
        editor->module->words[1] >= VERSION_1_4)
        APPEND(editor->module->verification, editor->listed, variable);
    return variable;
}

uint32_t element_pointer(struct editor *editor, uint32_t storage, uint32_t type, uint32_t base,
                         uint32_t index)
{
    uint32_t pointer_type = type_id(editor, SpvOpTypePointer, WORDS(storage, type));
    return VALUE(AccessChain, pointer_type, base, index);
}

uint32_t member_pointer(struct editor *editor, uint32_t storage, uint32_t type, uint32_t base,
                        uint32_t member)
{
    if (member == NONE)
        return base;
    return element_pointer(editor, storage, type, base, uint_constant(editor, member));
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

void begin_function(struct editor *editor, uint32_t id)
{
    uint32_t nothing = type_id(editor, SpvOpTypeVoid, NULL, 0);
    uint32_t type = type_id(editor, SpvOpTypeFunction, &nothing, 1);
    STATEMENT(Function, nothing, id, SpvFunctionControlMaskNone, type);
    STATEMENT(Label, editor->bound++);
}

void end_function(struct editor *editor)
{
    emit(editor, &editor->code, SpvOpReturn, NULL, 0);
    emit(editor, &editor->code, SpvOpFunctionEnd, NULL, 0);
}

struct loop begin_loop(struct editor *editor, uint32_t count)
{
    struct loop loop = {.count = count};
    uint32_t before = editor->bound++;
    uint32_t body = editor->bound++;
    loop.header = editor->bound++;
    loop.latch = editor->bound++;
    loop.merge = editor->bound++;
    loop.next = editor->bound++;
    uint32_t zero = uint_constant(editor, 0);
    STATEMENT(Branch, before);
    STATEMENT(Label, before);
    STATEMENT(Branch, loop.header);
    STATEMENT(Label, loop.header);
    loop.counter = VALUE(Phi, uint_type(editor), zero, before, loop.next, loop.latch);
    STATEMENT(LoopMerge, loop.merge, loop.latch, SpvLoopControlDontUnrollMask);
    STATEMENT(Branch, body);
    STATEMENT(Label, body);
    return loop;
}

void end_loop(struct editor *editor, struct loop loop)
{
    uint32_t one = uint_constant(editor, 1);
    uint32_t count = uint_constant(editor, loop.count);
    STATEMENT(Branch, loop.latch);
    STATEMENT(Label, loop.latch);
    STATEMENT(IAdd, uint_type(editor), loop.next, loop.counter, one);
    uint32_t goes_on = VALUE(ULessThan, bool_type(editor), loop.next, count);
    STATEMENT(BranchConditional, goes_on, loop.header, loop.merge);
    STATEMENT(Label, loop.merge);
}

void append_sections(const struct editor *editor, word_list *words)
{
    append_words(editor, words, editor->decorations.at, editor->decorations.count);
    append_words(editor, words, editor->globals.at, editor->globals.count);
    append_words(editor, words, editor->code.at, editor->code.count);
}
