/*
 * Names and decorations. They hang off their target, and so go when it goes.
 * A list never changes once it is built, which lets clones share it.
 */
#ifndef SPVLTO_IR_NOTES_H
#define SPVLTO_IR_NOTES_H

#include "ir/module.h"

struct ir_note {
    struct ir_note *next;
    const uint32_t *words; /* the literal operands after the target */
    struct ir_inst *value; /* the id operand of an OpDecorateId, which follows them */
    uint16_t op, word_count;
};

static inline bool ir_note_is_name(const struct ir_note *note)
{
    return note->op == SpvOpName || note->op == SpvOpMemberName;
}

/* The first decoration from this note on, or NULL. */
const struct ir_note *ir_next_decoration(const struct ir_note *note);

/* Both hold only if the notes also come in the same order. Members' notes count too. */
bool ir_same_names(const struct ir_inst *a, const struct ir_inst *b);
bool ir_same_decorations(const struct ir_inst *a, const struct ir_inst *b);

/*
 * The decoration's literal, 0 if it has none, or IR_NONE if the decoration is absent.
 * `member` is IR_NONE for the target as a whole.
 */
uint32_t ir_decoration(const struct ir_inst *target, uint32_t member, uint32_t decoration);

static inline bool ir_has_decoration(const struct ir_inst *target, uint32_t decoration)
{
    return (target->flags & IR_DECORATED) && ir_decoration(target, IR_NONE, decoration) != IR_NONE;
}

static inline uint32_t ir_builtin_of(const struct ir_inst *target)
{
    return ir_decoration(target, IR_NONE, SpvDecorationBuiltIn);
}

bool ir_any_member_has(const struct ir_inst *type, uint32_t decoration);

/* `value` is IR_NONE for a decoration without a literal. */
void ir_decorate(struct ir_module *module, struct ir_inst *target, uint32_t decoration,
                 uint32_t value);

void ir_undecorate(struct ir_module *module, struct ir_inst *target, uint32_t decoration);

void ir_decorate_member(struct ir_module *module, struct ir_inst *type, uint32_t member,
                        uint32_t decoration);

void ir_set_name(struct ir_module *module, struct ir_inst *target, const char *name);

void ir_set_member_name(struct ir_module *module, struct ir_inst *type, uint32_t member,
                        const char *name);

/* NULL if there is no name, or an empty one. */
const char *ir_name(struct ir_arena *arena, const struct ir_inst *target, uint32_t member);

/* The same, except that a block without an instance name goes by that of its type. */
const char *ir_variable_name(struct ir_arena *arena, const struct ir_inst *variable);

#endif
