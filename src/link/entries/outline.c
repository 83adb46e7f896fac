#include "link/entries/outline.h"

const uint8_t *find_checked_roles(struct ir_arena *arena, const struct ir_binary *binary)
{
    const uint8_t *roles = ir_find_word_roles(arena, binary);
    if (!roles)
        ir_fail(arena->context, SPVLTO_ERROR_INVALID_MODULE, SPVLTO_NO_WORD,
                "invalid SPIR-V: an instruction's operands do not fit the grammar; spirv-val will "
                "say more");
    for (size_t i = 0; i < binary->word_count; i++)
        if (roles[i] != IR_WORD_LITERAL &&
            (!binary->words[i] || binary->words[i] >= binary->words[3]))
            ir_fail(arena->context, SPVLTO_ERROR_INVALID_MODULE, SPVLTO_NO_WORD,
                    "invalid SPIR-V: an id is outside the module's bound; spirv-val will say more");
    return roles;
}

static enum section section_of(uint32_t op)
{
    switch (op) {
    case SpvOpCapability:
        return SECTION_CAPABILITIES;
    case SpvOpExtension:
        return SECTION_EXTENSIONS;
    case SpvOpExtInstImport:
        return SECTION_IMPORTS;
    case SpvOpMemoryModel:
        return SECTION_MEMORY_MODEL;
    case SpvOpEntryPoint:
        return SECTION_ENTRY_POINTS;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return SECTION_MODES;
    case SpvOpString:
        return SECTION_STRINGS;
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
        return SECTION_SOURCES;
    case SpvOpName:
    case SpvOpMemberName:
        return SECTION_NAMES;
    case SpvOpModuleProcessed:
        return SECTION_PROCESSES;
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case IR_OP_MEMBER_DECORATE_ID:
        return SECTION_DECORATIONS;
    case SpvOpExtInst:
    case IR_OP_EXT_INST_WITH_FORWARD_REFS:
        return SECTION_DEBUG_INFO;
    case SpvOpFunction:
        return SECTION_FUNCTIONS;
    default:
        return SECTION_GLOBALS;
    }
}

/* The index of the word that an instruction is a remark on, or 0. */
static uint32_t target_word(const uint32_t *inst, enum section section)
{
    uint32_t count = ir_word_count(inst);
    if (section == SECTION_DEBUG_INFO)
        return count > DEBUG_VARIABLE_WORD &&
                       inst[4] == NonSemanticShaderDebugInfo100DebugGlobalVariable
                   ? DEBUG_VARIABLE_WORD
                   : 0;
    return count > 1 &&
           (section == SECTION_MODES || section == SECTION_NAMES ||
            section == SECTION_DECORATIONS || ir_opcode(inst) == SpvOpTypeForwardPointer);
}

static void add_pieces(struct ir_arena *arena, struct outline *outline, const uint32_t *inst)
{
    uint32_t op = ir_opcode(inst);
    uint32_t start = (uint32_t)(inst - outline->binary.words);
    struct piece piece = {start, start + ir_word_count(inst), .section = section_of(op)};
    if (op == SpvOpGroupDecorate || op == SpvOpGroupMemberDecorate) {
        uint32_t stride = op == SpvOpGroupDecorate ? 1 : 2;
        for (piece.target_at = start + 2; piece.target_at + stride <= piece.end;
             piece.target_at += stride)
            IR_PUSH(arena, outline->pieces, piece);
        return;
    }
    for (uint32_t at = start + 1; at < piece.end && at <= start + 2; at++)
        if (outline->roles[at] == IR_WORD_RESULT)
            piece.result = outline->binary.words[at];
    uint32_t target = target_word(inst, piece.section);
    piece.target_at = target ? start + target : 0;
    IR_PUSH(arena, outline->pieces, piece);
}

static void list_pieces(struct ir_arena *arena, struct outline *outline)
{
    bool in_function = false;
    IR_EACH_ENCODED (inst, &outline->binary) {
        if (in_function)
            outline->pieces.at[outline->pieces.count - 1].end += ir_word_count(inst);
        else
            add_pieces(arena, outline, inst);
        in_function = (in_function || ir_opcode(inst) == SpvOpFunction) &&
                      ir_opcode(inst) != SpvOpFunctionEnd;
    }
}

struct outline outline_module(struct ir_arena *arena, struct ir_binary binary, const uint8_t *roles)
{
    const uint32_t *words = binary.words;
    struct outline outline = {binary, roles,
                              .definitions = IR_NEW(arena, const struct piece *, words[3]),
                              .remarks = IR_NEW(arena, const struct piece *, words[3])};
    list_pieces(arena, &outline);
    for (uint32_t i = 0; i < outline.pieces.count; i++) {
        const struct piece *piece = &outline.pieces.at[i];
        for (uint32_t at = piece->start; piece->result && at < piece->end; at++) {
            if (roles[at] != IR_WORD_RESULT)
                continue;
            if (outline.definitions[words[at]])
                ir_fail(arena->context, SPVLTO_ERROR_INVALID_MODULE, SPVLTO_NO_WORD,
                        "invalid SPIR-V: an id is defined twice; spirv-val will say more");
            outline.definitions[words[at]] = piece;
        }
    }
    for (uint32_t i = outline.pieces.count; i-- > 0;) {
        struct piece *piece = &outline.pieces.at[i];
        if (!piece->target_at)
            continue;
        uint32_t target = words[piece->target_at];
        if (piece->section == SECTION_DEBUG_INFO &&
            defining_opcode(&outline, target) == SpvOpExtInst) {
            piece->target_at = 0; /* DebugInfoNone, which stands for no variable */
            continue;
        }
        piece->next_remark = outline.remarks[target];
        outline.remarks[target] = piece;
    }
    return outline;
}

void append_words(struct ir_arena *arena, ir_word_array *array, const uint32_t *words, size_t count)
{
    if (!count)
        return;
    while (array->capacity - array->count < count)
        array->at = ir_array_grow(arena, array->at, &array->capacity, sizeof *array->at);
    memcpy(array->at + array->count, words, count * sizeof *words);
    array->count += (uint32_t)count;
}
