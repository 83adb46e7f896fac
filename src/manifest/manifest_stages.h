/* Reads a manifest's "stages": the modules of a pipeline, and what is asked of each. */
#ifndef SPVLTO_MANIFEST_MANIFEST_STAGES_H
#define SPVLTO_MANIFEST_MANIFEST_STAGES_H

#include "manifest/pipeline.h"
#include "support/json/reader.h"

/* Replaces the stages of `pipeline`. */
void manifest_read_stages(struct reader *reader, const struct node *list,
                          struct pipeline *pipeline);

#endif
