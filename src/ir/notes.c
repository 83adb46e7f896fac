#include "ir/notes.h"

#include "ir/binary/binary.h"
#include "ir/pointers.h"

uint32_t ir_decoration(const struct ir_inst *target, uint32_t member, uint32_t decoration)
{
    if (!(target->flags & IR_DECORATED))
        return IR_NONE;
    uint32_t op = member == IR_NONE ? SpvOpDecorate : SpvOpMemberDecorate;
    uint32_t at = member == IR_NONE ? 0 : 1;
    for (const struct ir_note *note = target->notes; note; note = note->next)
        if (note->op == op && note->words[at] == decoration && (!at || note->words[0] == member))
            return note->word_count > at + 1 ? note->words[at + 1] : 0;
    return IR_NONE;
}

bool ir_any_member_has(const struct ir_inst *type, uint32_t decoration)
{
    for (const struct ir_note *note = type->notes; note; note = note->next)
        if (note->op == SpvOpMemberDecorate && note->words[1] == decoration)
            return true;
    return false;
}

static void add_note(struct ir_module *module, struct ir_inst *target, uint16_t op,
                     const uint32_t *words, size_t count)
{
    struct ir_note *note = IR_NEW(module->arena, struct ir_note, 1);
    *note = (struct ir_note){target->notes, words, .op = op, .word_count = (uint16_t)count};
    target->notes = note;
}

void ir_decorate(struct ir_module *module, struct ir_inst *target, uint32_t decoration,
                 uint32_t value)
{
    uint32_t *words = IR_NEW(module->arena, uint32_t, 2);
    words[0] = decoration;
    words[1] = value;
    add_note(module, target, SpvOpDecorate, words, value == IR_NONE ? 1 : 2);
    target->flags |= IR_DECORATED;
}

/* Clones share the list, so the part of it before the decoration is copied. */
void ir_undecorate(struct ir_module *module, struct ir_inst *target, uint32_t decoration)
{
    struct ir_note **link = &target->notes;
    while (ir_has_decoration(target, decoration)) {
        if ((*link)->op == SpvOpDecorate && (*link)->words[0] == decoration) {
            *link = (*link)->next;
        } else {
            *link = memcpy(ir_reserve(module->arena, sizeof **link), *link, sizeof **link);
            link = &(*link)->next;
        }
    }
}

void ir_decorate_member(struct ir_module *module, struct ir_inst *type, uint32_t member,
                        uint32_t decoration)
{
    uint32_t *words = IR_NEW(module->arena, uint32_t, 2);
    words[0] = member;
    words[1] = decoration;
    add_note(module, type, SpvOpMemberDecorate, words, 2);
    type->flags |= IR_DECORATED;
}

void ir_set_name(struct ir_module *module, struct ir_inst *target, const char *name)
{
    uint32_t count = 0;
    const uint32_t *words = ir_encode_string(module->arena, name, &count);
    add_note(module, target, SpvOpName, words, count);
}

void ir_set_member_name(struct ir_module *module, struct ir_inst *type, uint32_t member,
                        const char *name)
{
    uint32_t count = 0;
    const uint32_t *text = ir_encode_string(module->arena, name, &count);
    uint32_t *words = IR_NEW(module->arena, uint32_t, count + 1);
    words[0] = member;
    memcpy(words + 1, text, count * sizeof *text);
    add_note(module, type, SpvOpMemberName, words, count + 1);
}

static const struct ir_note *next_of_kind(const struct ir_note *note, bool is_name)
{
    while (note && ir_note_is_name(note) != is_name)
        note = note->next;
    return note;
}

const struct ir_note *ir_next_decoration(const struct ir_note *note)
{
    return next_of_kind(note, false);
}

static bool same_notes(const struct ir_inst *a, const struct ir_inst *b, bool are_names)
{
    const struct ir_note *x = next_of_kind(a->notes, are_names);
    const struct ir_note *y = next_of_kind(b->notes, are_names);
    for (; x && y; x = next_of_kind(x->next, are_names), y = next_of_kind(y->next, are_names))
        if (x->word_count != y->word_count || x->value != y->value ||
            memcmp(x->words, y->words, x->word_count * sizeof *x->words) != 0)
            return false;
    return x == y;
}

bool ir_same_names(const struct ir_inst *a, const struct ir_inst *b)
{
    return same_notes(a, b, true);
}

bool ir_same_decorations(const struct ir_inst *a, const struct ir_inst *b)
{
    return !((a->flags ^ b->flags) & (IR_INLINE_DECORATIONS | IR_DECORATED)) &&
           same_notes(a, b, false);
}

const char *ir_name(struct ir_arena *arena, const struct ir_inst *target, uint32_t member)
{
    uint32_t op = member == IR_NONE ? SpvOpName : SpvOpMemberName;
    uint32_t at = member == IR_NONE ? 0 : 1;
    for (const struct ir_note *note = target->notes; note; note = note->next) {
        if (note->op == op && (!at || note->words[0] == member)) {
            const char *name = ir_decode_string(arena, note->words + at, note->word_count - at);
            return *name ? name : NULL;
        }
    }
    return NULL;
}

const char *ir_variable_name(struct ir_arena *arena, const struct ir_inst *variable)
{
    const char *name = ir_name(arena, variable, IR_NONE);
    if (name || variable->op != SpvOpVariable)
        return name;
    return ir_name(arena, ir_strip_arrays(ir_pointee(variable)), IR_NONE);
}
