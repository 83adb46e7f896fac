#include "cli/report/occupants.h"

#include <inttypes.h>

#include "cli/report/summary_fates.h"

void occupants_add_name(struct text *text, const char *name, uint32_t location)
{
    if (name)
        text_append_string(text, name);
    else
        text_printf(text, "the output from location %" PRIu32, location);
}

void occupants_add_all(struct text *text, const char *lead, const spvlto_result *stage)
{
    const char *separator = lead;
    for (size_t first = 0; first < stage->fate_count;) {
        struct vector vector = vector_at(stage, first);
        first += vector.count;
        struct vector placed = {0};
        for (size_t i = 0; i < vector.count; i++)
            if (vector.scalars[i]->has_place)
                placed.scalars[placed.count++] = vector.scalars[i];
        if (placed.count == 0)
            continue;
        text_append_string(text, separator);
        separator = ", ";
        occupants_add_name(text, placed.scalars[0]->name, placed.scalars[0]->location);
        text_append_string(text, placed.scalars[0]->patch ? " in patch " : " in ");
        vector_add_new_places(text, &placed);
    }
}
