/*
 * Checks a worklist's pipelines in a pool of processes. The caller's process never touches Vulkan.
 */
#ifndef SPVLTO_VERIFY_WORKERS_H
#define SPVLTO_VERIFY_WORKERS_H

#include "verify/summary.h"
#include "verify/worklist.h"

/* Gives each outcome to the summary. Returns false, with an error, if it had to stop early. */
bool workers_run(const struct worklist *worklist, const struct options *options,
                 struct summary *summary, struct diagnostics *diagnostics);

#endif
