#include "verify/instrument/poison.h"

#include "verify/read/formats.h"

enum {
    MAX_POISONED_MEMBERS = 512,
    POISON_LEVEL = 7 /* times the poison's integer, so that each poison tessellates differently */
};

static bool has_arithmetic(const struct module *module, const uint32_t *scalar)
{
    bool is_float = opcode_of(scalar) == SpvOpTypeFloat;
    if (word_of(scalar, 2) == 16)
        return has_capability(module, is_float ? SpvCapabilityFloat16 : SpvCapabilityInt16);
    return word_of(scalar, 2) == 32 || word_of(scalar, 2) == 64;
}

static uint32_t scalar_poison(const struct poisoner *poisoner, const uint32_t *type)
{
    struct editor *editor = poisoner->editor;
    uint32_t words[2] = {poisoner->poison->integer};
    if (opcode_of(type) == SpvOpTypeBool)
        return emit_value(editor, &editor->globals,
                          words[0] & 1 ? SpvOpConstantTrue : SpvOpConstantFalse, type[1], NULL, 0);
    if (!has_arithmetic(editor->module, type))
        return 0;
    if (opcode_of(type) == SpvOpTypeFloat)
        store_float(words, type[2] / 8, poisoner->poison->real);
    return emit_value(editor, &editor->globals, SpvOpConstant, type[1], words,
                      type[2] == 64 ? 2 : 1);
}

uint32_t poison_of(const struct poisoner *poisoner, const uint32_t *type)
{
    struct editor *editor = poisoner->editor;
    const struct module *module = editor->module;
    uint32_t *known = &poisoner->constants[type[1]];
    if (*known)
        return *known;
    if (opcode_of(type) >= SpvOpTypeBool && opcode_of(type) <= SpvOpTypeFloat)
        return *known = scalar_poison(poisoner, type);
    if (opcode_of(type) == SpvOpTypeArray &&
        opcode_of(operand_of(module, type, 3)) != SpvOpConstant)
        return 0;
    uint32_t count = member_count(module, type);
    if (count == 0 || count > MAX_POISONED_MEMBERS)
        return 0;
    uint32_t *parts = VERIFICATION_NEW(module->verification, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = poison_of(poisoner, member_type(module, type, i));
        if (!parts[i])
            return 0;
    }
    return *known =
               emit_value(editor, &editor->globals, SpvOpConstantComposite, type[1], parts, count);
}

/* The same constant again, under the id that the OpUndef had. */
static void repeat_constant(struct editor *editor, uint32_t constant, uint32_t id)
{
    word_list *globals = &editor->globals;
    size_t at = 0;
    while (opcode_of(globals->at + at) < SpvOpConstantTrue ||
           opcode_of(globals->at + at) > SpvOpConstantComposite || globals->at[at + 2] != constant)
        at += length_of(globals->at + at);
    size_t copy = globals->count;
    copy_instruction(editor, globals, globals->at + at);
    globals->at[copy + 2] = id;
}

bool poison_instruction(const struct poisoner *poisoner, const uint32_t *inst, bool in_function)
{
    struct editor *editor = poisoner->editor;
    bool is_undefined = opcode_of(inst) == SpvOpUndef;
    if (!is_undefined && !(in_function && opcode_of(inst) == SpvOpVariable && length_of(inst) == 4))
        return false;
    uint32_t constant = poison_of(poisoner, is_undefined ? operand_of(editor->module, inst, 1)
                                                         : pointee_of(editor->module, inst));
    if (constant && is_undefined)
        repeat_constant(editor, constant, inst[2]);
    else if (constant)
        emit(editor, &editor->code, SpvOpVariable, WORDS(inst[1], inst[2], inst[3], constant));
    return constant != 0;
}

static void store_poison(const struct poisoner *poisoner, const uint32_t *variable, uint32_t member)
{
    struct editor *editor = poisoner->editor;
    const uint32_t *type = pointee_of(editor->module, variable);
    if (member != NONE)
        type = member_type(editor->module, type, member);
    uint32_t constant = poison_of(poisoner, type);
    if (!constant)
        return;
    uint32_t pointer = member_pointer(editor, variable[3], type[1], variable[2], member);
    emit(editor, &editor->code, SpvOpStore, WORDS(pointer, constant));
}

/* What a ray tracing stage sends to another is its own until then. */
static bool is_private(const struct module *module, uint32_t storage)
{
    return storage == SpvStorageClassPrivate || storage == SpvStorageClassRayPayloadKHR ||
           storage == SpvStorageClassCallableDataKHR ||
           (storage == SpvStorageClassHitAttributeKHR &&
            module->model == SpvExecutionModelIntersectionKHR);
}

