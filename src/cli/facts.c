/* Small readings of the library's results. */
#include "cli/facts.h"

bool facts_depth_only(const spvlto_pipeline *optimized)
{
    size_t last = spvlto_pipeline_stage_count(optimized) - 1;
    return spvlto_pipeline_stage(optimized, last)->kind != SPVLTO_STAGE_FRAGMENT;
}

const char *facts_reason_word(spvlto_reason reason)
{
    static const char *const words[] = {
        [SPVLTO_REASON_UNREAD] = "unread",
        [SPVLTO_REASON_CONSTANT] = "constant",
        [SPVLTO_REASON_DUPLICATE] = "duplicate",
        [SPVLTO_REASON_MOVED] = "moved",
    };
    return words[reason];
}

void facts_add_figures(spvlto_figures *sum, const spvlto_figures *figures)
{
    sum->locations += figures->locations;
    sum->components += figures->components;
    sum->instructions += figures->instructions;
    sum->bytes += figures->bytes;
}
