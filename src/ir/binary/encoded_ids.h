/* Which words of a module are ids, by the grammar alone. Nothing is read into the IR. */
#ifndef SPVLTO_IR_BINARY_ENCODED_IDS_H
#define SPVLTO_IR_BINARY_ENCODED_IDS_H

#include "ir/binary/binary.h"

enum ir_word_role {
    IR_WORD_LITERAL, /* also the header, and the first word of an instruction */
    IR_WORD_USE,     /* an id operand, or a result type */
    IR_WORD_RESULT,
};

/*
 * An `enum ir_word_role` for each word of a binary from ir_open_binary(). NULL if the grammar does
 * not describe some instruction: its opcode, a bit of a mask or its extended set is unknown, or it
 * has too many operands. An instruction may be too short, and an id undefined or past the bound.
 */
uint8_t *ir_find_word_roles(struct ir_arena *arena, const struct ir_binary *binary);

/* A copy whose ids are numbered from 1, in the order of first mention. The roles fit it too. */
struct ir_binary ir_compact_ids(struct ir_arena *scratch, const struct ir_binary *binary,
                                const uint8_t *roles, struct ir_arena *into);

#endif
