/* spvlto init on Fossilize captures: reads them all, then writes their modules and the manifest. */
#ifndef SPVLTO_CLI_INIT_INIT_CAPTURES_H
#define SPVLTO_CLI_INIT_INIT_CAPTURES_H

#include "cli/init/init.h"

/* The manifest has a path, where no file is yet. After an error, no file has been written. */
void init_from_captures(const struct init_options *options, struct diagnostics *diagnostics);

#endif
