/*
 * A module that is read once, for many pipelines to copy.
 *
 * Nothing comes after a fragment stage, so its first optimization is the same in every pipeline
 * that needs all of its outputs. That is done once too.
 */
#ifndef SPVLTO_LINK_PARSED_H
#define SPVLTO_LINK_PARSED_H

#include "link/linker.h"

/* It lives in its own arena. */
struct spvlto_module {
    spvlto_allocator allocator;
    struct ir_arena arena;
    struct reading reading;
    struct shader preoptimized; /* has no module unless it is a fragment stage */
};

/* Takes over the lasting arena of the linker, which must be new. */
spvlto_module *parse_stage(struct linker *linker, const spvlto_stage *given);

/* Whether the stage has a parsed module, and bakes no constant but those that that has baked. */
bool can_copy_parsed(const spvlto_stage *given);

/* Sets up a stage from its `given.parsed`, with a module of its own. */
void copy_parsed(struct linker *linker, struct stage *stage);

/* Stands for the first optimization of a stage that `is_preoptimized`, once it is laid out. */
void copy_liveness(struct stage *stage);

#endif
