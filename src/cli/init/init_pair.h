/* Which shaders form a pipeline beyond doubt. */
#ifndef SPVLTO_CLI_INIT_INIT_PAIR_H
#define SPVLTO_CLI_INIT_INIT_PAIR_H

#include <stddef.h>

#include "cli/base/diagnostics.h"
#include "cli/base/storage.h"
#include "cli/init/init_scan.h"

struct init_pipeline {
    struct init_shaders stages; /* in pipeline order */
    const char *entry_stem;     /* "" unless the entry points' names decided */
};

struct init_pipelines {
    struct init_pipeline *at;
    size_t count;
};

/* Reorders and borrows the shaders. Warns of each set that it leaves out, and says why. */
struct init_pipelines init_pair(struct init_shaders shaders, struct storage *storage,
                                struct diagnostics *diagnostics);

#endif
