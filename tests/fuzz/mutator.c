/*
 * Edits one module of an input, instruction by instruction, so that it often still gets through the
 * reader: an id gives way to another of its type, a copy of an instruction gets a new result, and
 * the users of a deleted one get a stand-in. Some edits are libFuzzer's own, on bytes.
 */
#include "ir/grammar.h"
#include "modules.h"
#include "target.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

enum {
    MAX_WORDS = 1 << 16,
    TRIES = 200
};

struct editor {
    uint32_t words[MAX_WORDS];
    size_t word_count, room;
    size_t start;              /* of the module */
    size_t offsets[MAX_WORDS]; /* of its instructions, and of their end */
    size_t count;
    uint64_t random;
};

static uint32_t below(struct editor *editor, size_t limit)
{
    editor->random = editor->random * UINT64_C(6364136223846793005) + 1442695040888963407;
    return (uint32_t)((editor->random >> 32) % limit);
}

static uint32_t *inst_at(struct editor *editor, size_t index)
{
    return editor->words + editor->offsets[index];
}

static void list_instructions(struct editor *editor)
{
    size_t at = editor->start + IR_HEADER_WORDS;
    for (editor->count = 0; at < editor->word_count; at += ir_word_count(editor->words + at)) {
        size_t length = ir_word_count(editor->words + at);
        if (editor->words[at] == SpvMagicNumber || !length || length > editor->word_count - at)
            break;
        editor->offsets[editor->count++] = at;
    }
    editor->offsets[editor->count] = at;
}

static uint32_t first_word(uint32_t op, uint32_t word_count)
{
    return word_count << SpvWordCountShift | op;
}

/* The word that holds the result id, or 0. */
static uint32_t result_word(const uint32_t *inst)
{
    const char *pattern = ir_operand_pattern(ir_opcode(inst));
    uint32_t word = !pattern ? 0 : *pattern == 't' ? 2 : *pattern == 'r';
    return word < ir_word_count(inst) ? word : 0;
}

/* An id that is defined before instruction `end` and could stand for `id`, or else `id`. */
static uint32_t stand_in(struct editor *editor, uint32_t id, size_t end)
{
    const uint32_t *old = NULL;
    for (size_t i = 0; i < editor->count && !old; i++)
        if (result_word(inst_at(editor, i)) &&
            inst_at(editor, i)[result_word(inst_at(editor, i))] == id)
            old = inst_at(editor, i);
    if (old && ir_opcode(old) == SpvOpLabel)
        end = end + 40 < editor->count ? end + 40 : editor->count;
    for (size_t i = 0; old && end && i < TRIES; i++) {
        size_t reach = i * i / 4 + 16 < end ? i * i / 4 + 16 : end;
        const uint32_t *other = inst_at(editor, end - 1 - below(editor, reach));
        uint32_t word = result_word(other);
        if (other != old && word == result_word(old) &&
            (word == 2 ? other[1] == old[1]
                       : (ir_opcode(other) == SpvOpLabel) == (ir_opcode(old) == SpvOpLabel)))
            return other[word];
    }
    return id;
}

/* Replaces an id wherever it seems to be an operand, from instruction `first` up to `end`. */
static void rename_uses(struct editor *editor, size_t first, size_t end, uint32_t old, uint32_t id)
{
    for (size_t i = first; i < end; i++) {
        uint32_t *inst = inst_at(editor, i);
        for (uint32_t j = 1; j < ir_word_count(inst); j++)
            if (inst[j] == old && !(ir_opcode(inst) == SpvOpExtInst && j == 4))
                inst[j] = id;
    }
}

/* Puts `count` words, which may be the editor's own, in place of `removed` words at `at`. */
static bool splice(struct editor *editor, size_t at, size_t removed, const uint32_t *words,
                   size_t count)
{
    if (editor->word_count - removed + count > editor->room)
        return false;
    uint32_t *copy = copy_of(words, count * sizeof *words, 0);
    memmove(editor->words + at + count, editor->words + at + removed,
            (editor->word_count - at - removed) * sizeof *words);
    memcpy(editor->words + at, copy, count * sizeof *words);
    editor->word_count += count - removed;
    free(copy);
    list_instructions(editor);
    return true;
}

