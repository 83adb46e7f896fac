/* Writes names and decorations. They come last, and so go straight into the result. */
#include "ir/binary/write_state.h"
#include "ir/notes.h"
#include "ir/pointers.h"

enum {
    FLAG_WORDS = 3 /* of a decoration without operands */
};

/* A variable that holds buffer pointers must say whether they alias. Passes need not. */
static bool lacks_aliasing(const struct ir_inst *variable)
{
    const struct ir_inst *held = ir_strip_arrays(ir_pointee(variable));
    return held->op == SpvOpTypePointer && !(held->flags & IR_OPAQUE) &&
           !ir_has_decoration(variable, SpvDecorationAliasedPointer) &&
           !ir_has_decoration(variable, SpvDecorationRestrictPointer);
}

static uint32_t word_count_of(const struct ir_note *note)
{
    return 2U + note->word_count + (note->value != NULL);
}

void ir_measure_notes(struct ir_writer *writer, const struct ir_inst *inst)
{
    size_t name_words = 0, decoration_words = 0;
    for (uint32_t flags = inst->flags & IR_INLINE_DECORATIONS; flags; flags &= flags - 1)
        decoration_words += FLAG_WORDS;
    if (inst->op == SpvOpVariable && lacks_aliasing(inst))
        decoration_words += FLAG_WORDS;
    for (const struct ir_note *note = inst->notes; note; note = note->next) {
        uint32_t word_count = word_count_of(note);
        ir_check_word_count(writer, word_count);
        if (ir_note_is_name(note))
            name_words += word_count;
        else
            decoration_words += word_count;
        if (note->value)
            ir_keep_global(writer, ir_resolve(note->value));
    }
    writer->name_words += writer->strip_debug ? 0 : name_words;
    writer->decoration_words += decoration_words;
}

/* These two return the end of what they wrote. */
static uint32_t *write_flag(uint32_t *words, uint32_t target, uint32_t decoration)
{
    words[0] = FLAG_WORDS << SpvWordCountShift | SpvOpDecorate;
    words[1] = target;
    words[2] = decoration;
    return words + FLAG_WORDS;
}

static inline uint32_t *write_note(const struct ir_writer *writer, uint32_t *words, uint32_t target,
                                   const struct ir_note *note)
{
    *words++ = word_count_of(note) << SpvWordCountShift | note->op;
    *words++ = target;
    for (size_t i = 0; i < note->word_count; i++)
        words[i] = note->words[i];
    words += note->word_count;
    if (note->value)
        *words++ = writer->numbers[ir_resolve(note->value)->id];
    return words;
}

void ir_write_notes(const struct ir_writer *writer, const struct ir_inst *inst,
                    struct ir_note_cursor *cursor)
{
    uint32_t target = writer->numbers[inst->id];
    struct ir_note_cursor at = *cursor;
    if (inst->flags & IR_RELAXED)
        at.decoration = write_flag(at.decoration, target, SpvDecorationRelaxedPrecision);
    if (inst->flags & IR_NO_CONTRACTION)
        at.decoration = write_flag(at.decoration, target, SpvDecorationNoContraction);
    if (inst->flags & IR_NON_UNIFORM)
        at.decoration = write_flag(at.decoration, target, SpvDecorationNonUniform);
    for (const struct ir_note *note = inst->notes; note; note = note->next) {
        if (!ir_note_is_name(note))
            at.decoration = write_note(writer, at.decoration, target, note);
        else if (!writer->strip_debug)
            at.name = write_note(writer, at.name, target, note);
    }
    if (inst->op == SpvOpVariable && lacks_aliasing(inst))
        at.decoration = write_flag(at.decoration, target, SpvDecorationAliasedPointer);
    *cursor = at;
}
