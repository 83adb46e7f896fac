/*
 * Makes a whole pipeline of a lone ray tracing stage. A generated ray generation stage sends it a
 * random payload, and stores what comes back. Generated miss, hit and callable stages store each
 * ray and payload that it sends, and answer with a random one.
 */
#ifndef SPVLTO_VERIFY_INSTRUMENT_SURROUND_RAYS_H
#define SPVLTO_VERIFY_INSTRUMENT_SURROUND_RAYS_H

#include "verify/read/module.h"

/* Appends the partners to a side that holds only the lone stage. */
void add_ray_partners(struct side *side);

#endif
