#include "verify/instrument/instrument.h"

#include "verify/instrument/force_position.h"
#include "verify/instrument/workgroup.h"

struct instrumenter {
    struct editor editor;
    struct poisoner poisoner;
    struct forcer forcer;
    const binding_list *bindings;
    bool forces;
    bool in_entry_point;
    uint32_t shared_poisoner;   /* a function, or 0 */
    const uint32_t *body_start; /* the instruction after which the entry point's work begins */
};

static bool comes_before_globals(uint32_t op)
{
    return (op >= SpvOpSourceContinued && op <= SpvOpString) || op == SpvOpExtension ||
           op == SpvOpExtInstImport || (op >= SpvOpMemoryModel && op <= SpvOpCapability) ||
           (op >= SpvOpDecorate && op <= SpvOpGroupMemberDecorate) ||
           (op >= SpvOpModuleProcessed && op <= SpvOpDecorateId) || op == SpvOpDecorateString ||
           op == SpvOpMemberDecorateString;
}

static uint32_t binding_of(const struct instrumenter *instrumenter, uint32_t id)
{
    const struct module *module = instrumenter->editor.module;
    for (size_t i = 0; i < module->variables.count; i++)
        if (module->variables.at[i][2] == id)
            return find_binding(instrumenter->bindings, module, module->variables.at[i]);
    return NONE;
}

static bool wrap_descriptor_index(struct instrumenter *instrumenter, const uint32_t *chain)
{
    struct editor *editor = &instrumenter->editor;
    const struct module *module = editor->module;
    if ((opcode_of(chain) != SpvOpAccessChain && opcode_of(chain) != SpvOpInBoundsAccessChain) ||
        length_of(chain) < 5 || !has_decoration(module, chain[3], SpvDecorationBinding) ||
        !is_array(pointee_of(module, operand_of(module, chain, 3))))
        return false;
    uint32_t binding = binding_of(instrumenter, chain[3]);
    const uint32_t *index = operand_of(module, chain, 4);
    if (binding == NONE)
        return false;

    uint32_t declared = member_count(module, pointee_of(module, operand_of(module, chain, 3)));
    uint32_t count = declared ? declared : RUNTIME_DESCRIPTORS;
    uint32_t wrapped = index[2];
    if (opcode_of(index) == SpvOpConstant) {
        wrapped = uint_constant(editor, word_of(index, 3) % count);
    } else {
        uint32_t type = uint_type(editor);
        uint32_t modulus = uint_constant(editor, count);
        if (index[1] != type)
            wrapped = emit_value(editor, &editor->code,
                                 word_of(operand_of(module, index, 1), 2) == 32 ? SpvOpBitcast
                                                                                : SpvOpUConvert,
                                 type, &index[2], 1);
        wrapped = emit_value(editor, &editor->code, SpvOpUMod, type, WORDS(wrapped, modulus));
        if (has_decoration(module, index[2], SpvDecorationNonUniform))
            emit(editor, &editor->decorations, SpvOpDecorate,
                 WORDS(wrapped, SpvDecorationNonUniform));
    }
    size_t at = editor->code.count;
    copy_instruction(editor, &editor->code, chain);
    editor->code.at[at + 4] = wrapped;
    return true;
}

/* Debug instructions may stand among a function's variables. */
static const uint32_t *last_declaration(const struct module *module, const uint32_t *label)
{
    const uint32_t *last = label;
    const uint32_t *end = module->words + module->word_count;
    for (const uint32_t *inst = label + length_of(label); inst < end; inst += length_of(inst)) {
        if (opcode_of(inst) == SpvOpLabel || opcode_of(inst) == SpvOpFunctionEnd)
            break;
        if (opcode_of(inst) == SpvOpVariable)
            last = inst;
    }
    return last;
}

static bool code_mentions(const struct module *module, uint32_t id)
{
    bool in_code = false;
    EACH_INSTRUCTION (inst, module) {
        in_code |= opcode_of(inst) == SpvOpFunction;
        for (uint32_t i = 1; in_code && i < length_of(inst); i++)
            if (inst[i] == id)
                return true;
    }
    return false;
}

static bool may_write_indices(const struct module *mesh)
{
    varying_list outputs = list_varyings(mesh, SpvStorageClassOutput);
    for (size_t i = 0; i < outputs.count; i++) {
        const struct varying *output = &outputs.at[i];
        if (output->builtin >= SpvBuiltInPrimitivePointIndicesEXT &&
            output->builtin <= SpvBuiltInPrimitiveTriangleIndicesEXT)
            return has_initializer(output->variable) || code_mentions(mesh, output->variable[2]);
    }
    return false;
}

