/* Reads names and decorations. Each target of a decoration group gets its own copy of them. */
#include "ir/binary/read_state.h"

/* A group multiplies its decorations by its targets. A step copies or compares one word. */
enum {
    MAX_GROUP_STEPS = 1 << 22
};

static const struct {
    uint32_t decoration;
    uint8_t flag;
} inline_decorations[] = {
    {SpvDecorationRelaxedPrecision, IR_RELAXED},
    {SpvDecorationNoContraction, IR_NO_CONTRACTION},
    {SpvDecorationNonUniform, IR_NON_UNIFORM},
};

enum {
    INLINE_DECORATION_COUNT = sizeof inline_decorations / sizeof *inline_decorations
};

static uint8_t flag_for(uint32_t decoration)
{
    for (int i = 0; i < INLINE_DECORATION_COUNT; i++)
        if (inline_decorations[i].decoration == decoration)
            return inline_decorations[i].flag;
    return 0;
}

static inline struct ir_file_id *target_at(struct ir_reader *reader, uint32_t word)
{
    struct ir_file_id *target = ir_file_id(reader, reader->inst[word]);
    if (target->defined && target->inst->op != SpvOpString &&
        target->inst->op != SpvOpExtInstImport)
        ir_reject(reader, "a name or decoration comes after its target");
    return target;
}

static inline void append(struct ir_module *module, struct ir_file_id *target, struct ir_note given)
{
    struct ir_note *note = ir_reserve(module->arena, sizeof *note);
    *note = given;
    *(target->notes ? &target->last_note->next : &target->notes) = note;
    target->last_note = note;
}

static inline void decorate(struct ir_reader *reader, struct ir_file_id *target,
                            struct ir_note note, uint32_t kind)
{
    struct ir_module *module = reader->module;
    if (note.op == SpvOpDecorate && flag_for(kind)) {
        target->flags |= flag_for(kind);
        return;
    }
    append(module, target, note);
    target->flags |= IR_DECORATED;
    if (kind == SpvDecorationCoherent)
        module->has_coherent = true;
    else if (kind == SpvDecorationVolatile)
        module->has_volatile = true;
}

static inline struct ir_note note_of(const uint32_t *inst, uint16_t op)
{
    return (struct ir_note){
        .words = inst + 2, .op = op, .word_count = (uint16_t)(ir_word_count(inst) - 2)};
}

static inline void read_name(struct ir_reader *reader, uint16_t op)
{
    ir_read_word(reader, 2);
    append(reader->module, target_at(reader, 1), note_of(reader->inst, op));
}

/* `kind_at` is the word that holds the decoration. */
static inline void read_decoration(struct ir_reader *reader, uint16_t op, uint32_t kind_at)
{
    uint32_t kind = ir_read_word(reader, kind_at);
    struct ir_file_id *target = target_at(reader, 1);
    struct ir_note note = note_of(reader->inst, op);
    if (op == SpvOpDecorateId || op == IR_OP_MEMBER_DECORATE_ID) {
        note.value = ir_read_value(reader, ir_read_word(reader, kind_at + 1), true);
        note.word_count = (uint16_t)(kind_at - 1);
    }
    decorate(reader, target, note, kind);
}

const uint32_t *ir_read_notes(struct ir_reader *reader)
{
    const uint32_t *end = reader->binary->words + reader->binary->word_count;
    const uint32_t *inst = reader->inst;
    for (; inst < end; inst += ir_word_count(inst)) {
        uint16_t op = (uint16_t)ir_opcode(inst);
        reader->inst = inst;
        if (op == SpvOpName || op == SpvOpMemberName)
            read_name(reader, op);
        else if (op == SpvOpMemberDecorate || op == SpvOpMemberDecorateString ||
                 op == IR_OP_MEMBER_DECORATE_ID)
            read_decoration(reader, op, 3);
        else if (op == SpvOpDecorate || op == SpvOpDecorateString || op == SpvOpDecorateId)
            read_decoration(reader, op, 2);
        else
            break;
    }
    return inst;
}

static struct ir_note move_to_member(const struct ir_reader *reader, struct ir_note note,
                                     uint32_t member)
{
    uint32_t *words = IR_NEW(reader->module->arena, uint32_t, note.word_count + 1U);
    words[0] = member;
    memcpy(words + 1, note.words, note.word_count * sizeof *words);
    note.words = words;
    note.word_count++;
    note.op = note.op == SpvOpDecorateId       ? IR_OP_MEMBER_DECORATE_ID
              : note.op == SpvOpDecorateString ? SpvOpMemberDecorateString
                                               : SpvOpMemberDecorate;
    return note;
}

static void spend_steps(struct ir_reader *reader, uint32_t steps)
{
    reader->group_steps += steps;
    if (reader->group_steps > MAX_GROUP_STEPS)
        ir_fail(reader->module->context, SPVLTO_ERROR_LIMIT, SPVLTO_NO_WORD,
                "decoration groups take more steps to expand than the limit of %d",
                MAX_GROUP_STEPS);
}

/* Groups may overlap, but most decorations are invalid if they are written twice. */
static bool has_note(struct ir_reader *reader, const struct ir_file_id *target, struct ir_note note)
{
    for (const struct ir_note *own = target->notes; own; own = own->next) {
        spend_steps(reader, own->word_count);
        if (own->op == note.op && own->word_count == note.word_count && own->value == note.value &&
            memcmp(own->words, note.words, note.word_count * sizeof *note.words) == 0)
            return true;
    }
    return false;
}

/* To the target that word `at` of the current instruction names. */
static void hand_out(struct ir_reader *reader, struct ir_note note, uint32_t at)
{
    spend_steps(reader, note.word_count);
    if (ir_note_is_name(&note))
        return;
    uint32_t kind = note.words[0];
    if (ir_opcode(reader->inst) == SpvOpGroupMemberDecorate)
        note = move_to_member(reader, note, ir_read_word(reader, at + 1));
    struct ir_file_id *target = target_at(reader, at);
    note.next = NULL;
    if (!has_note(reader, target, note))
        decorate(reader, target, note, kind);
}

static void apply_group(struct ir_reader *reader)
{
    const struct ir_file_id *group = ir_file_id(reader, ir_read_word(reader, 1));
    uint32_t step = ir_opcode(reader->inst) == SpvOpGroupMemberDecorate ? 2 : 1;
    for (uint32_t at = 2; at < ir_word_count(reader->inst); at += step) {
        if (reader->inst[at] == reader->inst[1])
            ir_reject(reader, "a decoration group is its own target");
        for (int i = 0; i < INLINE_DECORATION_COUNT; i++) {
            struct ir_note note = {
                .words = &inline_decorations[i].decoration, .op = SpvOpDecorate, .word_count = 1};
            if (group->flags & inline_decorations[i].flag)
                hand_out(reader, note, at);
        }
        for (const struct ir_note *note = group->notes; note; note = note->next)
            hand_out(reader, *note, at);
    }
}

void ir_apply_groups(struct ir_reader *reader)
{
    const uint32_t *current = reader->inst;
    for (uint32_t i = 0; i < reader->group_uses.count; i++) {
        reader->inst = reader->group_uses.at[i];
        apply_group(reader);
    }
    reader->group_uses.count = 0;
    reader->inst = current;
}
