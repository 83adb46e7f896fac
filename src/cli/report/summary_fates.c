#include "cli/report/summary_fates.h"

#include <inttypes.h>

#include "support/escape.h"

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

/*
 * Adds the component's letter within its variable, or within its location if the variable has no
 * name.
 */
static void add_lane(struct text *text, const spvlto_fate *fate)
{
    add_letter(text, fate->name ? fate->lane : fate->component / fate->width);
}

static void add_swizzle(struct text *text, const struct vector *part)
{
    for (size_t i = 0; i < part->count; i++)
        add_lane(text, part->scalars[i]);
}

static struct vector select_part(const struct vector *vector, bool is_live, spvlto_reason reason)
{
    struct vector part = {0};
    for (size_t i = 0; i < vector->count; i++)
        if (vector->scalars[i]->is_live == is_live &&
            (is_live ||
             (vector->scalars[i]->reason == reason && !vector->scalars[i]->is_unwritten)))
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

static bool is_same_vector(const spvlto_fate *other, const spvlto_fate *original)
{
    return other && other->name == original->name && other->location == original->location &&
           other->component - other->lane * other->width ==
               original->component - original->lane * original->width;
}

static void begin_part(struct pen pen, const struct vector *vector, const struct vector *part,
                       enum colour colour, bool follows)
{
    text_append_string(pen.text, follows ? "; " : "");
    colour_set(pen, colour);
    if (part->count < vector->count) {
        add_swizzle(pen.text, part);
        text_append_string(pen.text, " ");
    }
}

/* Names the output that each scalar duplicates, as --why does: "of uv.xy (location 0)". */
static void add_originals(struct text *text, const struct vector *part)
{
    for (size_t i = 0; i < part->count; i++) {
        const spvlto_fate *original = part->scalars[i]->twin;
        const spvlto_fate *previous = i > 0 ? part->scalars[i - 1]->twin : NULL;
        const spvlto_fate *next = i + 1 < part->count ? part->scalars[i + 1]->twin : NULL;
        bool has_letter = original->lane_count > 1 || (!original->name && original->component > 0);
        if (!is_same_vector(previous, original)) {
            text_append_string(text, previous ? " and " : " of ");
            if (original->name)
                escape_for_terminal(text, original->name);
            else
                text_printf(text, "location %" PRIu32, original->location);
            text_append_string(text, has_letter ? "." : "");
        }
        if (has_letter)
            add_lane(text, original);
        if (original->name && !is_same_vector(next, original))
            text_printf(text, " (location %" PRIu32 ")", original->location);
    }
}

static void add_unwritten(struct pen pen, const struct vector *vector, bool follows)
{
    struct vector part = {0};
    for (size_t i = 0; i < vector->count; i++)
        if (vector->scalars[i]->is_unwritten)
            part.scalars[part.count++] = vector->scalars[i];
    if (part.count == 0)
        return;
    begin_part(pen, vector, &part, COLOUR_RED, follows);
    text_append_string(pen.text, "read but never written: a bug in the shader");
    colour_set(pen, COLOUR_NONE);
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
        begin_part(pen, vector, &part, colour_of_reason(reason), follows);
        follows = true;
        text_append_string(pen.text, facts_reason_word(reason));
        if (reason == SPVLTO_REASON_CONSTANT)
            add_values(pen.text, &part);
        if (reason == SPVLTO_REASON_DUPLICATE)
            add_originals(pen.text, &part);
        colour_set(pen, COLOUR_NONE);
    }
    if (live.count == 0 && follows && vector->scalars[0]->has_place)
        text_append_string(pen.text, ", but still declared");
    add_unwritten(pen, vector, follows);
}
