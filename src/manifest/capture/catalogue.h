/* Lists the distinct pipelines of a capture as a manifest. */
#ifndef SPVLTO_MANIFEST_CAPTURE_CATALOGUE_H
#define SPVLTO_MANIFEST_CAPTURE_CATALOGUE_H

#include "manifest/capture/capture.h"

/* The folder of the modules, beside the manifest. */
#define CAPTURED_MODULES "captured"

/*
 * Appends the manifest to `text`, and returns the number of its pipelines. Each module that it
 * names gets its `path`. Notes say what is left out. If memory runs out, `text` says so.
 */
size_t catalogue_write(struct text *text, struct capture *capture, bool bakes_constants,
                       struct diagnostics *diagnostics);

#endif
