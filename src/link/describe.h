/* Gathers the facts that the caller gets with the words. */
#ifndef SPVLTO_LINK_DESCRIBE_H
#define SPVLTO_LINK_DESCRIBE_H

#include "link/linker.h"

/* Once the stage's outputs are packed, while its slots are still the original ones. */
void describe_outputs(struct linker *linker, const struct stage *stage);

/* Instead of that, where nothing is packed or written. */
void describe_liveness(struct linker *linker, const struct stage *stage);

/* Last: completes each stage's result. */
void describe_stages(struct linker *linker);

/* Restates the stage's `keep` for the module that is about to be written. */
void describe_keep(struct linker *linker, const struct stage *stage);

#endif