/* Primitives without indices are undefined, and lavapipe may crash on them. */
static bool drop_unindexed_primitives(struct editor *editor, const uint32_t *inst)
{
    if (opcode_of(inst) != SpvOpSetMeshOutputsEXT || may_write_indices(editor->module))
        return false;
    uint32_t none = uint_constant(editor, 0);
    emit(editor, &editor->code, SpvOpSetMeshOutputsEXT, WORDS(word_of(inst, 1), none));
    return true;
}

static void edit_code(struct instrumenter *instrumenter, const uint32_t *inst)
{
    struct editor *editor = &instrumenter->editor;
    if (opcode_of(inst) == SpvOpFunction)
        instrumenter->in_entry_point = word_of(inst, 2) == editor->module->entry_point[2];
    if (instrumenter->in_entry_point && opcode_of(inst) == SpvOpLabel && !instrumenter->body_start)
        instrumenter->body_start = last_declaration(editor->module, inst);

    if (!poison_instruction(&instrumenter->poisoner, inst, true) &&
        !wrap_descriptor_index(instrumenter, inst) && !drop_unindexed_primitives(editor, inst) &&
        !confine_indices(&instrumenter->poisoner, inst) &&
        !mirror_invocation(&instrumenter->poisoner, inst) &&
        !(instrumenter->forces &&
          force_position_at(&instrumenter->forcer, inst, instrumenter->in_entry_point)))
        copy_instruction(editor, &editor->code, inst);
    if (inst == instrumenter->body_start) {
        poison_privates(&instrumenter->poisoner);
        instrumenter->shared_poisoner = call_shared_poisoner(&instrumenter->poisoner);
    }
    if (inst == instrumenter->body_start || opcode_of(inst) == SpvOpEmitVertex)
        poison_outputs(&instrumenter->poisoner, inst == instrumenter->body_start);
}

/* Only the chosen entry point stays, since the others do not list the new variables. */
static void edit_preamble(const struct instrumenter *instrumenter, word_list *words,
                          const uint32_t *inst)
{
    const struct editor *editor = &instrumenter->editor;
    const uint32_t *entry_point = editor->module->entry_point;
    uint32_t op = opcode_of(inst);
    size_t at = words->count;
    if ((op == SpvOpEntryPoint && inst != entry_point) ||
        ((op == SpvOpExecutionMode || op == SpvOpExecutionModeId) &&
         word_of(inst, 1) != entry_point[2]))
        return;
    copy_instruction(editor, words, inst);
    if (inst == entry_point) {
        for (size_t i = 0; i < editor->listed.count; i++)
            APPEND(editor->module->verification, *words, editor->listed.at[i]);
        words->at[at] += (uint32_t)editor->listed.count << SpvWordCountShift;
    }
    if (op == SpvOpDecorate && length_of(inst) == 4 &&
        (inst[2] == SpvDecorationDescriptorSet || inst[2] == SpvDecorationBinding) &&
        binding_of(instrumenter, inst[1]) != NONE)
        words->at[at + 3] = inst[2] == SpvDecorationBinding ? binding_of(instrumenter, inst[1]) : 0;
}

static word_list assemble(const struct instrumenter *instrumenter)
{
    const struct editor *editor = &instrumenter->editor;
    const struct module *module = editor->module;
    word_list words = {0};
    for (int i = 0; i < HEADER_WORDS; i++)
        APPEND(module->verification, words, i == 3 ? editor->bound : module->words[i]);
    EACH_INSTRUCTION (inst, module)
        if (comes_before_globals(opcode_of(inst)))
            edit_preamble(instrumenter, &words, inst);
    append_sections(editor, &words);
    return words;
}

struct instrumented instrument(const struct module *module, const binding_list *bindings,
                               const struct poison *poison, bool feeds_rasterizer)
{
    struct instrumenter instrumenter = {{module, .bound = module->bound}, .bindings = bindings};
    struct editor *editor = &instrumenter.editor;
    instrumenter.poisoner = (struct poisoner){
        editor, poison, VERIFICATION_NEW(module->verification, uint32_t, module->bound)};
    bool in_code = false;
    EACH_INSTRUCTION (inst, module) {
        if (!in_code && opcode_of(inst) == SpvOpFunction) {
            in_code = true;
            instrumenter.forces = feeds_rasterizer && start_forcing(&instrumenter.forcer, editor,
                                                                    (uint32_t)bindings->count);
        }
        if (in_code)
            edit_code(&instrumenter, inst);
        else if (!comes_before_globals(opcode_of(inst)) &&
                 !poison_instruction(&instrumenter.poisoner, inst, false))
            copy_instruction(editor, &editor->globals, inst);
    }
    if (instrumenter.shared_poisoner)
        define_shared_poisoner(&instrumenter.poisoner, instrumenter.shared_poisoner);
    return (struct instrumented){assemble(&instrumenter),
                                 instrumenter.forces && !instrumenter.forcer.misses_a_store};
}
