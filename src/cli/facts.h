/* What the summary and the report both say about an optimized pipeline. */
#ifndef SPVLTO_CLI_FACTS_H
#define SPVLTO_CLI_FACTS_H

#include <stdbool.h>

#include "spvlto.h"

enum {
    COMPONENTS_PER_LOCATION = 4
};

/* Whether there is no fragment stage. */
bool facts_depth_only(const spvlto_pipeline *optimized);

/* Such as "unread". */
const char *facts_reason_word(spvlto_reason reason);

void facts_add_figures(spvlto_figures *sum, const spvlto_figures *figures);

#endif
