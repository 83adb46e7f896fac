/* What the command line asks to check, in its order: pipelines, and entry points of lone modules.
 */
#ifndef SPVLTO_VERIFY_WORKLIST_H
#define SPVLTO_VERIFY_WORKLIST_H

#include "manifest/manifest.h"
#include "verify/options.h"
#include "verify/read/load.h"

struct job {
    struct pipeline pipeline; /* for a lone module, only its name and place */
    struct lone_entry lone;   /* zero for a manifest's pipeline */
};

struct worklist {
    LIST(struct job) jobs;
    LIST(struct manifest) manifests; /* which own what the pipelines point to */
    struct verification memory;      /* holds the rest */
    struct verification scratch;     /* for reading one module */
};

/* An input with a mistake is reported and left out. Returns false if nothing can be checked. */
bool worklist_read(struct worklist *worklist, const struct options *options,
                   struct diagnostics *diagnostics);
void worklist_free(struct worklist *worklist);

#endif
