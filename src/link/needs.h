/*
 * What is asked of a stage, as a byte of flags for each output slot. The bytes show when a stage
 * must be optimized again, and they let several pipelines share one.
 *
 * A shared stage is optimized once, for the OR of its needs in all of those pipelines, and no
 * partner changes it afterwards. So it comes out the same in each.
 */
#ifndef SPVLTO_LINK_NEEDS_H
#define SPVLTO_LINK_NEEDS_H

#include "link/linker.h"

/* Keeps what demand_outputs() asked in the stage's `needs`. Returns true if that is news. */
bool remember_needs(struct stage *stage);

/* Puts what demand_outputs() asked of the stage in its result. */
void export_needs(struct linker *linker, const struct stage *stage);

/* Widens what demand_outputs() asked to the stage's `shared_needs`, which must cover it. */
void import_needs(struct linker *linker, struct stage *stage);

#endif
