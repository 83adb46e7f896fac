/*
 * A module that is read once, for many pipelines to copy.
 *
 * Nothing comes after a fragment stage, so its first optimization is the same in every pipeline
 * that needs all of its outputs. That is done once too, and so is the generic form of a module with
 * specialization constants.
 */
#ifndef SPVLTO_API_PARSED_H
#define SPVLTO_API_PARSED_H

#include "link/linker.h"

/* It lives in its own arena. */
struct spvlto_module {
    spvlto_allocator allocator;
    struct ir_arena arena;
    struct original original;
    /* These three have baked those of the original's values that size a type. */
    const struct ir_module *sized;
    const struct ir_module *generic; /* see link/variant.h. NULL if no other constant is open. */
    struct shader preoptimized;      /* has no module unless it is a fragment stage */
};

/* The linker must be new. The result takes over the linker's lasting arena. */
spvlto_module *parse_stage(struct linker *linker, const spvlto_stage *given);

/* Reads the stage's words, or copies its parsed module. `source` is its index as it was given. */
struct stage load_stage(struct linker *linker, const spvlto_stage *given, size_t source);

#endif
