/* What the summary, the report and the gates all say about an optimized pipeline. */
#ifndef SPVLTO_CLI_REPORT_FACTS_H
#define SPVLTO_CLI_REPORT_FACTS_H

#include <stdbool.h>

#include "spvlto.h"

enum {
    COMPONENTS_PER_LOCATION = 4
};

/* Whether there is no fragment stage. */
bool facts_depth_only(const spvlto_pipeline *optimized);

/* Such as "unread". */
const char *facts_reason_word(spvlto_reason reason);

/* A few characters, returned by value. */
struct spelling {
    char text[48];
};

/* Such as "7 -> 5". */
struct spelling facts_spell_change(size_t before, size_t after);

/* The shortest decimal that reads back as the same number, or "inf", "-inf" or "nan". */
struct spelling facts_spell_constant(const spvlto_constant *constant);

void facts_add_figures(spvlto_figures *sum, const spvlto_figures *figures);

#endif
