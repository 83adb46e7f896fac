/* What the writer's two parts share: write.c and write_function.c. */
#ifndef SPVLTO_IR_BINARY_WRITE_STATE_H
#define SPVLTO_IR_BINARY_WRITE_STATE_H

#include "ir/module.h"

/*
 * Ids get provisional numbers, in the order of first mention. A draft is a word whose upper half
 * says whether it holds one, so that the last copy can renumber them in the order of definition.
 */
typedef uint64_t ir_draft;
typedef IR_ARRAY(ir_draft) ir_draft_array;
#define IR_DRAFT_ID ((ir_draft)1 << 32)
#define IR_DRAFT_RESULT ((ir_draft)1 << 33)

struct ir_writer {
    struct ir_module *module;
    bool strip_debug;
    uint32_t *numbers;       /* by IR id: its provisional number, or 0 while nothing has named it */
    uint32_t bound;          /* the next number */
    uint32_t code_bound;     /* ids below it were named by the code */
    ir_inst_array mentioned; /* the globals that have a number */
    ir_draft_array names, decorations, code;
};

/* The slow halves of the two functions below. */
uint32_t ir_assign_number(struct ir_writer *writer, struct ir_inst *inst);
void ir_make_room(struct ir_writer *writer, ir_draft_array *section, uint32_t word_count);

static inline ir_draft ir_number(struct ir_writer *writer, struct ir_inst *inst)
{
    uint32_t number = writer->numbers[inst->id];
    return IR_DRAFT_ID | (number ? number : ir_assign_number(writer, inst));
}

/* Starts an instruction of `word_count` words, and returns where its operands go. */
static inline ir_draft *ir_emit(struct ir_writer *writer, ir_draft_array *section, uint32_t op,
                                uint32_t word_count)
{
    if (!section->at || section->capacity - section->count < word_count ||
        word_count > SpvOpCodeMask)
        ir_make_room(writer, section, word_count);
    ir_draft *words = section->at + section->count;
    section->count += word_count;
    words[0] = word_count << SpvWordCountShift | op;
    return words + 1;
}

/* Writes an instruction whose operands hold no labels, and its names and decorations. */
void ir_write_inst(struct ir_writer *writer, ir_draft_array *section, struct ir_inst *inst);
void ir_write_notes(struct ir_writer *writer, struct ir_inst *inst);

void ir_write_function(struct ir_writer *writer, struct ir_function *function);

#endif
