/*
 * Which outputs a stage may write. A builtin block declares members that nobody writes, and
 * a report should not call those live or eliminated.
 */
#ifndef SPVLTO_LINK_WRITTEN_BUILTINS_H
#define SPVLTO_LINK_WRITTEN_BUILTINS_H

#include "liveness/shader.h"

/* By output slot. Needed slots are false unless `needed_too` is set, which often saves a walk. */
const bool *find_written_builtins(const struct shader *shader, bool needed_too);

/* By output slot, and false for builtins. */
const bool *find_written_varyings(const struct shader *shader);

#endif
