/*
 * Weigh the locations that packing saves against the stores that it adds.
 *
 * Tessellation control and mesh invocations share their outputs, so a bundle whose parts are stored
 * in different places is stored one component at a time. Other stages store each bundle once.
 */
#ifndef SPVLTO_LINK_VARYINGS_STORE_COST_H
#define SPVLTO_LINK_VARYINGS_STORE_COST_H

#include "analysis/uses.h"
#include "link/varyings/bundles.h"

/* Whether the producer should store `packed` in place of `vectors`, to save that many locations. */
bool is_worth_its_stores(const struct side *producer, const struct ir_uses *uses,
                         const bundle_array *vectors, const bundle_array *packed, uint32_t saved);

#endif
