/* What became of each scalar of a stage's user outputs, for the report. */
#ifndef SPVLTO_FACTS_FATES_H
#define SPVLTO_FACTS_FATES_H

#include "link/linker.h"

/* Once the stage's outputs are packed. */
void list_fates(struct ir_arena *arena, const struct stage *stage, struct stage_result *result);

#endif
