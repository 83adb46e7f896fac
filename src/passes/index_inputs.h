/*
 * Read a vertex from the inputs, instead of from a local copy of all the vertices. HLSL compilers
 * make such a copy of a patch.
 *
 *     V patch[3] = {{p[0], n[0]}, {p[1], n[1]}, {p[2], n[2]}};  use(patch[i].n);   =>   use(n[i]);
 *
 * A driver sees through the copy only until the inputs are packed. It would then load every vertex,
 * and select one or keep them all in scratch memory.
 *
 * Must not touch an array that escapes or is stored to twice, nor one whose elements differ in more
 * than the vertex that they come from.
 */
#ifndef SPVLTO_PASSES_INDEX_INPUTS_H
#define SPVLTO_PASSES_INDEX_INPUTS_H

#include "ir/uses.h"
#include "liveness/shader.h"

/* Outdates `uses` if it returns true. */
bool index_inputs(const struct shader *shader, const struct ir_uses *uses);

#endif
