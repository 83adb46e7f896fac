/* New ids for the words of a module. Nothing else changes, so its roles fit the result too. */
#ifndef SPVLTO_IR_BINARY_RENUMBER_H
#define SPVLTO_IR_BINARY_RENUMBER_H

#include "ir/binary/encoded_ids.h"

typedef struct ir_binary ir_numbering(struct ir_arena *scratch, const struct ir_binary *binary,
                                      const uint8_t *roles, struct ir_arena *into);

/* From 1, in the order of definition, as ir_write() numbers them. */
ir_numbering ir_number_by_definition;

/* So that what two modules have in common tends to have the same words in both. */
ir_numbering ir_canonicalize_ids;

#endif
