/*
 * Trim the task payload to what the mesh stage reads.
 *
 *     task:  p.first = a;  p.lod = b;    =>    p.first = a;    and p has no lod
 *     mesh:  reads only p.first
 *
 * The payload has no locations: the two stages agree on it by having one type, so that type changes
 * in both or in neither.
 *
 * Must not touch it where a module is copied unchanged or shared, where the types differ, or where
 * its scalars cannot be counted, as with an array whose length is an open constant.
 */
#ifndef SPVLTO_LINK_VARYINGS_PAYLOAD_H
#define SPVLTO_LINK_VARYINGS_PAYLOAD_H

#include "link/linker.h"

/* Lets a task stage's liveness start from what the mesh stage reads of the payload. */
void match_payload(struct stage *first);

/* Whether it is a task stage with a payload that match_payload() left alone. */
bool keeps_whole_payload(const struct stage *stage);

/*
 * Removes the members that neither optimized stage reads, and notes them in the boundary. Returns
 * whether there were any: then both stages need optimizing again, which can free more.
 */
bool trim_payload(struct linker *linker, struct stage *task);

#endif
