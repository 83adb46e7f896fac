/*
 * Give an output that is read back, or written over and over, a Private copy. The stage works on
 * the copy, and stores it to the output when it returns or emits a vertex.
 *
 *     pos = m * p;  gl_Position = pos;    =>    copy = m * p;  gl_Position = copy;  pos = copy;
 *
 * If the next stage does not need `pos`, the last store is dead and the output goes.
 *
 * Must not touch the outputs of tessellation control and mesh stages, which other invocations
 * share; outputs that are captured, initialized or stored with a rounding mode; the fragment
 * stage's builtins, for which a write on one more path has a meaning; or a member of a builtin
 * block that was never accessed, which may lack its capability.
 */
#ifndef SPVLTO_PASSES_SHADOW_OUTPUTS_H
#define SPVLTO_PASSES_SHADOW_OUTPUTS_H

#include "ir/uses.h"
#include "liveness/shader.h"

bool shadow_outputs(struct shader *shader, const struct ir_uses *uses);

#endif
