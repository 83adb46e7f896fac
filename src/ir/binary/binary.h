/* A module as words: what can be checked and read without understanding its instructions. */
#ifndef SPVLTO_IR_BINARY_BINARY_H
#define SPVLTO_IR_BINARY_BINARY_H

#include "ir/module.h"

struct ir_binary {
    const uint32_t *words; /* in this machine's byte order */
    size_t word_count;
};

struct ir_entry_point {
    const uint32_t *words; /* the OpEntryPoint */
    const char *name;
    spvlto_stage_kind stage; /* SPVLTO_STAGE_ANY if it is no Vulkan stage */
    bool has_siblings;       /* its module has other entry points */
};

typedef IR_ARRAY(struct ir_entry_point) ir_entry_point_array;

static inline uint32_t ir_opcode(const uint32_t *inst)
{
    return *inst & SpvOpCodeMask;
}

static inline uint32_t ir_word_count(const uint32_t *inst)
{
    return *inst >> SpvWordCountShift;
}

/* A word past the end of the instruction reads as 0. */
static inline uint32_t ir_word_at(const uint32_t *inst, uint32_t index)
{
    return index < ir_word_count(inst) ? inst[index] : 0;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define IR_EACH_ENCODED(inst, binary)                                                              \
    for (const uint32_t *inst = (binary)->words + IR_HEADER_WORDS,                                 \
                        *inst##_end = (binary)->words + (binary)->word_count;                      \
         inst < inst##_end; inst += ir_word_count(inst))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Checks the header, and that the instructions tile the rest. Swaps the bytes where needed. */
struct ir_binary ir_open_binary(struct ir_context *context, const uint32_t *words, size_t count);

/* The halves of ir_open_binary(), for a caller that walks the instructions anyway. */
struct ir_binary ir_open_header(struct ir_context *context, const uint32_t *words, size_t count);

_Noreturn void ir_refuse_length(struct ir_context *context, const struct ir_binary *binary,
                                const uint32_t *inst);

static inline void ir_check_length(struct ir_context *context, const struct ir_binary *binary,
                                   const uint32_t *inst)
{
    size_t words_left = (size_t)(binary->words + binary->word_count - inst);
    if (ir_word_count(inst) == 0 || ir_word_count(inst) > words_left)
        ir_refuse_length(context, binary, inst);
}

/* Of an OpEntryPoint that ir_list_entry_points() has accepted. Leaves `has_siblings` false. */
struct ir_entry_point ir_decode_entry_point(struct ir_arena *arena, const uint32_t *inst);

ir_entry_point_array ir_list_entry_points(struct ir_context *context,
                                          const struct ir_binary *binary);

/* A string's length in words, terminator included; 0 if it does not end within `count`. */
uint32_t ir_string_words(const uint32_t *words, uint32_t count);

const char *ir_decode_string(struct ir_arena *arena, const uint32_t *words, uint32_t count);
const char *ir_string_at(struct ir_arena *arena, const uint32_t *inst, uint32_t index); /* or "" */
uint32_t *ir_encode_string(struct ir_arena *arena, const char *text, uint32_t *word_count);

#endif
