/* Cuts what one entry point reaches out of a module, in time that grows only with the slice. */
#ifndef SPVLTO_LINK_ENTRIES_SLICE_H
#define SPVLTO_LINK_ENTRIES_SLICE_H

#include "link/entries/outline.h"

typedef IR_ARRAY(const struct piece *) piece_array;

struct slicer {
    struct ir_arena *arena;
    const struct outline *whole;
    piece_array entry_points;
    piece_array common;  /* what every slice has */
    piece_array reached; /* what the latest slice has */
    bool *is_reached;    /* by piece */
};

/* To bake a constant is an error where it is missing, so each slice can be given them all. */
struct slicer start_slicing(struct ir_arena *arena, const struct outline *whole,
                            bool shares_spec_constants);

/*
 * A module with the `index`th entry point alone, and the ids of the whole. Its strings are empty
 * and it has no OpSource, since each entry point would otherwise cost the length of the source
 * text.
 */
struct ir_binary slice_entry_point(struct slicer *slicer, uint32_t index, struct ir_arena *into);

/* By piece: how many entry points reach it. */
const uint32_t *count_entry_points(struct slicer *slicer);

/* Where a word of the latest slice lies in the whole module, or SPVLTO_NO_WORD. */
size_t word_in_whole(const struct slicer *slicer, size_t word);

#endif
