/* What the writer's two parts share: write.c and write_function.c. */
#ifndef SPVLTO_IR_BINARY_WRITE_STATE_H
#define SPVLTO_IR_BINARY_WRITE_STATE_H

#include "ir/module.h"

struct ir_writer {
    struct ir_module *module;
    bool strip_debug;
    uint32_t *numbers;       /* by IR id: the id in the file, or 0 while nothing has named it */
    uint32_t bound;          /* the next id in the file */
    uint32_t code_bound;     /* ids below it were named by the code */
    ir_inst_array mentioned; /* the globals that have a number */
    ir_word_array names, decorations, code;
};

/* The slow halves of the two functions below. */
uint32_t ir_assign_number(struct ir_writer *writer, struct ir_inst *inst);
void ir_make_room(struct ir_writer *writer, ir_word_array *section, uint32_t word_count);

static inline uint32_t ir_number(struct ir_writer *writer, struct ir_inst *inst)
{
    uint32_t number = writer->numbers[inst->id];
    return number ? number : ir_assign_number(writer, inst);
}

/* Starts an instruction of `word_count` words, and returns where its operands go. */
static inline uint32_t *ir_emit(struct ir_writer *writer, ir_word_array *section, uint32_t op,
                                uint32_t word_count)
{
    if (!section->at || section->capacity - section->count < word_count ||
        word_count > SpvOpCodeMask)
        ir_make_room(writer, section, word_count);
    uint32_t *words = section->at + section->count;
    section->count += word_count;
    words[0] = word_count << SpvWordCountShift | op;
    return words + 1;
}

/* Writes an instruction whose operands hold no labels, and its names and decorations. */
void ir_write_inst(struct ir_writer *writer, ir_word_array *section, struct ir_inst *inst);
void ir_write_notes(struct ir_writer *writer, struct ir_inst *inst);

void ir_write_function(struct ir_writer *writer, struct ir_function *function);

#endif
