/* Reads the modules of both versions of a pipeline into a verification's storage. */
#ifndef SPVLTO_VERIFY_READ_LOAD_H
#define SPVLTO_VERIFY_READ_LOAD_H

#include "manifest/pipeline.h"
#include "verify/read/module.h"

/* Also gives the manifest's entry for each stage. Concludes the verification if a module is
 * unreadable. */
const struct side *load_original(struct verification *verification, const struct pipeline *pipeline,
                                 const struct stage *descriptions[MAX_STAGES]);

/*
 * Reads what `folder`/pipeline.json lists, or without that file, vert.spv and the like for the
 * stages of the original. Whatever is missing or unreadable is VERDICT_INVALID.
 */
const struct side *load_optimized(struct verification *verification, const char *folder,
                                  const struct side *original);

#endif
