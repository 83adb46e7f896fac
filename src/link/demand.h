/* What the rest of the pipeline, fixed function and the user ask of one stage. */
#ifndef SPVLTO_LINK_DEMAND_H
#define SPVLTO_LINK_DEMAND_H

#include "link/linker.h"

/* Pins the inputs, resources and constants that must stay declared even if no code uses them. */
void pin_declarations(const struct linker *linker, struct stage *stage);

/* Sets the boundary's `needs` from the inputs of its consumers, which have been optimized. */
void merge_needs(const struct linker *linker, struct boundary *boundary);

/* Sets what is needed of each of the stage's outputs. Comes after merge_needs(). */
void demand_outputs(struct linker *linker, struct stage *stage);

#endif
