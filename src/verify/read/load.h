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

/* One entry point of a module that is checked without a manifest. */
struct lone_entry {
    const char *path, *replacement;
    uint32_t model;
    const char *name;
};

typedef LIST(struct lone_entry) entry_list;

/* Leaves each `replacement` to the caller. */
entry_list list_entry_points(struct verification *verification, const char *path);

/* A side of one stage: that entry point of the module at `path`. */
struct side *load_lone(struct verification *verification, const char *path,
                       const struct lone_entry *entry, enum verdict_kind if_malformed);

#endif
