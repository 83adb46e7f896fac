/*
 * Which specialization constant, baked alone, would remove an output. Each open one is baked with a
 * few likely values, and the pipeline is optimized again: false and true, 0, 1, its default, and
 * what the code compares it with. A cure is therefore certain, but one may be missed.
 */
#ifndef SPVLTO_FACTS_EXPLAIN_CURES_H
#define SPVLTO_FACTS_EXPLAIN_CURES_H

#include "link/linker.h"

typedef IR_ARRAY(spvlto_cure) cure_array;

/* The cures of each of the stage's outputs, by slot. Only those that are `wanted` get any. */
cure_array *find_cures(struct linker *linker, const struct stage *stage, const bool *wanted);

#endif
