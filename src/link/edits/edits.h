/* What spvlto_optimize_module() does to the words of a module, before and after the optimizer. */
#ifndef SPVLTO_LINK_EDITS_EDITS_H
#define SPVLTO_LINK_EDITS_EDITS_H

#include "link/linker.h"

/*
 * Points `given` at the edited words. Under `no_optimize`, also makes them the result. May reset
 * the context's arenas, so it needs an `arena` that the caller releases when the call ends.
 */
void edit_input(struct linker *linker, spvlto_stage *given, struct ir_arena *arena);

/* Once the result has its words. */
void edit_output(struct linker *linker, const spvlto_stage *given);

/* The one edit that the stages of a pipeline can have, which is `canonicalize_ids`. */
void edit_pipeline(struct linker *linker);

/* If so, an offset into the edited input is none into the caller's module. */
bool edits_move_words(const spvlto_options *options);

#endif
