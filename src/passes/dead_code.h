/*
 * Delete what liveness did not reach: values, stores, variables and whole constructs.
 *
 *     uv = a; if (c) fog = f(b);    =>    uv = a;        where only uv is needed
 *
 * Side effects, volatile accesses and loops that may not end all stay, with the branches that
 * control them. An operand of which no lane is needed becomes undefined.
 */
#ifndef SPVLTO_PASSES_DEAD_CODE_H
#define SPVLTO_PASSES_DEAD_CODE_H

#include "liveness/shader.h"
#include "passes/progress.h"

/* Also leaves what the stage needs in its inputs' slots. */
enum progress remove_dead_code(struct shader *shader);

#endif
