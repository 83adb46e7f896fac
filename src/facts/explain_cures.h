/*
 * Finds cures: specialization constants that would remove an output if they were baked. The
 * pipeline is optimized again for each unbaked constant and each of a few likely values: 0, 1, its
 * default, and what the code compares it with. So a cure that is found works, but one may be
 * missed.
 */
#ifndef SPVLTO_FACTS_EXPLAIN_CURES_H
#define SPVLTO_FACTS_EXPLAIN_CURES_H

#include "link/linker.h"

typedef IR_ARRAY(spvlto_cure) cure_array;

/* The cures of each of the stage's outputs, by slot. Only those that are `wanted` get any. */
cure_array *find_cures(struct linker *linker, const struct stage *stage, const bool *wanted);

#endif
