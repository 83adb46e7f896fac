/*
 * Strips a module without reading it into the IR, by leaving out whole instructions.
 *
 *     %1 = OpString "sky.vert"
 *     %2 = OpString "x is %f"               =>    %2 = OpString "x is %f"
 *     OpSource GLSL 460 %1 "void main..."
 *     OpExtInst DebugPrintf %2 %x                 OpExtInst DebugPrintf %2 %x
 *
 * No id changes, and a string stays if an instruction that stays uses it. Any word of an unknown
 * instruction may be an id. If such a word matches debug information, then removing that could
 * break the module and keeping it could ship the source, so the module is refused.
 */
#include "link/strip_words.h"

#include "ir/binary/id_map.h"
#include "ir/binary/unknown.h"
#include "ir/grammar.h"

enum {
    EXT_INST_RESULT = 2,
    EXT_INST_SET = 3,
    EXT_INST_FIRST_OPERAND = 5
};

struct stripper {
    struct ir_arena *arena;
    strip_set stripped;
    /* Sets of ids. */
    struct ir_id_map removed; /* imports, and their instructions */
    struct ir_id_map nonsemantic_imports;
    struct ir_id_map strings;
    struct ir_id_map debug_strings;  /* debug information uses them */
    struct ir_id_map needed_strings; /* an instruction that stays uses them */
    bool keeps_string_decoration;
};

static bool has(const struct ir_id_map *set, const uint32_t *inst, uint32_t index)
{
    return index < ir_word_count(inst) && ir_look_up_id(set, inst[index]);
}

static void add(const struct stripper *stripper, struct ir_id_map *set, const uint32_t *inst,
                uint32_t index)
{
    if (index < ir_word_count(inst))
        ir_add_id(stripper->arena, set, inst[index], true);
}

static bool is_extended(const uint32_t *inst)
{
    return ir_opcode(inst) == SpvOpExtInst || ir_opcode(inst) == IR_OP_EXT_INST_WITH_FORWARD_REFS;
}

static bool is_reflection(uint32_t decoration)
{
    return decoration == SpvDecorationUserSemantic || decoration == SpvDecorationUserTypeGOOGLE ||
           decoration == SpvDecorationCounterBuffer;
}

static bool is_nonsemantic_extension(const struct stripper *stripper, const char *name)
{
    return strcmp(name, "SPV_KHR_non_semantic_info") == 0 ||
           strcmp(name, "SPV_GOOGLE_hlsl_functionality1") == 0 ||
           strcmp(name, "SPV_GOOGLE_user_type") == 0 ||
           (strcmp(name, "SPV_GOOGLE_decorate_string") == 0 && !stripper->keeps_string_decoration);
}

static bool is_removed(const struct stripper *stripper, const uint32_t *inst)
{
    bool strips_debug = stripper->stripped & STRIP_DEBUG;
    bool strips_nonsemantic = stripper->stripped & STRIP_NONSEMANTIC;
    switch (ir_opcode(inst)) {
    case SpvOpSourceContinued:
    case SpvOpSource:
    case SpvOpSourceExtension:
    case SpvOpMemberName:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpModuleProcessed:
        return strips_debug;
    case SpvOpName:
        return strips_debug || has(&stripper->removed, inst, 1);
    case SpvOpString:
        return strips_debug && !has(&stripper->needed_strings, inst, 1);
    case SpvOpExtInstImport:
        return has(&stripper->removed, inst, 1);
    case SpvOpExtension:
        return strips_nonsemantic &&
               is_nonsemantic_extension(stripper, ir_string_at(stripper->arena, inst, 1));
    case SpvOpDecorateId:
    case SpvOpDecorateString:
        return strips_nonsemantic && is_reflection(ir_word_at(inst, 2));
    case SpvOpMemberDecorateString:
        return strips_nonsemantic && is_reflection(ir_word_at(inst, 3));
    default:
        return is_extended(inst) && has(&stripper->removed, inst, EXT_INST_SET);
    }
}

