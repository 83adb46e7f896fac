/*
 * Says why an output is live or dead. Each component is followed by itself. Components of one
 * vector that pass through the same steps share a chain.
 */
#ifndef SPVLTO_FACTS_EXPLAIN_H
#define SPVLTO_FACTS_EXPLAIN_H

#include "link/linker.h"

/* Fills in the output's explanation, and writes no words. */
void explain_pipeline(struct linker *linker, spvlto_stage_kind kind, const spvlto_output *selector);

#endif
