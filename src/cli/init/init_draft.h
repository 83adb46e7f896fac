/* The text of a drafted manifest. */
#ifndef SPVLTO_CLI_INIT_INIT_DRAFT_H
#define SPVLTO_CLI_INIT_INIT_DRAFT_H

#include "cli/base/storage.h"
#include "cli/base/text.h"
#include "cli/init/init_pair.h"

/* Names the pipelines and lists them by name. `route` leads from the manifest to their folder. */
void init_draft(struct text *text, struct init_pipelines pipelines, const char *route,
                struct storage *storage);

#endif
