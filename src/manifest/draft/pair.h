/* Groups shaders into pipelines, where only one grouping is possible. */
#ifndef SPVLTO_MANIFEST_DRAFT_PAIR_H
#define SPVLTO_MANIFEST_DRAFT_PAIR_H

#include <stddef.h>

#include "manifest/draft/scan.h"
#include "support/diagnostics.h"
#include "support/storage.h"

struct draft_pipeline {
    struct draft_shaders stages; /* in pipeline order */
    const char *entry_stem;      /* "" unless the entry points' names decided */
};

struct draft_pipelines {
    struct draft_pipeline *at;
    size_t count;
};

/*
 * Reorders and borrows the shaders. The graphics pipelines come first. Warns of each set that it
 * leaves out, and says why.
 */
struct draft_pipelines draft_pair(struct draft_shaders shaders, struct storage *storage,
                                  struct diagnostics *diagnostics);

#endif
