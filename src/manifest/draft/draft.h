/* The text of a drafted manifest. */
#ifndef SPVLTO_MANIFEST_DRAFT_DRAFT_H
#define SPVLTO_MANIFEST_DRAFT_DRAFT_H

#include "manifest/draft/pair.h"
#include "support/storage.h"
#include "support/text.h"

/* Names the pipelines and lists them by name. `route` leads from the manifest to their folder. */
void draft_write(struct text *text, struct draft_pipelines pipelines, const char *route,
                 struct storage *storage);

#endif
