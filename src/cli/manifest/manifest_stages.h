/* Reads a manifest's "stages": the modules of a pipeline, and what is asked of each. */
#ifndef SPVLTO_CLI_MANIFEST_MANIFEST_STAGES_H
#define SPVLTO_CLI_MANIFEST_MANIFEST_STAGES_H

#include "cli/json/reader.h"
#include "cli/manifest/pipeline.h"

/* Replaces the stages of `pipeline`. */
void manifest_read_stages(struct reader *reader, const struct node *list,
                          struct pipeline *pipeline);

#endif
