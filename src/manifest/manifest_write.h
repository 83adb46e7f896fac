/* Writes the manifest of an optimized pipeline. */
#ifndef SPVLTO_MANIFEST_MANIFEST_WRITE_H
#define SPVLTO_MANIFEST_MANIFEST_WRITE_H

#include <jansson.h>

#include "manifest/pipeline.h"
#include "support/text.h"

/* Every stage must have its kind and its entry. Specializations are left out: they are baked. */
void manifest_write(struct text *text, const struct pipeline *pipeline);

/* The "state" object, or NULL if memory runs out. */
json_t *manifest_encode_state(const spvlto_state *state);

#endif
