/* The outputs that a stage kept, lost or moved, for the report. */
#ifndef SPVLTO_LINK_ELIMINATIONS_H
#define SPVLTO_LINK_ELIMINATIONS_H

#include "link/pipeline.h"

/*
 * For each output slot, whether it is a builtin that the code may write. A builtin block declares
 * members that nobody writes, and those are no news. Leaving out the needed ones often saves a
 * walk.
 */
const bool *find_written_builtins(const struct shader *shader, bool needed_too);

/* Lists the eliminations and placements, once the stage's outputs are packed. */
void list_changes(struct ir_arena *arena, const struct stage *stage, const bool *still_written,
                  struct stage_result *result);

void list_live_outputs(struct ir_arena *arena, const struct stage *stage, const bool *written,
                       struct stage_result *result);

#endif
