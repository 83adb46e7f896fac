/* What the rest of the pipeline, fixed function and the user ask of one stage. */
#ifndef SPVLTO_LINK_DEMAND_H
#define SPVLTO_LINK_DEMAND_H

#include "link/linker.h"

/* Pins the inputs, resources and constants that must stay declared even if no code uses them. */
void pin_declarations(const struct linker *linker, struct stage *stage);

/* Sets what is needed of each output. `consumer` has been optimized, and is NULL for the last. */
void demand_outputs(struct linker *linker, struct stage *stage, const struct stage *consumer);

#endif
