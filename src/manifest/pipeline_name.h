/* A pipeline's name becomes that of a folder, and so has rules. */
#ifndef SPVLTO_MANIFEST_PIPELINE_NAME_H
#define SPVLTO_MANIFEST_PIPELINE_NAME_H

#include <stdbool.h>

#include "manifest/pipeline.h"
#include "support/diagnostics.h"

/* spvlto makes a temporary folder of this name beside those of the pipelines. */
#define STAGING_FOLDER ".spvlto-new"

/* Whether the name is that of a single folder that this system can make. If not, says why. */
bool pipeline_name_check(const struct pipeline *pipeline, struct diagnostics *diagnostics);

/* Windows takes "nul", "NUL .old" and "com1.sky" for devices, in any folder. */
bool pipeline_name_is_device(const char *name);

/*
 * Adds the prefix of the pipeline's identifiers in a C header: "forest-shadow" gives
 * "spv_forest_shadow".
 */
void pipeline_name_add_identifier(struct text *text, const char *name);

#endif
