/* Runs the passes on one stage, in turn, until none finds anything to do. */
#ifndef SPVLTO_PASSES_OPTIMIZE_H
#define SPVLTO_PASSES_OPTIMIZE_H

#include "liveness/shader.h"

/*
 * Reads what is needed of the outputs from their slots, and marks in the inputs' slots what that
 * takes. `split_limit` is for split_variables().
 */
void optimize_shader(struct shader *shader, uint32_t split_limit);

#endif
