/* All that can be done with a stage's module before its partners are known. */
#ifndef SPVLTO_LINK_READING_H
#define SPVLTO_LINK_READING_H

#include "ir/binary/bake.h"
#include "ir/binary/unknown.h"

struct reading {
    struct ir_binary binary;
    struct ir_entry_point entry;
    struct ir_unknown unknown;
    struct ir_constant_list baked;
    struct ir_module *module; /* NULL if something is unknown */
    spvlto_figures figures;
    /* By id: the globals that this entry point lists or uses. NULL if the module has no other. */
    const bool *is_own;
};

/* Chooses the entry point and bakes the constants. A `parsed` module is read again. */
struct reading read_module(struct ir_context *context, const spvlto_stage *given);

#endif
