#include "cli/gates/varyings.h"

#include <string.h>

#include "cli/report/facts.h"
#include "support/escape.h"

uint8_t varying_mask(uint32_t component, uint32_t width)
{
    return (uint8_t)((width > 1 ? 3U : 1U) << (component % COMPONENTS_PER_LOCATION));
}

bool varying_shares_name(const struct varying *a, const struct varying *b)
{
    return a->name && b->name && a->patch == b->patch && strcmp(a->name, b->name) == 0;
}

bool varying_shares_location(const struct varying *a, const struct varying *b)
{
    return a->location == b->location && a->patch == b->patch;
}

static bool continues(const struct varying *part, const struct varying *last)
{
    return varying_shares_location(part, last) &&
           (varying_shares_name(part, last) || (!part->name && !last->name));
}

void varyings_add(struct varyings *varyings, struct varying part, struct storage *storage)
{
    struct varying *end = varyings->at + varyings->count;
    if (varyings->count > 0 && continues(&part, end - 1)) {
        end[-1].sent |= part.sent;
        end[-1].eliminated |= part.eliminated;
        return;
    }
    *end = part;
    end->name = part.name ? storage_printf(storage, "%s", part.name) : NULL;
    varyings->count++;
}

struct varyings varyings_of_stage(const spvlto_result *stage, struct storage *storage)
{
    struct varyings varyings = {storage_array(storage, stage->fate_count, sizeof *varyings.at), 0};
    for (size_t i = 0; varyings.at && i < stage->fate_count; i++) {
        const spvlto_fate *fate = spvlto_result_fate(stage, i);
        struct text name = {0};
        if (fate->name)
            escape_as_utf8(&name, fate->name);
        storage->out_of_memory |= name.out_of_memory;
        uint8_t mask = varying_mask(fate->component, fate->width);
        struct varying part = {
            .name = name.bytes,
            .location = fate->location,
            .patch = fate->patch,
            .sent = fate->has_place ? mask : 0,
            .eliminated = fate->is_live ? 0 : mask,
        };
        varyings_add(&varyings, part, storage);
        text_free(&name);
    }
    return varyings;
}
