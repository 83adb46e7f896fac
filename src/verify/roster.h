/* The pipelines of all the manifests on the command line, in their order. */
#ifndef SPVLTO_VERIFY_ROSTER_H
#define SPVLTO_VERIFY_ROSTER_H

#include "manifest/manifest.h"
#include "verify/options.h"

struct roster {
    struct pipeline *pipelines;
    size_t pipeline_count;
    struct manifest *manifests; /* which own what the pipelines point to */
    size_t manifest_count;
};

/* A pipeline with a mistake is reported and left out. */
struct roster roster_read(const struct options *options, struct diagnostics *diagnostics);
void roster_free(struct roster *roster);

#endif
