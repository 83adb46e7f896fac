/* The way from a manifest to the folder of its modules. */
#ifndef SPVLTO_CLI_INIT_INIT_ROUTE_H
#define SPVLTO_CLI_INIT_INIT_ROUTE_H

#include "cli/base/diagnostics.h"
#include "cli/base/storage.h"

/*
 * `folder` as the manifest must spell it: "build/a.json" and "shaders" give "../shaders/". It is
 * absolute only if `folder` is, or is on another drive. Returns NULL after an error.
 */
const char *init_route(const char *manifest, const char *folder, struct storage *storage,
                       struct diagnostics *diagnostics);

#endif
