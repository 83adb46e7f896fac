#include "ir/binary/binary.h"

#include "ir/stages.h"

enum {
    MAX_MODULE_WORDS = 1 << 26
};

static uint32_t swap_bytes(uint32_t word)
{
    return word >> 24 | (word >> 8 & 0xFF00) | (word << 8 & 0xFF0000) | word << 24;
}

struct ir_binary ir_open_header(struct ir_context *context, const uint32_t *words, size_t count)
{
    if (!count || (words[0] != SpvMagicNumber && words[0] != swap_bytes(SpvMagicNumber)))
        ir_fail(context, SPVLTO_ERROR_INVALID_MODULE, 0,
                "not a SPIR-V module: the magic number is missing; compile it first");
    if (count < IR_HEADER_WORDS)
        ir_fail(context, SPVLTO_ERROR_INVALID_MODULE, count,
                "the module is truncated: it ends inside its header");
    if (count > MAX_MODULE_WORDS)
        ir_fail(context, SPVLTO_ERROR_LIMIT, SPVLTO_NO_WORD,
                "the module is larger than the limit of %d MiB", MAX_MODULE_WORDS >> 18);
    if (words[0] != SpvMagicNumber) {
        uint32_t *swapped = ir_reserve(&context->lasting, count * sizeof *swapped);
        for (size_t i = 0; i < count; i++)
            swapped[i] = swap_bytes(words[i]);
        words = swapped;
    }
    return (struct ir_binary){words, count};
}

_Noreturn void ir_refuse_length(struct ir_context *context, const struct ir_binary *binary,
                                const uint32_t *inst)
{
    ir_fail(context, SPVLTO_ERROR_INVALID_MODULE, (size_t)(inst - binary->words),
            ir_word_count(inst) ? "the module is truncated: it ends inside an instruction"
                                : "invalid SPIR-V: an instruction has a length of zero");
}

struct ir_binary ir_open_binary(struct ir_context *context, const uint32_t *words, size_t count)
{
    struct ir_binary binary = ir_open_header(context, words, count);
    IR_EACH_ENCODED (inst, &binary)
        ir_check_length(context, &binary, inst);
    return binary;
}

struct ir_entry_point ir_decode_entry_point(struct ir_arena *arena, const uint32_t *inst)
{
    return (struct ir_entry_point){
        .words = inst,
        .name = ir_decode_string(arena, inst + 3, ir_word_count(inst) - 3),
        .stage = ir_stage_of_model(inst[1]),
    };
}

ir_entry_point_array ir_list_entry_points(struct ir_context *context,
                                          const struct ir_binary *binary)
{
    ir_entry_point_array found = {0};
    IR_EACH_ENCODED (inst, binary) {
        if (ir_opcode(inst) == SpvOpDecorate || ir_opcode(inst) == SpvOpFunction)
            break;
        if (ir_opcode(inst) != SpvOpEntryPoint)
            continue;
        if (ir_word_count(inst) < 4 || !ir_string_words(inst + 3, ir_word_count(inst) - 3))
            ir_fail(context, SPVLTO_ERROR_INVALID_MODULE, (size_t)(inst - binary->words),
                    "invalid SPIR-V: an entry point has no name");
        IR_PUSH(&context->lasting, found, ir_decode_entry_point(&context->lasting, inst));
    }
    for (uint32_t i = 0; i < found.count; i++)
        found.at[i].has_siblings = found.count > 1;
    return found;
}

uint32_t ir_string_words(const uint32_t *words, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (words[i] >> 24 == 0)
            return i + 1;
    return 0;
}

const char *ir_decode_string(struct ir_arena *arena, const uint32_t *words, uint32_t count)
{
    size_t length = (size_t)ir_string_words(words, count) * 4;
    char *text = ir_reserve(arena, length + 1);
    for (size_t i = 0; i < length; i++)
        text[i] = (char)(words[i / 4] >> i % 4 * 8);
    text[length] = '\0';
    return text;
}

const char *ir_string_at(struct ir_arena *arena, const uint32_t *inst, uint32_t index)
{
    return index < ir_word_count(inst)
               ? ir_decode_string(arena, inst + index, ir_word_count(inst) - index)
               : "";
}

uint32_t *ir_encode_string(struct ir_arena *arena, const char *text, uint32_t *word_count)
{
    size_t length = strlen(text);
    *word_count = (uint32_t)(length / 4 + 1);
    uint32_t *words = IR_NEW(arena, uint32_t, *word_count);
    for (size_t i = 0; i < length; i++)
        words[i / 4] |= (uint32_t)(unsigned char)text[i] << i % 4 * 8;
    return words;
}
