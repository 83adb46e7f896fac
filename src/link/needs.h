/*
 * A stage's needs: what is asked of it, as one byte of flags for each output slot. A stage is
 * optimized again when they change. Merging them lets several pipelines share a stage.
 *
 * A shared stage is optimized once, for the OR of its needs in all of those pipelines, and no
 * partner changes it afterwards. So it comes out the same in each.
 */
#ifndef SPVLTO_LINK_NEEDS_H
#define SPVLTO_LINK_NEEDS_H

#include "link/linker.h"

enum need {
    NEED_OBSERVED = 1 << 0, /* see IO_OBSERVED */
    NEED_EXACT = 1 << 1,    /* see IO_EXACT */
    NEED_DECLARED = 1 << 2, /* the variable must stay declared */
    NEED_FIXED = 1 << 3     /* its declaration and its stores must not change */
};

uint8_t needs_of(const struct io_slot *slot);

void add_needs(const struct io_slot *output, uint8_t needs);

/* Keeps what demand_outputs() asked in the stage's `needs`. Returns true if they changed. */
bool remember_needs(struct stage *stage);

/* Puts what demand_outputs() asked of the stage in its result. */
void export_needs(struct linker *linker, const struct stage *stage);

/* Widens what demand_outputs() asked to the stage's `shared_needs`, which must cover it. */
void import_needs(struct linker *linker, struct stage *stage);

#endif
