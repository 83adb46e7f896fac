/*
 * Store a whole vector where one invocation stores all its components together.
 *
 *     v[i].x = a;  v[i].y = b;    =>    v[i] = vec2(a, b);
 *
 * This is for tessellation control and mesh outputs, which cannot have a Private copy. The stores
 * must be in one block and to one vertex, and the stage must not read the output.
 *
 * Must not write a component that the invocation did not, since another may be writing it, nor
 * move a store past a barrier, a call or an atomic.
 */
#ifndef SPVLTO_PASSES_INTERFACE_MERGE_STORES_H
#define SPVLTO_PASSES_INTERFACE_MERGE_STORES_H

#include "analysis/uses.h"
#include "liveness/interface.h"

/* `output` is a vector, or one for each vertex, that rewire() has filled. `uses` may be NULL. */
void merge_stores(struct ir_module *module, const struct io_variable *output,
                  const struct ir_variable_uses *uses);

#endif
