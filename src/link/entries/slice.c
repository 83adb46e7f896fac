#include "link/entries/slice.h"

#include <stdlib.h>

/* A module should have one. A second is enough to show that a linker has left several. */
enum {
    MAX_WORKGROUP_SIZES = 2
};

static bool is_decoration(const uint32_t *inst, uint32_t decoration)
{
    return ir_opcode(inst) == SpvOpDecorate && ir_word_count(inst) == 4 && inst[2] == decoration;
}

/* Such a constant sets the size for every entry point, even one that does not mention it. */
static bool marks_workgroup_size(const struct outline *whole, const uint32_t *inst)
{
    return is_decoration(inst, SpvDecorationBuiltIn) && inst[3] == SpvBuiltInWorkgroupSize &&
           defining_opcode(whole, inst[1]) != SpvOpVariable;
}

struct slicer start_slicing(struct ir_arena *arena, const struct outline *whole,
                            bool shares_spec_constants)
{
    struct slicer slicer = {arena, whole, .is_reached = IR_NEW(arena, bool, whole->pieces.count)};
    uint32_t workgroup_sizes = 0;
    for (uint32_t i = 0; i < whole->pieces.count; i++) {
        const struct piece *piece = &whole->pieces.at[i];
        const uint32_t *inst = words_of(whole, piece);
        if (piece->section == SECTION_ENTRY_POINTS)
            IR_PUSH(arena, slicer.entry_points, piece);
        else if (piece->section < SECTION_ENTRY_POINTS ||
                 (shares_spec_constants && is_decoration(inst, SpvDecorationSpecId)) ||
                 (marks_workgroup_size(whole, inst) && workgroup_sizes++ < MAX_WORKGROUP_SIZES))
            IR_PUSH(arena, slicer.common, piece);
    }
    return slicer;
}

static void reach(struct slicer *slicer, const struct piece *piece)
{
    if (!piece || slicer->is_reached[piece - slicer->whole->pieces.at])
        return;
    slicer->is_reached[piece - slicer->whole->pieces.at] = true;
    IR_PUSH(slicer->arena, slicer->reached, piece);
}

/* The words that a piece has in a slice, if that is not all of them. Otherwise 0. */
static uint32_t shortened_length(const struct outline *whole, const struct piece *piece)
{
    switch (ir_opcode(words_of(whole, piece))) {
    case SpvOpString:
    case SpvOpGroupDecorate:
        return 3;
    case SpvOpGroupMemberDecorate:
        return 4;
    default:
        return 0;
    }
}

/* A shortened piece has only its first operand, and a target that has been reached already. */
static void reach_from(struct slicer *slicer, const struct piece *piece)
{
    const struct outline *whole = slicer->whole;
    uint32_t end = shortened_length(whole, piece) ? piece->start + 2 : piece->end;
    for (uint32_t at = piece->start; at < end; at++) {
        uint32_t id = whole->binary.words[at];
        if (whole->roles[at] == IR_WORD_USE)
            reach(slicer, whole->definitions[id]);
        else if (whole->roles[at] == IR_WORD_RESULT)
            for (const struct piece *each = whole->remarks[id]; each; each = each->next_remark)
                reach(slicer, each);
    }
}

static int compare_pieces(const void *left_pointer, const void *right_pointer)
{
    const struct piece *left = *(const struct piece *const *)left_pointer;
    const struct piece *right = *(const struct piece *const *)right_pointer;
    return (left > right) - (left < right);
}

static void copy_piece(const struct outline *whole, const struct piece *piece, ir_word_array *words,
                       struct ir_arena *into)
{
    const uint32_t *inst = words_of(whole, piece);
    uint32_t length = shortened_length(whole, piece);
    if (!length) {
        append_words(into, words, inst, piece->end - piece->start);
        return;
    }
    uint32_t shortened[4] = {length << SpvWordCountShift | ir_opcode(inst), inst[1]};
    if (piece->target_at)
        memcpy(shortened + 2, whole->binary.words + piece->target_at, (length - 2) * sizeof *inst);
    append_words(into, words, shortened, length);
}

static void reach_entry_point(struct slicer *slicer, uint32_t index)
{
    piece_array *reached = &slicer->reached;
    reached->count = 0;
    reach(slicer, slicer->entry_points.at[index]);
    for (uint32_t i = 0; i < slicer->common.count; i++)
        reach(slicer, slicer->common.at[i]);
    for (uint32_t i = 0; i < reached->count; i++)
        reach_from(slicer, reached->at[i]);
    for (uint32_t i = 0; i < reached->count; i++)
        slicer->is_reached[reached->at[i] - slicer->whole->pieces.at] = false;
}

const uint32_t *count_entry_points(struct slicer *slicer)
{
    const struct piece *pieces = slicer->whole->pieces.at;
    uint32_t *counts = IR_NEW(slicer->arena, uint32_t, slicer->whole->pieces.count);
    for (uint32_t i = 0; i < slicer->entry_points.count; i++) {
        reach_entry_point(slicer, i);
        for (uint32_t j = 0; j < slicer->reached.count; j++)
            counts[slicer->reached.at[j] - pieces]++;
    }
    return counts;
}

struct ir_binary slice_entry_point(struct slicer *slicer, uint32_t index, struct ir_arena *into)
{
    const struct outline *whole = slicer->whole;
    piece_array *reached = &slicer->reached;
    reach_entry_point(slicer, index);
    qsort(reached->at, reached->count, sizeof *reached->at, compare_pieces);

    ir_word_array words = {0};
    append_words(into, &words, whole->binary.words, IR_HEADER_WORDS);
    for (uint32_t i = 0; i < reached->count; i++)
        copy_piece(whole, reached->at[i], &words, into);
    return (struct ir_binary){words.at, words.count};
}

size_t word_in_whole(const struct slicer *slicer, size_t word)
{
    size_t start = IR_HEADER_WORDS;
    for (uint32_t i = 0; i < slicer->reached.count && start <= word; i++) {
        const struct piece *piece = slicer->reached.at[i];
        uint32_t length = shortened_length(slicer->whole, piece);
        size_t end = start + (length ? length : piece->end - piece->start);
        if (word < end)
            return piece->start + (word - start);
        start = end;
    }
    return SPVLTO_NO_WORD;
}
