/* The outputs that a stage lost, for the report. */
#ifndef SPVLTO_LINK_ELIMINATIONS_H
#define SPVLTO_LINK_ELIMINATIONS_H

#include "link/pipeline.h"

/*
 * For each output slot, whether it is a builtin that is not needed and that the code may write.
 * A builtin block declares members that nobody writes, and losing those is no news.
 */
const bool *find_written_builtins(const struct shader *shader);

/* `written` is what find_written_builtins() gave before the stage was optimized. */
void list_eliminations(struct ir_arena *arena, const struct shader *shader, const bool *written,
                       struct stage_result *result);

#endif
