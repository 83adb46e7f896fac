/*
 * A stage that several pipelines share. It is optimized once, for what all of them need of its
 * outputs, and no partner changes it afterwards. So it comes out the same in each.
 *
 * The needs are a byte of flags for each output slot, which callers merge by OR.
 */
#ifndef SPVLTO_LINK_SHARING_H
#define SPVLTO_LINK_SHARING_H

#include "link/pipeline.h"

/* Keeps what demand_outputs() asked in the stage's `needs`. Returns true if that is news. */
bool remember_needs(struct stage *stage);

/* Puts what demand_outputs() asked of the stage in its result. */
void export_needs(struct linker *linker, const struct stage *stage);

/* Widens what demand_outputs() asked to the stage's `shared_needs`, which must cover it. */
void import_needs(struct linker *linker, struct stage *stage);

#endif