static size_t words_between(const struct editor *editor, size_t first, size_t end)
{
    return editor->offsets[end] - editor->offsets[first];
}

/* The end of one instruction, of a few, or of the blocks that begin there. */
static size_t end_of_run(struct editor *editor, size_t first)
{
    size_t end = first + 1;
    if (ir_opcode(inst_at(editor, first)) != SpvOpLabel)
        end += below(editor, 3) ? 0 : below(editor, 8);
    else
        while (end < editor->count && ir_opcode(inst_at(editor, end)) != SpvOpFunctionEnd &&
               (ir_opcode(inst_at(editor, end)) != SpvOpLabel || below(editor, 2)))
            end++;
    return end < editor->count ? end : editor->count;
}

static uint32_t *any_operand(struct editor *editor, size_t index)
{
    uint32_t *inst = inst_at(editor, index);
    uint32_t count = ir_word_count(inst) - 1;
    uint32_t word = count ? 1 + below(editor, count) : 0;
    if (word <= result_word(inst) && below(editor, 4))
        word = count;
    return inst + word;
}

static void swap_id(struct editor *editor, size_t index)
{
    uint32_t *operand = any_operand(editor, index);
    bool names_later_ids = ir_opcode(inst_at(editor, index)) == SpvOpDecorate;
    *operand = stand_in(editor, *operand, names_later_ids ? editor->count : index);
}

static void use_any_id(struct editor *editor, size_t index)
{
    const uint32_t *other = inst_at(editor, below(editor, index + 1));
    *any_operand(editor, index) = other[result_word(other)];
}

static void change_literal(struct editor *editor, size_t index)
{
    static const uint32_t edges[] = {
        16,   31,     32,     33,         64,         65,         255,        4096,
        4097, 0xFFFF, 100000, 0x3F800000, 0x7F800000, 0x7FFFFFFF, 0x80000000, UINT32_MAX,
    };
    uint32_t *operand = any_operand(editor, index);
    uint32_t choices[] = {below(editor, 5), below(editor, 48), *operand + below(editor, 3) - 1,
                          edges[below(editor, sizeof edges / sizeof *edges)]};
    *operand = choices[below(editor, sizeof choices / sizeof *choices)];
}

static void change_opcode(struct editor *editor, size_t index)
{
    uint32_t *inst = inst_at(editor, index);
    const char *old = ir_operand_pattern(ir_opcode(inst));
    bool keeps_pattern = old && below(editor, 4);
    for (int i = 0; i < TRIES; i++) {
        uint32_t choices[] = {(ir_opcode(inst) + below(editor, 17) - 8) & SpvOpCodeMask,
                              below(editor, 404), 4416 + below(editor, 2200)};
        uint32_t op = choices[below(editor, sizeof choices / sizeof *choices)];
        const char *pattern = ir_operand_pattern(op);
        if (pattern && (!keeps_pattern || strcmp(pattern, old) == 0)) {
            *inst += op - ir_opcode(inst);
            return;
        }
    }
}

static void add_or_drop_operand(struct editor *editor, size_t index)
{
    uint32_t *inst = inst_at(editor, index);
    uint32_t operand = *any_operand(editor, index);
    size_t end = editor->offsets[index + 1];
    if (ir_word_count(inst) > 1 && below(editor, 2)) {
        *inst -= 1U << SpvWordCountShift;
        splice(editor, end - 1, 1, &operand, 0);
    } else if (editor->word_count < editor->room) {
        *inst += 1U << SpvWordCountShift;
        splice(editor, end, 0, &operand, 1);
    }
}

