/* The outputs and interfaces that were not optimized in full, and why, for the report. */
#ifndef SPVLTO_FACTS_LEFT_ALONE_H
#define SPVLTO_FACTS_LEFT_ALONE_H

#include "link/linker.h"

/* Once the stage's outputs are packed. `written` is from find_written_builtins(). */
void list_left_alone(struct linker *linker, const struct stage *stage, const bool *written);

#endif
