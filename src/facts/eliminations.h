/* The outputs that a stage kept, lost or moved, for the report. */
#ifndef SPVLTO_FACTS_ELIMINATIONS_H
#define SPVLTO_FACTS_ELIMINATIONS_H

#include "link/linker.h"

/* Lists the eliminations and placements, once the stage's outputs are packed. */
void list_changes(struct ir_arena *arena, const struct stage *stage, const bool *still_written,
                  struct stage_result *result);

void list_live_outputs(struct ir_arena *arena, const struct stage *stage, const bool *written,
                       struct stage_result *result);

#endif
