/* The relative path from a manifest to the folder of its modules. */
#ifndef SPVLTO_MANIFEST_DRAFT_ROUTE_H
#define SPVLTO_MANIFEST_DRAFT_ROUTE_H

#include "support/diagnostics.h"
#include "support/storage.h"

/*
 * `folder` as the manifest must spell it: "build/a.json" and "shaders" give "../shaders/". It is
 * absolute only if `folder` is, or is on another drive. Returns NULL after an error.
 */
const char *draft_route(const char *manifest, const char *folder, struct storage *storage,
                        struct diagnostics *diagnostics);

#endif
