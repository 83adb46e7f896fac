/*
 * Make the varyings of a network Invariant where they feed exact code: see varyings/invariance.h.
 *
 * Must not touch a varying unless every side that declares it can change alike. A fragment stage
 * cannot.
 */
#ifndef SPVLTO_LINK_SHARED_NETWORK_INVARIANCE_H
#define SPVLTO_LINK_SHARED_NETWORK_INVARIANCE_H

#include "link/shared/network.h"

/* If this returns true, the network's sides must be laid out again. */
bool make_network_invariant(struct linker *linker, const struct network *network);

#endif
