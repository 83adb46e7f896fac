/*
 * Copy a module, bake its specialization constants on the way, and leave out the code that they
 * switch off.
 *
 *     if ((flags & 2) != 0) c = fog(c);  color = c;    =>    color = c;        where flags is 1
 *
 * The work is in proportion to the code that is copied. Where a branch cannot simply be replaced,
 * both arms are copied, and the usual passes finish the job.
 *
 * Must not write to the generic module, which many threads may copy at once. Must not be given a
 * value that the size of a type depends on, nor a module with frozen code.
 */
#ifndef SPVLTO_PASSES_SPECIALIZE_SPECIALIZE_H
#define SPVLTO_PASSES_SPECIALIZE_SPECIALIZE_H

#include "ir/binary/bake.h"

/*
 * The copy has its own ids, and shares names and decorations with `generic`. With NULL for `values`
 * it is the same code, less all that the passes have left behind in memory.
 */
struct ir_module *specialize(struct ir_context *context, const struct ir_module *generic,
                             const struct ir_spec_value *values);

#endif