static void survey_import(struct stripper *stripper, const uint32_t *inst)
{
    const char *name = ir_string_at(stripper->arena, inst, 2);
    enum ir_set set = ir_classify_set(name);
    strip_set removers = set == IR_SET_IGNORED ? STRIP_IGNORED_SETS : 0;
    if (set == IR_SET_DEBUG_INFO || strcmp(name, "OpenCL.DebugInfo.100") == 0 ||
        strcmp(name, "DebugInfo") == 0)
        removers |= STRIP_DEBUG;
    if (set == IR_SET_DEBUG_INFO || set == IR_SET_EFFECTS || set == IR_SET_IGNORED) {
        removers |= STRIP_NONSEMANTIC;
        add(stripper, &stripper->nonsemantic_imports, inst, 1);
    }
    if (stripper->stripped & removers)
        add(stripper, &stripper->removed, inst, 1);
}

/* Imports come before their instructions, so one walk finds all that is removed. */
static void survey(struct stripper *stripper, const uint32_t *inst)
{
    uint32_t op = ir_opcode(inst);
    if (op == SpvOpExtInstImport) {
        survey_import(stripper, inst);
    } else if (op == SpvOpString && (stripper->stripped & STRIP_DEBUG)) {
        add(stripper, &stripper->strings, inst, 1);
    } else if (op == SpvOpSource || op == SpvOpLine) {
        add(stripper, &stripper->debug_strings, inst, op == SpvOpSource ? 3 : 1);
    } else if (op == SpvOpDecorateString || op == SpvOpMemberDecorateString) {
        stripper->keeps_string_decoration |= !is_removed(stripper, inst);
    } else if (is_extended(inst) && is_removed(stripper, inst)) {
        add(stripper, &stripper->removed, inst, EXT_INST_RESULT);
        for (uint32_t i = EXT_INST_FIRST_OPERAND; i < ir_word_count(inst); i++)
            if (has(&stripper->strings, inst, i))
                add(stripper, &stripper->debug_strings, inst, i);
    }
}

/* Of an instruction that stays. Returns false if it may refer to something that is removed. */
static bool mark_needed_strings(struct stripper *stripper, const uint32_t *inst)
{
    uint32_t op = ir_opcode(inst);
    uint32_t first = 1;
    uint32_t end = ir_word_count(inst);
    bool may_use_any_string = false;
    if (is_extended(inst)) {
        may_use_any_string = has(&stripper->nonsemantic_imports, inst, EXT_INST_SET);
        first = EXT_INST_FIRST_OPERAND;
    } else if (op == SpvOpDecorate || op == SpvOpDecorateString || op == SpvOpDecorateId) {
        end = 2; /* the target */
    } else if (ir_operand_pattern(op)) {
        return true;
    }

    for (uint32_t i = first; i < end; i++) {
        bool is_string = has(&stripper->strings, inst, i);
        if (is_string && (may_use_any_string || !has(&stripper->debug_strings, inst, i)))
            add(stripper, &stripper->needed_strings, inst, i);
        else if (is_string || has(&stripper->removed, inst, i))
            return false;
    }
    return true;
}

struct ir_binary strip_words(struct ir_context *context, const struct ir_binary *binary,
                             strip_set stripped, struct ir_arena *into)
{
    struct stripper stripper = {&context->scratch, .stripped = stripped};
    IR_EACH_ENCODED (inst, binary)
        survey(&stripper, inst);
    /* Only what is non-semantic can refer to something non-semantic. */
    if (stripped & STRIP_DEBUG)
        IR_EACH_ENCODED (inst, binary)
            if (!is_removed(&stripper, inst) && !mark_needed_strings(&stripper, inst))
                ir_fail(context, SPVLTO_ERROR_INVALID_MODULE, (size_t)(inst - binary->words),
                        "cannot strip the debug information, since this instruction (opcode %u) "
                        "may refer to it; compile the shader without debug information",
                        ir_opcode(inst));

    uint32_t *words = ir_reserve(into, binary->word_count * sizeof *words);
    memcpy(words, binary->words, IR_HEADER_WORDS * sizeof *words);
    size_t count = IR_HEADER_WORDS;
    IR_EACH_ENCODED (inst, binary) {
        if (is_removed(&stripper, inst))
            continue;
        memcpy(words + count, inst, ir_word_count(inst) * sizeof *words);
        count += ir_word_count(inst);
    }
    return (struct ir_binary){words, count};
}
