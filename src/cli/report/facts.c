/* Small readings of the library's results. */
#include "cli/report/facts.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "manifest/pipeline.h"

bool facts_depth_only(const spvlto_pipeline *optimized)
{
    size_t last = spvlto_pipeline_stage_count(optimized) - 1;
    return stage_sends_varyings(spvlto_pipeline_stage(optimized, last)->kind);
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

struct spelling facts_spell_change(size_t before, size_t after)
{
    struct spelling spelling;
    (void)snprintf(spelling.text, sizeof spelling.text, "%zu -> %zu", before, after);
    return spelling;
}

static struct spelling spell_real(double value)
{
    if (isnan(value))
        return (struct spelling){"nan"};
    struct spelling spelling;
    bool is_single = fabs(value) <= FLT_MAX && (float)value == value;
    for (int digits = FLT_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(spelling.text, sizeof spelling.text, "%.*g", digits, value);
        if ((is_single ? strtof(spelling.text, NULL) : strtod(spelling.text, NULL)) == value)
            break;
    }
    return spelling;
}

struct spelling facts_spell_constant(const spvlto_constant *constant)
{
    if (constant->type == SPVLTO_CONSTANT_REAL)
        return spell_real(constant->value.real);
    if (constant->type == SPVLTO_CONSTANT_BOOLEAN)
        return constant->value.boolean ? (struct spelling){"true"} : (struct spelling){"false"};
    struct spelling spelling;
    (void)snprintf(spelling.text, sizeof spelling.text, "%" PRId64, constant->value.integer);
    return spelling;
}

void facts_add_figures(spvlto_figures *sum, const spvlto_figures *figures)
{
    sum->locations += figures->locations;
    sum->components += figures->components;
    sum->instructions += figures->instructions;
    sum->bytes += figures->bytes;
}
