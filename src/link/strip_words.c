/*
 * Strips a module that cannot be read into the IR, by leaving out whole instructions.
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

#include <stdlib.h>

#include "ir/binary/unknown.h"
#include "ir/grammar.h"

enum {
    EXT_INST_RESULT = 2,
    EXT_INST_SET = 3,
    EXT_INST_FIRST_OPERAND = 5
};

/* What an OpString, an OpExtInstImport or an extended instruction defines. */
struct result {
    uint32_t id;
    const uint32_t *inst;
    enum ir_set set; /* of an import */
    bool is_debug;   /* of a string: debug information uses it */
    bool is_needed;  /* of a string: an instruction that stays uses it */
};

typedef IR_ARRAY(struct result) result_array;

static int compare_ids(const void *left_pointer, const void *right_pointer)
{
    const struct result *left = left_pointer;
    const struct result *right = right_pointer;
    return (left->id > right->id) - (left->id < right->id);
}

static struct result *find(const result_array *results, uint32_t id)
{
    return results->count ? bsearch(&(struct result){.id = id}, results->at, results->count,
                                    sizeof *results->at, compare_ids)
                          : NULL;
}

static bool is_extended(const uint32_t *inst)
{
    return (ir_opcode(inst) == SpvOpExtInst ||
            ir_opcode(inst) == IR_OP_EXT_INST_WITH_FORWARD_REFS) &&
           ir_word_count(inst) >= EXT_INST_FIRST_OPERAND;
}

static struct result describe_import(struct ir_arena *scratch, const uint32_t *inst)
{
    const char *name = ir_decode_string(scratch, inst + 2, ir_word_count(inst) - 2);
    enum ir_set set = ir_classify_set(name);
    bool is_debug = set == IR_SET_DEBUG_INFO || set == IR_SET_IGNORED ||
                    strcmp(name, "OpenCL.DebugInfo.100") == 0 || strcmp(name, "DebugInfo") == 0;
    return (struct result){.id = inst[1], .inst = inst, .set = set, .is_debug = is_debug};
}

/* Sorted by id. A table by id would cost memory for the module's id bound. */
static result_array list_results(struct ir_arena *scratch, const struct ir_binary *binary)
{
    result_array results = {0};
    IR_EACH_ENCODED (inst, binary) {
        if (ir_opcode(inst) == SpvOpExtInstImport && ir_word_count(inst) > 2)
            IR_PUSH(scratch, results, describe_import(scratch, inst));
        else if (ir_opcode(inst) == SpvOpString && ir_word_count(inst) > 1)
            IR_PUSH(scratch, results, ((struct result){.id = inst[1], .inst = inst}));
        else if (is_extended(inst))
            IR_PUSH(scratch, results, ((struct result){.id = inst[EXT_INST_RESULT], .inst = inst}));
    }
    if (results.count)
        qsort(results.at, results.count, sizeof *results.at, compare_ids);
    return results;
}

static bool is_debug(const result_array *results, const uint32_t *inst)
{
    switch (ir_opcode(inst)) {
    case SpvOpSourceContinued:
    case SpvOpSource:
    case SpvOpSourceExtension:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpModuleProcessed:
        return true;
    case SpvOpString:
        return ir_word_count(inst) < 2 || !find(results, inst[1])->is_needed;
    case SpvOpExtInstImport:
        return ir_word_count(inst) > 2 && find(results, inst[1])->is_debug;
    default: {
        const struct result *set = is_extended(inst) ? find(results, inst[EXT_INST_SET]) : NULL;
        return set && set->is_debug;
    }
    }
}

static bool is_string(const struct result *result)
{
    return result && ir_opcode(result->inst) == SpvOpString;
}

static void mark_debug_string(const result_array *results, const uint32_t *inst, uint32_t index)
{
    struct result *used = index < ir_word_count(inst) ? find(results, inst[index]) : NULL;
    if (is_string(used))
        used->is_debug = true;
}

static void mark_debug_strings(const result_array *results, const uint32_t *inst)
{
    if (ir_opcode(inst) == SpvOpSource)
        mark_debug_string(results, inst, 3);
    else if (ir_opcode(inst) == SpvOpLine)
        mark_debug_string(results, inst, 1);
    else if (is_extended(inst) && is_debug(results, inst))
        for (uint32_t i = EXT_INST_FIRST_OPERAND; i < ir_word_count(inst); i++)
            mark_debug_string(results, inst, i);
}

/* Of an instruction that stays. Returns false if it may refer to debug information. */
static bool mark_needed_strings(const result_array *results, const uint32_t *inst)
{
    uint32_t op = ir_opcode(inst);
    uint32_t first = 1;
    uint32_t end = ir_word_count(inst);
    bool may_use_any_string = false;
    if (is_extended(inst)) {
        const struct result *set = find(results, inst[EXT_INST_SET]);
        may_use_any_string = set && set->set == IR_SET_EFFECTS;
        first = EXT_INST_FIRST_OPERAND;
    } else if (op == SpvOpDecorate || op == SpvOpDecorateString || op == SpvOpDecorateId) {
        end = end < 2 ? end : 2; /* the target */
    } else if (ir_operand_pattern(op)) {
        return true;
    }

    for (uint32_t i = first; i < end; i++) {
        struct result *used = find(results, inst[i]);
        if (is_string(used) && (may_use_any_string || !used->is_debug))
            used->is_needed = true;
        else if (is_string(used) || (used && is_debug(results, used->inst)))
            return false;
    }
    return true;
}

struct ir_binary strip_debug_words(struct ir_context *context, const struct ir_binary *binary,
                                   struct ir_arena *into)
{
    result_array results = list_results(&context->scratch, binary);
    IR_EACH_ENCODED (inst, binary)
        mark_debug_strings(&results, inst);
    IR_EACH_ENCODED (inst, binary)
        if (!is_debug(&results, inst) && !mark_needed_strings(&results, inst))
            ir_fail(context, SPVLTO_ERROR_INVALID_MODULE, (size_t)(inst - binary->words),
                    "cannot strip the debug information, since this instruction (opcode %u) may "
                    "refer to it; compile the shader without debug information",
                    ir_opcode(inst));

    uint32_t *words = ir_reserve(into, binary->word_count * sizeof *words);
    memcpy(words, binary->words, IR_HEADER_WORDS * sizeof *words);
    size_t count = IR_HEADER_WORDS;
    IR_EACH_ENCODED (inst, binary) {
        if (is_debug(&results, inst))
            continue;
        memcpy(words + count, inst, ir_word_count(inst) * sizeof *words);
        count += ir_word_count(inst);
    }
    return (struct ir_binary){words, count};
}
