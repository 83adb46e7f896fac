/*
 * The order of the passes for one stage.
 */
#ifndef SPVLTO_PASSES_OPTIMIZE_H
#define SPVLTO_PASSES_OPTIMIZE_H

#include "liveness/liveness.h"

/* Takes what is needed of the outputs from their slots, and leaves the same in the inputs'. */
void optimize_shader(struct shader *shader, uint32_t split_limit);

#endif