void poison_privates(const struct poisoner *poisoner)
{
    const instruction_list *variables = &poisoner->editor->module->variables;
    for (size_t i = 0; i < variables->count; i++)
        if (is_private(poisoner->editor->module, variables->at[i][3]) &&
            !has_initializer(variables->at[i]))
            store_poison(poisoner, variables->at[i], NONE);
}

static bool starts_user_variable(const varying_list *outputs, size_t i)
{
    return outputs->at[i].builtin == NONE &&
           (i == 0 || outputs->at[i].variable != outputs->at[i - 1].variable);
}

/* A stage that never writes these levels may not declare them either. */
static void poison_levels(const struct poisoner *poisoner, const varying_list *outputs,
                          uint32_t builtin, uint32_t count)
{
    struct editor *editor = poisoner->editor;
    const struct varying *declared = find_builtin(outputs, builtin);
    if (declared && (has_initializer(declared->variable) || declared->member != NONE))
        return;
    uint32_t type = type_id(editor, SpvOpTypeFloat, WORDS(32));
    uint32_t levels =
        declared ? declared->variable[2]
                 : add_variable(editor, SpvStorageClassOutput, array_type(editor, type, count), 0);
    if (!declared) {
        DECORATE(levels, SpvDecorationBuiltIn, builtin);
        DECORATE(levels, SpvDecorationPatch);
    }
    uint32_t level = float_constant(editor, POISON_LEVEL * poisoner->poison->integer);
    for (uint32_t i = 0; i < count; i++)
        STATEMENT(Store, member_pointer(editor, SpvStorageClassOutput, type, levels, i), level);
}

/* Each invocation poisons its own vertex and the patch, and then waits for the others. */
static void poison_control_outputs(const struct poisoner *poisoner, const varying_list *outputs)
{
    struct editor *editor = poisoner->editor;
    const struct module *module = editor->module;
    struct variable invocation = builtin_input(editor, SpvBuiltInInvocationId, uint_type(editor));
    uint32_t own = emit_value(editor, &editor->code, SpvOpLoad, invocation.type, &invocation.id, 1);
    for (size_t i = 0; i < outputs->count; i++) {
        const uint32_t *variable = outputs->at[i].variable;
        if (!starts_user_variable(outputs, i) || has_initializer(variable))
            continue;
        if (outputs->at[i].patch) {
            store_poison(poisoner, variable, NONE);
            continue;
        }
        const uint32_t *type = member_type(module, pointee_of(module, variable), 0);
        uint32_t constant = poison_of(poisoner, type);
        uint32_t pointer_type =
            type_id(editor, SpvOpTypePointer, WORDS(SpvStorageClassOutput, type[1]));
        uint32_t pointer = emit_value(editor, &editor->code, SpvOpAccessChain, pointer_type,
                                      WORDS(variable[2], own));
        if (constant)
            emit(editor, &editor->code, SpvOpStore, WORDS(pointer, constant));
    }
    poison_levels(poisoner, outputs, SpvBuiltInTessLevelOuter, 4);
    poison_levels(poisoner, outputs, SpvBuiltInTessLevelInner, 2);
    uint32_t barrier[] = {SpvScopeWorkgroup, SpvScopeInvocation, SpvMemorySemanticsMaskNone};
    for (int i = 0; i < 3; i++)
        barrier[i] = uint_constant(editor, barrier[i]);
    emit(editor, &editor->code, SpvOpControlBarrier, barrier, 3);
}

/*
 * Builtins other than Position and the tessellation levels get no poison, since merely writing them
 * changes the draw. Nor does a mesh stage, which may write only the vertices that it has announced.
 */
void poison_outputs(const struct poisoner *poisoner, bool at_start)
{
    const struct module *module = poisoner->editor->module;
    varying_list outputs = list_varyings(module, SpvStorageClassOutput);
    if (module->kind == SPVLTO_STAGE_TESS_CONTROL) {
        poison_control_outputs(poisoner, &outputs);
        return;
    }
    for (size_t i = 0; i < outputs.count && module->kind != SPVLTO_STAGE_MESH; i++) {
        const struct varying *output = &outputs.at[i];
        if (at_start && has_initializer(output->variable))
            continue;
        if (output->builtin == SpvBuiltInPosition)
            store_poison(poisoner, output->variable, output->member);
        else if (starts_user_variable(&outputs, i))
            store_poison(poisoner, output->variable, NONE);
    }
}
