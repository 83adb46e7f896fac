#ifndef SPVLTO_LINK_STRIP_WORDS_H
#define SPVLTO_LINK_STRIP_WORDS_H

#include "ir/binary/binary.h"

/* A copy without debug instructions. Fails if something unknown may refer to one of them. */
struct ir_binary strip_debug_words(struct ir_context *context, const struct ir_binary *binary,
                                   struct ir_arena *into);

#endif
