#include "cli/report/summary_fates.h"

#include <inttypes.h>

#include "cli/base/escape.h"

struct vector vector_at(const spvlto_result *stage, size_t first)
{
    struct vector vector = {{spvlto_result_fate(stage, first)}, 1};
    const spvlto_fate *next = NULL;
    while (vector.count < COMPONENTS_PER_LOCATION &&
           (next = spvlto_result_fate(stage, first + vector.count)) && next->continues_vector)
        vector.scalars[vector.count++] = next;
    return vector;
}

enum colour colour_of_reason(spvlto_reason reason)
{
    static const enum colour colours[] = {
        [SPVLTO_REASON_UNREAD] = COLOUR_RED,
        [SPVLTO_REASON_CONSTANT] = COLOUR_YELLOW,
        [SPVLTO_REASON_DUPLICATE] = COLOUR_CYAN,
        [SPVLTO_REASON_MOVED] = COLOUR_MAGENTA,
    };
    return colours[reason];
}

static void add_letter(struct text *text, uint32_t component)
{
    text_append(text, &"xyzw"[component % COMPONENTS_PER_LOCATION], 1);
}

static void add_swizzle(struct text *text, const struct vector *part)
{
    for (size_t i = 0; i < part->count; i++)
        add_letter(text, part->scalars[i]->component / part->scalars[i]->width);
}

static struct vector select_part(const struct vector *vector, bool is_live, spvlto_reason reason)
{
    struct vector part = {0};
    for (size_t i = 0; i < vector->count; i++)
        if (vector->scalars[i]->is_live == is_live &&
            (is_live || vector->scalars[i]->reason == reason))
            part.scalars[part.count++] = vector->scalars[i];
    return part;
}

void vector_add_new_places(struct text *text, const struct vector *part)
{
    for (size_t i = 0; i < part->count; i++) {
        uint32_t location = part->scalars[i]->new_location;
        if (i == 0 || location != part->scalars[i - 1]->new_location)
            text_printf(text, "%s%" PRIu32 ".", i > 0 ? " and " : "", location);
        add_letter(text, part->scalars[i]->new_component);
    }
}

static void add_live_part(struct text *text, const struct vector *vector, const struct vector *live)
{
    bool is_trimmed = false;
    bool is_packed = false;
    bool is_recomputed = false;
    for (size_t i = 0; i < vector->count; i++) {
        const spvlto_fate *fate = vector->scalars[i];
        is_trimmed |= !fate->has_place;
        is_packed |= fate->is_live && (fate->new_location != fate->location ||
                                       fate->new_component != fate->component);
        is_recomputed |= fate->is_live && fate->is_recomputed;
    }
    if (live->count < vector->count) {
        text_append_string(text, is_trimmed ? "trimmed to " : "kept for ");
        add_swizzle(text, live);
        text_append_string(text, is_packed ? ", " : "");
    } else if (!is_packed) {
        text_append_string(text, "kept");
    }
    if (is_packed) {
        text_append_string(text, "packed into ");
        vector_add_new_places(text, live);
    }
    if (is_recomputed)
        text_append_string(text, ", now carries moved code's result");
}

static void add_values(struct text *text, const struct vector *part)
{
    text_append_string(text, part->count > 1 ? " (" : " ");
    for (size_t i = 0; i < part->count; i++)
        text_printf(text, "%s%s", i > 0 ? ", " : "",
                    facts_spell_constant(&part->scalars[i]->value).text);
    text_append_string(text, part->count > 1 ? ")" : "");
}

static void add_twins(struct text *text, const struct vector *part)
{
    for (size_t i = 0; i < part->count; i++) {
        const spvlto_fate *twin = part->scalars[i]->twin;
        const spvlto_fate *previous = i > 0 ? part->scalars[i - 1]->twin : NULL;
        if (!previous || previous->name != twin->name || previous->location != twin->location) {
            text_append_string(text, previous ? " and " : " of ");
            escape_for_terminal(text, twin->name ? twin->name : "");
            text_printf(text, "%s%" PRIu32 ".", twin->name ? " at " : "", twin->location);
        }
        add_letter(text, twin->component / twin->width);
    }
}

void summary_add_fates(struct pen pen, const struct vector *vector)
{
    struct vector live = select_part(vector, true, SPVLTO_REASON_UNREAD);
    bool follows = live.count > 0;
    if (follows)
        add_live_part(pen.text, vector, &live);
    for (spvlto_reason reason = 0; reason <= SPVLTO_REASON_MOVED; reason++) {
        struct vector part = select_part(vector, false, reason);
        if (part.count == 0)
            continue;
        text_append_string(pen.text, follows ? "; " : "");
        follows = true;
        colour_set(pen, colour_of_reason(reason));
        if (part.count < vector->count) {
            add_swizzle(pen.text, &part);
            text_append_string(pen.text, " ");
        }
        text_append_string(pen.text, facts_reason_word(reason));
        if (reason == SPVLTO_REASON_CONSTANT)
            add_values(pen.text, &part);
        if (reason == SPVLTO_REASON_DUPLICATE)
            add_twins(pen.text, &part);
        colour_set(pen, COLOUR_NONE);
    }
    if (live.count == 0 && vector->scalars[0]->has_place)
        text_append_string(pen.text, ", but still declared");
}