/* The next branch leads elsewhere, or becomes another way to end its block. */
static void change_exit(struct editor *editor, size_t index)
{
    static const uint32_t exits[] = {SpvOpReturn, SpvOpKill, SpvOpUnreachable};
    while (index < editor->count && ir_opcode(inst_at(editor, index)) != SpvOpBranch)
        index++;
    if (index == editor->count)
        return;
    uint32_t exit = first_word(exits[below(editor, sizeof exits / sizeof *exits)], 1);
    if (below(editor, 2))
        swap_id(editor, index);
    else
        splice(editor, editor->offsets[index], words_between(editor, index, index + 1), &exit, 1);
}

/* The last value before instruction `end` whose type has that opcode, or 0. */
static uint32_t last_value(struct editor *editor, size_t end, uint32_t type_op)
{
    uint32_t type = 0;
    uint32_t value = 0;
    for (size_t i = 0; i < end; i++) {
        const uint32_t *inst = inst_at(editor, i);
        if (ir_opcode(inst) == type_op && result_word(inst))
            type = inst[1];
        else if (result_word(inst) == 2 && inst[1] == type && (!value || below(editor, 2)))
            value = inst[2];
    }
    return value;
}

/* The next branch gets a second target, which may make it a conditional break or continue. */
static void add_target(struct editor *editor, size_t index)
{
    while (index < editor->count && *inst_at(editor, index) != first_word(SpvOpBranch, 2))
        index++;
    if (index == editor->count)
        return;
    uint32_t target = inst_at(editor, index)[1];
    uint32_t branch[] = {first_word(SpvOpBranchConditional, 4),
                         last_value(editor, index, SpvOpTypeBool), target, target};
    branch[2 + below(editor, 2)] = stand_in(editor, target, index);
    splice(editor, editor->offsets[index], 2, branch, 4);
}

/* Puts a run, which may be empty, into a new selection, switch or loop. */
static void wrap_run(struct editor *editor, size_t first)
{
    size_t end = below(editor, 3) ? end_of_run(editor, first) : first;
    uint32_t head = editor->words[editor->start + BOUND_WORD];
    uint32_t body = head + 1;
    uint32_t next = head + 2;
    uint32_t merge = head + 3;
    editor->words[editor->start + BOUND_WORD] += 4;
    uint32_t condition = last_value(editor, first, SpvOpTypeBool);
    uint32_t selector = last_value(editor, first, SpvOpTypeInt);
    uint32_t label = first_word(SpvOpLabel, 2);
    uint32_t branch = first_word(SpvOpBranch, 2);
    uint32_t fork = first_word(SpvOpBranchConditional, 4);
    uint32_t select = first_word(SpvOpSelectionMerge, 3);
    /* clang-format off */
    const struct {
        uint32_t before[12], before_count, after[10], after_count;
    } frames[] = {
        {{select, merge, 0, fork, condition, body, merge, label, body}, 9,
         {branch, merge, label, merge}, 4},
        {{select, merge, 0, first_word(SpvOpSwitch, 5), selector, body, 1, next, label, body}, 10,
         {branch, next, label, next, branch, merge, label, merge}, 8},
        {{branch, head, label, head, first_word(SpvOpLoopMerge, 4), merge, next, 0, branch, body,
          label, body}, 12,
         {branch, next, label, next, fork, condition, head, merge, label, merge}, 10},
    };
    /* clang-format on */
    size_t kind = below(editor, sizeof frames / sizeof *frames);
    size_t start = editor->offsets[first];
    if (splice(editor, editor->offsets[end], 0, frames[kind].after, frames[kind].after_count))
        splice(editor, start, 0, frames[kind].before, frames[kind].before_count);
}

