/*
 * Reads a manifest into plain structs. docs/manifest.md describes the format.
 *
 * Neither this nor anything it uses calls the optimizer, so it links without the library.
 */
#ifndef SPVLTO_MANIFEST_MANIFEST_H
#define SPVLTO_MANIFEST_MANIFEST_H

#include <stddef.h>

#include "manifest/pipeline.h"
#include "support/diagnostics.h"
#include "support/file.h"
#include "support/storage.h"

/* Zero is a manifest without pipelines. */
struct manifest {
    struct pipeline *pipelines;
    size_t pipeline_count;
    struct storage storage;
};

/* A pipeline with a mistake is reported and left out; a mistake outside the pipelines leaves out
 * all of them. The result borrows `path`, but not `contents`. */
struct manifest manifest_parse(const char *path, const struct file_contents *contents,
                               struct diagnostics *diagnostics);

void manifest_free(struct manifest *manifest);

#endif
