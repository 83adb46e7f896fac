#include "verify/instrument/workgroup.h"

#include "verify/read/dispatch.h"

static bool is_shared(const struct module *module, const uint32_t *variable)
{
    return !has_initializer(variable) && (variable[3] == SpvStorageClassWorkgroup ||
                                          (variable[3] == SpvStorageClassTaskPayloadWorkgroupEXT &&
                                           module->kind == SPVLTO_STAGE_TASK));
}

uint32_t call_shared_poisoner(const struct poisoner *poisoner)
{
    struct editor *editor = poisoner->editor;
    const instruction_list *variables = &editor->module->variables;
    for (size_t i = 0; i < variables->count; i++) {
        if (is_shared(editor->module, variables->at[i])) {
            uint32_t function = editor->bound++;
            VALUE(FunctionCall, type_id(editor, SpvOpTypeVoid, NULL, 0), function);
            return function;
        }
    }
    return 0;
}

static void poison_memory(const struct poisoner *poisoner, uint32_t storage, uint32_t pointer,
                          const uint32_t *type)
{
    struct editor *editor = poisoner->editor;
    const struct module *module = editor->module;
    if (opcode_of(type) == SpvOpTypeArray) {
        const uint32_t *element = member_type(module, type, 0);
        struct loop loop = begin_loop(editor, member_count(module, type));
        poison_memory(poisoner, storage,
                      element_pointer(editor, storage, element[1], pointer, loop.counter), element);
        end_loop(editor, loop);
    } else if (opcode_of(type) == SpvOpTypeStruct) {
        for (uint32_t i = 0; i < member_count(module, type); i++) {
            const uint32_t *member = member_type(module, type, i);
            poison_memory(poisoner, storage, member_pointer(editor, storage, member[1], pointer, i),
                          member);
        }
    } else if (poison_of(poisoner, type)) {
        STATEMENT(Store, pointer, poison_of(poisoner, type));
    }
}

/* The first invocation writes everything, and the others wait for it. */
void define_shared_poisoner(const struct poisoner *poisoner, uint32_t function)
{
    struct editor *editor = poisoner->editor;
    const struct module *module = editor->module;
    begin_function(editor, function);
    struct variable invocation =
        builtin_input(editor, SpvBuiltInLocalInvocationIndex, uint_type(editor));
    uint32_t index = VALUE(Load, invocation.type, invocation.id);
    uint32_t zero = uint_constant(editor, 0);
    uint32_t is_first = VALUE(IEqual, bool_type(editor), index, zero);
    uint32_t work = editor->bound++;
    uint32_t done = editor->bound++;
    STATEMENT(SelectionMerge, done, SpvSelectionControlMaskNone);
    STATEMENT(BranchConditional, is_first, work, done);

    STATEMENT(Label, work);
    for (size_t i = 0; i < module->variables.count; i++) {
        const uint32_t *variable = module->variables.at[i];
        if (is_shared(module, variable))
            poison_memory(poisoner, variable[3], variable[2], pointee_of(module, variable));
    }
    STATEMENT(Branch, done);

    STATEMENT(Label, done);
    uint32_t scope = uint_constant(editor, SpvScopeWorkgroup);
    uint32_t semantics = uint_constant(editor, SpvMemorySemanticsAcquireReleaseMask |
                                                   SpvMemorySemanticsWorkgroupMemoryMask);
    STATEMENT(ControlBarrier, scope, scope, semantics);
    end_function(editor);
}

static uint32_t confined(const struct poisoner *poisoner, const uint32_t *index, uint32_t count)
{
    struct editor *editor = poisoner->editor;
    if (word_of(operand_of(editor->module, index, 1), 2) != 32 || count == 0 ||
        (opcode_of(index) == SpvOpConstant && word_of(index, 3) < count))
        return index[2];
    uint32_t limit = uint_constant(editor, count);
    uint32_t otherwise = emit_value(editor, &editor->globals, SpvOpConstant, index[1],
                                    WORDS(poisoner->poison->integer % count));
    uint32_t fits = VALUE(ULessThan, bool_type(editor), index[2], limit);
    return VALUE(Select, index[1], fits, index[2], otherwise);
}

bool confine_indices(const struct poisoner *poisoner, const uint32_t *inst)
{
    struct editor *editor = poisoner->editor;
    const struct module *module = editor->module;
    if (is_graphics(module) || !is_access_chain(inst))
        return false;
    uint32_t storage = word_of(operand_of(module, inst, 1), 2);
    if (storage != SpvStorageClassWorkgroup && storage != SpvStorageClassPrivate &&
        storage != SpvStorageClassFunction)
        return false;

    word_list chain = {0};
    copy_instruction(editor, &chain, inst);
    const uint32_t *type = pointee_of(module, operand_of(module, inst, 3));
    for (uint32_t i = 4; i < length_of(inst); i++) {
        const uint32_t *index = operand_of(module, inst, i);
        if (opcode_of(type) != SpvOpTypeStruct)
            chain.at[i] = confined(poisoner, index, member_count(module, type));
        type = member_type(module, type, word_of(index, 3));
    }
    copy_instruction(editor, &editor->code, chain.at);
    return true;
}

/* How many values the builtin takes along an axis, or 0 if it does not number invocations. */
static uint32_t range_of(const struct dispatch *dispatch, uint32_t builtin, size_t axis)
{
    switch (builtin) {
    case SpvBuiltInLocalInvocationId:
        return dispatch->size[axis];
    case SpvBuiltInWorkgroupId:
        return dispatch->groups[axis];
    case SpvBuiltInGlobalInvocationId:
        return dispatch->groups[axis] * dispatch->size[axis];
    case SpvBuiltInLocalInvocationIndex:
        return dispatch->size[0] * dispatch->size[1] * dispatch->size[2];
    default:
        return 0;
    }
}

bool mirror_invocation(const struct poisoner *poisoner, const uint32_t *inst)
{
    struct editor *editor = poisoner->editor;
    const struct module *module = editor->module;
    if (module->kind != SPVLTO_STAGE_COMPUTE || !poisoner->poison->mirrors ||
        opcode_of(inst) != SpvOpLoad)
        return false;
    const uint32_t *pointer = operand_of(module, inst, 3);
    bool is_component = is_access_chain(pointer) && length_of(pointer) == 5;
    uint32_t builtin =
        decoration_of(module, is_component ? pointer[3] : inst[3], NONE, SpvDecorationBuiltIn);
    if (builtin == NONE)
        return false;
    struct dispatch dispatch = plan_dispatch(module);
    if (!range_of(&dispatch, builtin, 0))
        return false;

    uint32_t lasts[AXES];
    for (size_t axis = 0; axis < AXES; axis++)
        lasts[axis] = uint_constant(editor, range_of(&dispatch, builtin, axis) - 1);
    uint32_t last = lasts[0];
    if (builtin != SpvBuiltInLocalInvocationIndex)
        last = emit_value(editor, &editor->globals, SpvOpConstantComposite,
                          vector_type(editor, uint_type(editor), AXES), lasts, AXES);
    if (is_component)
        last = VALUE(VectorExtractDynamic, uint_type(editor), last, pointer[4]);
    uint32_t own = VALUE(Load, inst[1], inst[3]);
    STATEMENT(ISub, inst[1], inst[2], last, own);
    return true;
}
