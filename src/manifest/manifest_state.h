/* Reads a manifest's "state": what fixed function will do. */
#ifndef SPVLTO_MANIFEST_MANIFEST_STATE_H
#define SPVLTO_MANIFEST_MANIFEST_STATE_H

#include "manifest/pipeline.h"
#include "support/json/reader.h"

/* Changes only the fields that the object names, so that the others keep their defaults. */
void manifest_read_state(struct reader *reader, const struct node *object, spvlto_state *state);

#endif
