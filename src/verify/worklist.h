/* The pipelines of all the manifests on the command line, in their order. */
#ifndef SPVLTO_VERIFY_WORKLIST_H
#define SPVLTO_VERIFY_WORKLIST_H

#include "manifest/manifest.h"
#include "verify/options.h"

struct worklist {
    struct pipeline *pipelines;
    size_t pipeline_count;
    struct manifest *manifests; /* which own what the pipelines point to */
    size_t manifest_count;
};

/* A pipeline with a mistake is reported and left out. */
struct worklist worklist_read(const struct options *options, struct diagnostics *diagnostics);
void worklist_free(struct worklist *worklist);

#endif
