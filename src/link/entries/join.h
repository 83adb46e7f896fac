/* Joins the modules that were written for each entry point of one original. */
#ifndef SPVLTO_LINK_ENTRIES_JOIN_H
#define SPVLTO_LINK_ENTRIES_JOIN_H

#include "link/entries/outline.h"

struct joiner {
    struct ir_arena *arena;
    const struct outline *original;
    ir_word_array sections[SECTION_COUNT];
    uint32_t id_count, part_count;
    struct joined **table; /* a hash table of what the sections declare */
    uint32_t count, capacity;
};

/*
 * `original_ids` has, for each id of the part, the id that it had in the original, or 0. The first
 * part must have been read from the whole original: it gives the sources and orders the debug info.
 */
void join_part(struct joiner *joiner, struct ir_binary binary, const uint32_t *original_ids);

struct ir_binary finish_joining(const struct joiner *joiner, struct ir_arena *into);

#endif
