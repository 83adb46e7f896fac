/* A stage's module as it was given: what can be known of it without the other stages. */
#ifndef SPVLTO_LINK_ORIGINAL_H
#define SPVLTO_LINK_ORIGINAL_H

#include "ir/binary/bake.h"
#include "ir/binary/unknown.h"

struct original {
    struct ir_binary binary;
    struct ir_entry_point entry;
    struct ir_unknown unknown;
    struct ir_constant_list baked;
    struct ir_module *module; /* NULL if something is unknown */

    /* The rest is filled in by measure_original(). */
    spvlto_figures figures;
    /* By id: the globals that this entry point lists or uses. NULL if the module has no other. */
    const bool *is_own;
};

/* Chooses the entry point and bakes the constants. If `parsed` is not NULL, its words are read
 * again, with its constants as well as those of `given`. */
struct original read_original(struct ir_context *context, const spvlto_stage *given,
                              const struct original *parsed);

#endif
