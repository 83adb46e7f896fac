#ifndef SPVLTO_LINK_STRIP_WORDS_H
#define SPVLTO_LINK_STRIP_WORDS_H

#include "ir/binary/binary.h"

enum {
    STRIP_DEBUG = 1 << 0,        /* names, sources, lines, and the instruction sets of debuggers */
    STRIP_IGNORED_SETS = 1 << 1, /* the NonSemantic sets that the reader drops */
    STRIP_NONSEMANTIC = 1 << 2,  /* every NonSemantic set, and the decorations of HLSL reflection */
};

typedef unsigned strip_set;

/* A copy without those instructions. Fails if something unknown may refer to one of them. */
struct ir_binary strip_words(struct ir_context *context, const struct ir_binary *binary,
                             strip_set stripped, struct ir_arena *into);

#endif
