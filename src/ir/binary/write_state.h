/* What the writer's parts share: write.c, write_function.c and write_notes.c. */
#ifndef SPVLTO_IR_BINARY_WRITE_STATE_H
#define SPVLTO_IR_BINARY_WRITE_STATE_H

#include "ir/module.h"

/*
 * A word that may stand for an id whose number is not known yet. Its upper half is an IR id plus
 * one, or 0 for none. The final word is that id's number plus the lower half.
 */
typedef uint64_t ir_draft;

struct ir_writer {
    struct ir_module *module;
    bool strip_debug;
    ir_draft *drafts, *free, *end;
    bool *mentioned;      /* by IR id */
    uint32_t *numbers;    /* by IR id, in the order of definition. numbers[-1] is 0. */
    uint32_t last_number; /* that was given */
    ir_inst_array kept;   /* the globals that will be written, in no order */
    ir_inst_array noted;  /* what else has been written and has names or decorations */
    size_t name_words, decoration_words;
};

static inline ir_draft ir_draft_id(uint32_t id)
{
    return (ir_draft)(id + 1) << 32;
}

static inline ir_draft ir_draft_result(struct ir_writer *writer, uint32_t id)
{
    writer->numbers[id] = ++writer->last_number;
    return ir_draft_id(id);
}

static inline ir_draft ir_mention(struct ir_writer *writer, const struct ir_inst *inst)
{
    uint32_t id = inst->id;
    if (inst->flags & IR_REMOVED)
        ir_malformed(writer->module, "a value is used where it may not be defined");
    writer->mentioned[id] = true;
    return ir_draft_id(id);
}

static inline void ir_check_word_count(const struct ir_writer *writer, uint32_t word_count)
{
    if (word_count > SpvOpCodeMask)
        ir_fail(writer->module->context, SPVLTO_ERROR_LIMIT, SPVLTO_NO_WORD,
                "an instruction would outgrow SPIR-V's limit");
}

/* The slow half of ir_emit(). */
void ir_make_room(struct ir_writer *writer, uint32_t word_count);

/* Starts an instruction of `word_count` words, and returns where its operands go. */
static inline ir_draft *ir_emit(struct ir_writer *writer, uint32_t op, uint32_t word_count)
{
    if (writer->end - writer->free < (ptrdiff_t)word_count || word_count > SpvOpCodeMask)
        ir_make_room(writer, word_count);
    ir_draft *words = writer->free;
    writer->free += word_count;
    words[0] = word_count << SpvWordCountShift | op;
    return words + 1;
}

/* Writes an instruction whose operands hold no labels. */
void ir_write_inst(struct ir_writer *writer, const struct ir_inst *inst);

void ir_write_function(struct ir_writer *writer, const struct ir_function *function);

/* Sees to it that a global will be written, and what it refers to. */
void ir_keep_global(struct ir_writer *writer, struct ir_inst *global);

static inline bool ir_may_have_notes(const struct ir_inst *inst)
{
    return inst->notes || (inst->flags & IR_INLINE_DECORATIONS) || inst->op == SpvOpVariable;
}

/* Counts the words of its names and decorations, and keeps the globals that they name. */
void ir_measure_notes(struct ir_writer *writer, const struct ir_inst *inst);

/* For an instruction that has been written and is not among the module's `globals`. */
static inline void ir_keep_notes(struct ir_writer *writer, struct ir_inst *inst)
{
    if (ir_may_have_notes(inst))
        IR_PUSH(writer->module->scratch, writer->noted, inst);
}

/* Where the next name and the next decoration go in the result. */
struct ir_note_cursor {
    uint32_t *name, *decoration;
};

/* Needs the final numbers, and the room that ir_measure_notes() counted. */
void ir_write_notes(const struct ir_writer *writer, const struct ir_inst *inst,
                    struct ir_note_cursor *cursor);

#endif
