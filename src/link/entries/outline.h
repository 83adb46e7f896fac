/* A module's words, divided into the pieces that slicing and joining keep or leave out whole. */
#ifndef SPVLTO_LINK_ENTRIES_OUTLINE_H
#define SPVLTO_LINK_ENTRIES_OUTLINE_H

#include "ir/binary/encoded_ids.h"

/* In the order that SPIR-V requires. */
enum section {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_IMPORTS,
    SECTION_MEMORY_MODEL,
    SECTION_ENTRY_POINTS,
    SECTION_MODES,
    SECTION_STRINGS,
    SECTION_SOURCES,
    SECTION_NAMES,
    SECTION_PROCESSES,
    SECTION_DECORATIONS,
    SECTION_GLOBALS,
    SECTION_DEBUG_INFO,
    SECTION_FUNCTIONS,
    SECTION_COUNT
};

enum {
    DEBUG_VARIABLE_WORD = 12 /* where a DebugGlobalVariable names its variable */
};

/* A function, an instruction outside any function, or one target of a group decoration. */
struct piece {
    uint32_t start, end; /* offsets into the words */
    enum section section;
    uint32_t result;    /* the id that it declares, or 0 */
    uint32_t target_at; /* the offset of the id that it is a remark on, or 0 */
    const struct piece *next_remark;
};

/*
 * A remark says something about an id, and nothing refers to it: a name, a decoration, an execution
 * mode, a forward pointer or a DebugGlobalVariable.
 */
struct outline {
    struct ir_binary binary;
    const uint8_t *roles;
    IR_ARRAY(struct piece) pieces;
    const struct piece **definitions; /* by id; for a local id, its function; NULL if undefined */
    const struct piece **remarks;     /* by id: the first of a list */
};

/* ir_find_word_roles(), which fails unless the grammar fits and every id is within the bound. */
const uint8_t *find_checked_roles(struct ir_arena *arena, const struct ir_binary *binary);

/* Takes memory for the module's id bound, so the ids should be compact. */
struct outline outline_module(struct ir_arena *arena, struct ir_binary binary,
                              const uint8_t *roles);

static inline const uint32_t *words_of(const struct outline *outline, const struct piece *piece)
{
    return outline->binary.words + piece->start;
}

/* The opcode of what defines an id, or OpNop. */
static inline uint32_t defining_opcode(const struct outline *outline, uint32_t id)
{
    const struct piece *piece = outline->definitions[id];
    return piece ? ir_opcode(words_of(outline, piece)) : SpvOpNop;
}

void append_words(struct ir_arena *arena, ir_word_array *array, const uint32_t *words,
                  size_t count);

#endif