static void decorate(struct editor *editor, size_t index)
{
    const uint32_t *target = inst_at(editor, below(editor, index + 1));
    uint32_t id = target[result_word(target)];
    uint32_t kind = below(editor, 8) ? below(editor, 44) : SpvDecorationPerPrimitiveEXT;
    uint32_t whole[] = {first_word(SpvOpDecorate, 4), id, kind, below(editor, 12)};
    uint32_t member[] = {first_word(SpvOpMemberDecorate, 5), id, below(editor, 3), kind, whole[3]};
    const uint32_t *note = ir_opcode(target) == SpvOpTypeStruct ? member : whole;
    size_t at = 0;
    while (at < editor->count && ir_opcode(inst_at(editor, at)) != SpvOpDecorate)
        at++;
    splice(editor, editor->offsets[at], 0, note, ir_word_count(note));
}

static void delete_run(struct editor *editor, size_t first)
{
    size_t end = end_of_run(editor, first);
    for (size_t i = first; i < end; i++) {
        const uint32_t *inst = inst_at(editor, i);
        uint32_t id = inst[result_word(inst)];
        if (result_word(inst))
            rename_uses(editor, end, editor->count, id, stand_in(editor, id, first));
    }
    splice(editor, editor->offsets[first], words_between(editor, first, end), editor->words, 0);
}

static void repeat_run(struct editor *editor, size_t first)
{
    size_t end = end_of_run(editor, first);
    size_t copies_end = end + (end - first);
    if (!splice(editor, editor->offsets[end], 0, inst_at(editor, first),
                words_between(editor, first, end)))
        return;
    bool takes_over = below(editor, 2);
    for (size_t i = end; i < copies_end; i++) {
        const uint32_t *inst = inst_at(editor, i);
        if (result_word(inst))
            rename_uses(editor, end, takes_over ? editor->count : copies_end,
                        inst[result_word(inst)], editor->words[editor->start + BOUND_WORD]++);
    }
}

static void move_run(struct editor *editor, size_t first)
{
    size_t end = end_of_run(editor, first);
    size_t count = words_between(editor, first, end);
    uint32_t *run = copy_of(inst_at(editor, first), count * sizeof *run, 0);
    splice(editor, editor->offsets[first], count, run, 0);
    size_t to = (first + editor->count + below(editor, 41) - 20) % (editor->count + 1);
    splice(editor, editor->offsets[to], 0, run, count);
    free(run);
}

/* The settings of every module, or one bit of this one's. */
static void change_settings(struct editor *editor, size_t index)
{
    struct modules modules = find_modules(editor->words, editor->word_count);
    if (index % 2)
        editor->words[editor->start + SETTINGS_WORD] ^= 1U << below(editor, 32);
    else
        for (size_t i = 0; i < modules.count; i++)
            editor->words[modules.starts[i] + SETTINGS_WORD] = below(editor, UINT32_MAX);
}

/* An edit that is listed more often is made more often. */
static void (*const edits[])(struct editor *editor, size_t index) = {
    swap_id,        swap_id,       swap_id,       swap_id,     use_any_id,  change_literal,
    change_literal, change_opcode, change_opcode, change_exit, delete_run,  add_or_drop_operand,
    delete_run,     repeat_run,    repeat_run,    move_run,    change_exit, change_settings,
    add_target,     add_target,    wrap_run,      wrap_run,    decorate,    decorate,
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    static struct editor editor;
    editor.random = seed;
    editor.word_count = size / sizeof(uint32_t);
    editor.room = max_size / sizeof(uint32_t);
    if (size > max_size || editor.room >= MAX_WORDS || !below(&editor, 10))
        return LLVMFuzzerMutate(data, size, max_size);
    memcpy(editor.words, data, size);
    struct modules modules = find_modules(editor.words, editor.word_count);
    if (!modules.count)
        return LLVMFuzzerMutate(data, size, max_size);
    editor.start = modules.starts[below(&editor, modules.count)];
    list_instructions(&editor);
    if (editor.count)
        edits[below(&editor, sizeof edits / sizeof *edits)](&editor, below(&editor, editor.count));
    memcpy(data, editor.words, editor.word_count * sizeof(uint32_t));
    return editor.word_count * sizeof(uint32_t);
}
