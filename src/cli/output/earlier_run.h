/*
 * Finds what an earlier run left in a pipeline's folder: which files may be replaced, and which are
 * no longer outputs.
 *
 * pipeline.json is the record of that run, but only if it has exactly the form that spvlto writes.
 * No path is ever taken from it. Only the fixed names vert.spv to frag.spv and pipeline.h can be
 * removed, and only if the file holds what its name says.
 */
#ifndef SPVLTO_CLI_OUTPUT_EARLIER_RUN_H
#define SPVLTO_CLI_OUTPUT_EARLIER_RUN_H

#include "cli/output/file_group.h"
#include "manifest/pipeline.h"
#include "support/digest.h"
#include "support/file.h"
#include "support/storage.h"

#define SHARED_FOLDER "modules"
#define MANIFEST_NAME "pipeline.json"
#define HEADER_NAME "pipeline.h"

/* Adds the stale files to the open group of the pipeline `name`, with their paths in `storage`.
 * Returns false, with an error, if the group would replace a manifest or header of the user's. */
bool earlier_run_supersede(struct file_group *group, const char *name,
                           const struct file_set *input_files, struct storage *storage,
                           struct diagnostics *diagnostics);

/* The file name, under SHARED_FOLDER, of the module with this digest. NULL if memory runs out. */
const char *shared_module_name(struct storage *storage, struct digest digest);

/*
 * Whether spvlto wrote the module at `path`: the pipeline.json beside it lists it, or its name is
 * its digest.
 */
bool earlier_run_wrote_module(const char *path, const struct file_contents *contents,
                              struct storage *storage);

/* Such as "vert.spv", or "vert.0.spv" for the first alternative: see `struct stage`. */
const char *own_module_name(struct storage *storage, spvlto_stage_kind kind, size_t alternative);

#endif
